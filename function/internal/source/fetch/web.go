package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/source/remoteurl"
)

// maxDownloadTime ends a download that is very slow but never stalls.
const maxDownloadTime = 10 * time.Minute

var errStalled = errors.New("the server did not answer in time")

// Download returns the body of an HTTP GET.
func (n *Network) Download(ctx context.Context, ref string) ([]byte, error) {
	shown := remoteurl.Redact(ref)
	if n.Offline {
		return nil, OfflineError(shown).Suggestf("leave out --offline, or keep a copy of the file beside the kustomization")
	}
	defer n.ShowProgress(shown)()
	data, err := get(ctx, ref)
	switch {
	case errors.Is(err, source.ErrTooLarge):
		return nil, err
	case errors.Is(err, errStalled):
		return nil, report.Errorf(report.RemoteFailed, report.Place{}, "downloading %s timed out", shown).
			Suggestf("check that the server can be reached, or allow it longer with timeout=2m in the URL's query")
	case err != nil:
		return nil, report.Errorf(report.RemoteFailed, report.Place{}, "%s cannot be downloaded: %s", shown, remoteurl.Redact(err.Error()))
	}
	return data, nil
}

// get downloads a file, and gives up when nothing has come for as long as the URL's timeout.
func get(ctx context.Context, ref string) ([]byte, error) {
	ctx, stopAll := context.WithTimeoutCause(ctx, maxDownloadTime, errStalled)
	defer stopAll()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, ref, nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL") // the parser's reason may quote part of a password
	}
	timeout := remoteurl.ParseTimeout(request.URL.Query().Get("timeout"))
	stall := time.AfterFunc(timeout, func() { stop(errStalled) })
	defer stall.Stop()

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, networkCause(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, errors.New("the server answered " + response.Status)
	}
	data, err := source.ReadLimited(progressReader{response.Body, func() { stall.Reset(timeout) }}, response.ContentLength)
	return data, networkCause(err)
}

// networkCause leaves out the URL, and the addresses that change from run to run.
func networkCause(err error) error {
	if dnsError, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New(dnsError.Err)
	}
	if opError, ok := errors.AsType[*net.OpError](err); ok {
		return opError.Err
	}
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		return urlError.Err
	}
	return err
}

type progressReader struct {
	reader   io.Reader
	progress func()
}

func (w progressReader) Read(p []byte) (int, error) {
	w.progress()
	return w.reader.Read(p)
}
