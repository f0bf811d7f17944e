package revision

import (
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
)

// Hosts returns the hosts of some URLs, and those that the clone's remotes, the commit's kustomizations
// and its project file name.
func (r *Revision) Hosts(given []string) (known []hosts.Host) {
	urls, _ := r.repo.Remotes(r.repo.ctx) // without them, fewer hosts are allowed
	settings, _ := project.Find(r, nil)
	urls = slices.Concat(urls, given, settings.CRDs)
	loader := source.NewLoader(r, source.Options{})
	defer loader.Close()
	var graph outline.Graph
	for _, name := range r.trackedNames() { // a chart that was pulled is not tracked, and is not the commit's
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
