package chartrepo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// index has the versions of each chart in an index.yaml.
type index map[string][]entry

type entry struct {
	Version string   `json:"version" yaml:"version"`
	Digest  string   `json:"digest"  yaml:"digest"`
	URLs    []string `json:"urls"    yaml:"urls"`
}

func parseIndex(data []byte) (index, error) {
	var file struct {
		APIVersion string `yaml:"apiVersion"`
		Entries    index  `yaml:"entries"`
	}
	if yaml.Unmarshal(data, &file) != nil || file.APIVersion == "" { // the reason could quote any file of the server
		return nil, errors.New("its index.yaml is not that of a chart repository")
	}
	for name, entries := range file.Entries {
		file.Entries[name] = slices.DeleteFunc(entries, func(e entry) bool { return len(e.URLs) == 0 })
	}
	return file.Entries, nil
}

func (r request) fromIndex(ctx context.Context) (Archive, error) {
	base, err := url.Parse(r.URL)
	if err != nil { // the parser's reason may quote part of a password
		return Archive{}, errors.New("its repository is not a valid URL")
	}
	base = base.JoinPath("index.yaml")
	base.User = cmp.Or(base.User, repositoryLogin(r.URL))
	charts, err := r.client.indexes.Get(base.String(), func() (index, error) { return r.readIndex(ctx, base.String()) })
	if err != nil {
		return Archive{}, err
	}
	entries := charts[r.Name]
	if len(entries) == 0 {
		return Archive{}, r.notListed(slices.Sorted(maps.Keys(charts)))
	}
	chosen, err := r.choose(collect.Map(entries, func(e entry) string { return e.Version }))
	if err != nil {
		return Archive{}, err
	}
	return r.download(ctx, base, entries[chosen])
}

func (r request) notListed(names []string) error {
	result := r.missing("is not in that repository's index")
	if nearest := report.Nearest(r.Name, names); nearest != "" {
		result.Suggestf("did you mean %s?", nearest)
	}
	return result
}

// readIndex caches what it needs of an index, since a large one takes seconds to parse.
func (r request) readIndex(ctx context.Context, address string) (charts index, err error) {
	answer, err := r.network.Keep(ctx, address, func([]byte) error { return nil })
	if err != nil {
		return nil, err
	}
	if len(answer.Data) == 0 {
		return nil, errors.New("the server has no index.yaml there")
	}
	short, err := r.network.Cached(fetch.KeyOf("index", string(answer.Data)), func() ([]byte, error) {
		parsed, err := parseIndex(answer.Data)
		if err != nil {
			return nil, err
		}
		return json.Marshal(parsed)
	})
	if err == nil {
		err = json.Unmarshal(short, &charts)
	}
	return charts, err
}

func (r request) download(ctx context.Context, base *url.URL, chart entry) (Archive, error) {
	target, err := base.Parse(chart.URLs[0])
	switch {
	case err != nil:
		return Archive{}, errors.New("the index has no valid URL for it")
	case target.Scheme == "oci":
		r.URL, r.Name, r.Version = target.String(), "", chart.Version
		return r.fromRegistry(ctx)
	case target.Host == base.Host && target.Scheme == base.Scheme: // as helm passes them on
		target.User, target.RawQuery = base.User, cmp.Or(target.RawQuery, base.RawQuery)
	}
	key := fetch.KeyOf("archive", remoteurl.StoredKey(target.String()), chart.Version, chart.Digest)
	data, err := r.content(key, func() ([]byte, error) {
		data, err := r.network.Get(ctx, target.String())
		if err == nil && !isGzip(data) { // such as a proxy's login page, which must not be cached
			err = errors.New("the server's answer is not an archive")
		}
		return data, err
	})
	return Archive{Data: data}, err
}

func isGzip(data []byte) bool { return len(data) > 2 && data[0] == 0x1f && data[1] == 0x8b }
