package helm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// withRepository calls pull with the chart to give helm. helm contacts loopback addresses without
// the proxy, so under a rule on hosts laminate downloads an HTTP repository's files for it.
func (r *release) withRepository(ctx context.Context, pull func(helmchart.Chart) error) error {
	network, chart := r.inflater.Network, r.Chart
	if network.Hosts == nil {
		return pull(chart)
	}
	if host, _ := hosts.Of(r.Repo); host.SkipsProxy() || !remoteurl.IsWeb(r.Repo) {
		if err := network.Hosts.Check(ctx, r.Repo); err != nil {
			return err
		}
	}
	if !remoteurl.IsWeb(r.Repo) {
		return pull(chart)
	}
	m := &mirror{network: &fetch.Network{Hosts: network.Hosts}, repo: r.Repo, name: r.Name}
	address, stop, err := hosts.Serve(ctx, m)
	if err != nil {
		return err
	}
	defer stop()
	chart.Repo = address
	err = pull(chart)
	if failure := m.failure.Load(); failure != nil {
		return failure
	}
	return err
}

// mirror is a chart repository with one chart of another, so that helm still chooses the version.
type mirror struct {
	network    *fetch.Network
	repo, name string
	// archives has the real URL for each path that the index names.
	archives sync.Map
	failure  atomic.Pointer[report.Result]
}

// index is what helm needs of an index.yaml.
type index struct {
	APIVersion string                  `json:"apiVersion"`
	Entries    map[string][]indexEntry `json:"entries"`
}

type indexEntry struct {
	APIVersion string   `json:"apiVersion"`
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	URLs       []string `json:"urls"`
}

func (m *mirror) index(ctx context.Context) ([]byte, error) {
	base, err := url.Parse(m.repo)
	if err != nil { // the parser's reason may quote part of a password
		return nil, fmt.Errorf("%s is not a valid URL", remoteurl.Redact(m.repo))
	}
	base = base.JoinPath("index.yaml")
	data, err := m.network.Download(ctx, base.String())
	if err != nil {
		return nil, err
	}
	var all index
	if err := yaml.Unmarshal(data, &all); err != nil {
		return nil, fmt.Errorf("%s is not a chart repository's index: %w", remoteurl.Redact(base.String()), err)
	}
	versions := slices.DeleteFunc(all.Entries[m.name], func(entry indexEntry) bool { return len(entry.URLs) == 0 })
	for i, entry := range versions {
		archive := fmt.Sprintf("%d.tgz", i)
		if target, err := base.Parse(entry.URLs[0]); err == nil {
			if target.Host == base.Host && target.Scheme == base.Scheme { // as helm passes them on
				target.User, target.RawQuery = base.User, cmp.Or(target.RawQuery, base.RawQuery)
			}
			m.archives.Store("/"+archive, target.String())
		}
		versions[i].URLs = []string{archive}
	}
	return yaml.Marshal(index{all.APIVersion, map[string][]indexEntry{m.name: versions}})
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	data, err := m.file(request.Context(), request.URL.Path)
	if err != nil {
		m.failure.Store(report.From(err, report.RemoteFailed, report.Place{}))
		w.WriteHeader(http.StatusBadGateway)
	}
	_, _ = w.Write(data)
}

func (m *mirror) file(ctx context.Context, path string) ([]byte, error) {
	if target, ok := m.archives.Load(path); ok {
		return m.network.Download(ctx, target.(string))
	}
	return m.index(ctx)
}
