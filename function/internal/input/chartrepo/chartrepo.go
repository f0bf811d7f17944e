// Package chartrepo fetches charts from HTTP and OCI repositories, through the cache.
//
// Each run asks a repository which chart a version or a tag stands for, since that can change, and
// downloads only the archives that it lacks.
package chartrepo

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// Client puts each request once, so both sides of a comparison get the same answer. The zero Client is ready.
type Client struct {
	indexes parallel.Memo[string, index]
	answers parallel.Memo[fetch.Key, fetch.Copy]
}

// Archive is a packed chart.
type Archive struct {
	Data []byte
	// Digest is that of an OCI artifact's manifest, and Tag the tag that led to it.
	Digest, Tag string
}

// request is one call of Fetch.
type request struct {
	helmchart.Remote
	client  *Client
	network *fetch.Network
}

// Fetch returns the chart that a reference chooses. An error is a *report.Result.
func (c *Client) Fetch(ctx context.Context, network *fetch.Network, remote helmchart.Remote) (Archive, error) {
	r := request{Remote: remote, client: c, network: network}
	var archive Archive
	err := errors.New("its repository is not an http://, https:// or oci:// URL")
	if remoteurl.IsWeb(remote.URL) {
		archive, err = r.fromIndex(ctx)
	} else if strings.HasPrefix(remote.URL, "oci://") {
		archive, err = r.fromRegistry(ctx)
	}
	switch _, isResult := errors.AsType[*report.Result](err); {
	case err == nil || isResult:
		return archive, err
	case errors.Is(err, fetch.ErrNotCached):
		return Archive{}, fetch.OfflineError(Title(remote)).Suggestf("run once without --offline, which caches it")
	}
	return Archive{}, report.Errorf(report.RemoteFailed, report.Place{}, "%s cannot be fetched: %v", Title(remote), err)
}

// Title names a chart in results.
func Title(remote helmchart.Remote) string {
	if remote.Name == "" {
		return "the chart " + remoteurl.Redact(remote.URL)
	}
	return "the chart " + remote.Name + " from " + remoteurl.Redact(remote.URL)
}

// content returns what never changes under its key, so the server is asked only if the cache lacks it.
func (r request) content(key fetch.Key, download func() ([]byte, error)) ([]byte, error) {
	answer, err := r.client.answers.Get(key, func() (fetch.Copy, error) {
		return r.network.AskOnce(key, Title(r.Remote), download)
	})
	return answer.Data, err
}

// missing says that a repository lacks what was asked for.
func (r request) missing(format string, args ...any) *report.Result {
	result := report.Errorf(report.RemoteFailed, report.Place{}, "%s %s", Title(r.Remote), fmt.Sprintf(format, args...))
	if r.network.Offline {
		result.Notef(report.Place{}, "that is what its repository said last, since --offline does not ask again")
	}
	return result
}
