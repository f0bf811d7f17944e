package revision

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Hosts returns the hosts of some URLs, and those that the clone's remotes, the commit's kustomizations,
// sources, Applications and charts, and its project file name.
func (r *Revision) Hosts(given []string) (known []hosts.Host) {
	urls, _ := r.repo.Remotes(r.repo.ctx) // without them, fewer hosts are allowed
	settings, _ := project.Find(r, nil)
	urls = slices.Concat(urls, given, settings.CRDs)
	loader := source.NewLoader(r, source.Options{})
	defer loader.Close()
	var graph outline.Graph
	for _, name := range r.trackedNames() { // a chart that was pulled is not tracked, and is not the commit's
		urls = append(urls, chartRepositories(loader.View(), name)...)
		if !source.IsKustomization(name) {
			continue
		}
		if dir, err := loader.Root(path.Dir(name)); err == nil {
			urls = append(urls, graph.Named(graph.At(dir))...)
		}
	}
	for _, url := range urls {
		if repo, ok := remoteurl.ParseGit(url); ok {
			url = repo.URL
		}
		if host, ok := hosts.Of(url); ok && !slices.Contains(known, host) {
			known = append(known, host)
		}
	}
	return known
}

// chartRepositories returns the URLs from which a file has Flux, Argo CD or helm fetch something.
func chartRepositories(files source.View, name string) (urls []string) {
	const flux, argo = "source.toolkit.fluxcd.io", "argoproj.io"
	isChart := slices.Contains([]string{"Chart.yaml", "requirements.yaml"}, path.Base(name))
	if !fspath.IsManifest(name) {
		return nil
	}
	text := files.Text(name, source.Parsed)
	if !isChart && !bytes.Contains(text, []byte(flux)) && !bytes.Contains(text, []byte(argo)) {
		return nil
	}
	docs, _ := node.Parse(&report.File{Text: text})
	for _, doc := range docs {
		for n := range doc.All() {
			switch group := resource.IDOf(doc).Group; {
			case isChart:
				urls = append(urls, n.Get("repository").TextOrEmpty())
			case group == flux && n == doc:
				urls = append(urls, n.Get("spec", "url").TextOrEmpty())
			case group == argo && n.Get("chart") != nil && !strings.Contains(n.Get("repoURL").TextOrEmpty(), "://"):
				urls = append(urls, "oci://"+n.Get("repoURL").TextOrEmpty())
			case group == argo:
				urls = append(urls, n.Get("repoURL").TextOrEmpty())
			}
		}
	}
	return slices.DeleteFunc(urls, func(url string) bool { return url == "" })
}
