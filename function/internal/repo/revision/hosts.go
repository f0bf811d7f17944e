package revision

import (
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Hosts returns the hosts that the clone's remotes and the commit's kustomizations name.
func (r *Revision) Hosts() (known []hosts.Host) {
	urls, _ := r.repo.Remotes(r.repo.ctx) // without them, fewer hosts are allowed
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
