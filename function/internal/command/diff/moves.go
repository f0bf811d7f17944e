package diff

import (
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// side is an object that an overlay removes or adds.
type side struct {
	*Resource
	of *candidate
}

// noteMoves finds the objects that one folder removes and another adds, as when a folder is renamed.
// A cluster sees an update of such an object. A Flux or Argo CD object may prune what it loses, so
// its removals stay deletions.
func noteMoves(candidates []*candidate, policy report.Policy) {
	leaving, arriving := map[resource.ID][]side{}, map[resource.ID][]side{}
	var ids []resource.ID
	for _, c := range candidates {
		for i := range c.Resources {
			switch r := &c.Resources[i]; {
			case r.status() == added:
				arriving[objectID(r.now)] = append(arriving[objectID(r.now)], side{r, c})
			case r.status() == removed && c.App == "":
				id := objectID(r.old)
				if leaving[id] = append(leaving[id], side{r, c}); len(leaving[id]) == 1 {
					ids = append(ids, id)
				}
			}
		}
	}
	for _, id := range ids {
		pairSides(leaving[id], arriving[id], func(from, to side) {
			from.movedTo = to.of.name
			moved := modification(from.old, to.now)
			moved.target, moved.crds = to.target, to.crds
			to.of.moved = append(to.of.moved, moved)
			to.of.results = append(to.of.results, policy.Apply(RefusedUpdates([]Resource{moved}))...)
		})
	}
}

// objectID leaves out the API version, since one object answers to all of them.
func objectID(r *resource.Resource) resource.ID {
	key := r.Key()
	key.Version = ""
	return key
}

// pairSides pairs the overlays that remove and add one object where there is no doubt. Several
// clusters may each have an object of that name, and then their folders' names must tell.
func pairSides(leaving, arriving []side, pair func(from, to side)) {
	if len(leaving) == 1 && len(arriving) == 1 {
		pair(leaving[0], arriving[0])
		return
	}
	folderOf := func(s side) string { return path.Base(s.of.name) }
	olds, news := collect.Group(leaving, folderOf), collect.Group(arriving, folderOf)
	for _, from := range leaving {
		if name := folderOf(from); len(olds[name]) == 1 && len(news[name]) == 1 {
			pair(from, news[name][0])
		}
	}
}
