package fetch

import (
	"context"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
)

const carryAdvice = "run `laminate pack` or `laminate adopt` on the tree, which carry it along"

// Carried serves stored copies of remote files, and never uses the network.
type Carried []source.Remote

// Repository returns the stored files of a repository.
func (c Carried) Repository(_ context.Context, repo remoteurl.Git) (source.FS, error) {
	return c.find(source.Remote{Repo: remoteurl.Redact(repo.URL), Ref: repo.Ref}, repo.String())
}

// Download returns the stored copy of a file.
func (c Carried) Download(_ context.Context, url string) ([]byte, error) {
	files, err := c.find(source.Remote{URL: remoteurl.StoredKey(url)}, remoteurl.Redact(url))
	if err != nil {
		return nil, err
	}
	content, err := files.Read("/"+source.DownloadName, source.Exact)
	if err != nil {
		return nil, report.Errorf(report.ConfigInvalid, report.Place{}, "the carried copy of %s is damaged", remoteurl.Redact(url)).Suggestf(carryAdvice)
	}
	return content.Data, nil
}

// Close does nothing.
func (Carried) Close() {}

func (c Carried) find(key source.Remote, shown string) (source.FS, error) {
	for _, remote := range c {
		if remote.URL == key.URL && remote.Repo == key.Repo && remote.Ref == key.Ref {
			return carriedFS{memfs.Of(remote.Files)}, nil
		}
	}
	return nil, report.Errorf(report.NotEnabled, report.Place{}, "%s is remote, and the function never uses the network", shown).Suggestf(carryAdvice)
}

type carriedFS struct{ source.FS }

func (carriedFS) Advice(string, source.Use) string { return carryAdvice }
