package schemas

import (
	"context"
	"errors"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kubeconformSuffix ends the URLs that the public catalogues tell their users to copy.
const kubeconformSuffix = "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"

// server is a catalogue at a URL.
type server struct {
	ctx     context.Context
	network *fetch.Network
	// query is empty, or starts with "?".
	address, query string
}

// openURL takes a URL for a catalogue, unless it names a file.
func (s *Sources) openURL(ref string) error {
	address, _, _ := strings.Cut(ref, "?")
	at := server{ctx: s.ctx, network: s.options.Network, query: ref[len(address):]}
	at.address = strings.TrimRight(strings.TrimSuffix(address, kubeconformSuffix), "/")
	if !fspath.IsManifest(at.address) {
		s.catalogues = append(s.catalogues, at)
		return nil
	}
	file, problem := at.download(ref, func([]byte) error { return nil })
	if problem != nil {
		s.problems = append(s.problems, *problem)
	}
	switch {
	case file != nil:
		docs, err := node.Parse(file)
		if err != nil {
			return err
		}
		return s.add(definitionsAmong(docs), file.Path)
	case problem == nil:
		return report.Errorf(report.RemoteFailed, report.Place{}, "the server does not have %s", remoteurl.Redact(ref))
	}
	return nil
}

func (s server) read(name string) (*report.File, *report.Result) {
	return s.download(s.address+"/"+name+s.query, func(data []byte) error {
		if _, err := Parse(data); err != nil {
			return errors.New("its answer is not a JSON schema")
		}
		return nil
	})
}

// download words a problem for the whole catalogue, since its other files usually have the same.
func (s server) download(url string, accept func([]byte) error) (*report.File, *report.Result) {
	got, err := s.network.Keep(s.ctx, url, accept)
	var file *report.File
	if len(got.Data) > 0 {
		file = &report.File{Path: remoteurl.Redact(url), Text: got.Data}
	}
	shown, nowhere := remoteurl.Redact(s.address), report.Place{}
	switch refusal, refused := errors.AsType[*report.Result](err); {
	case err == nil:
		return file, nil
	case refused:
		return nil, refusal
	case errors.Is(err, fetch.ErrNotCached):
		return nil, report.Warnf(report.NotEnabled, nowhere,
			"some schemas of %s are not in the cache, and --offline refuses the network", shown).
			Suggestf("run once without --offline, or give --crds a copy in a folder")
	case got.Cached:
		return file, report.Warnf(report.RemoteFailed, nowhere,
			"schemas are taken from the cache, as %s cannot be read: %v", shown, err)
	}
	return nil, report.Errorf(report.RemoteFailed, nowhere, "schemas cannot be downloaded from %s: %v", shown, err)
}
