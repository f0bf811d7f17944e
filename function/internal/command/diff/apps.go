package diff

import (
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// joinMovedApps makes one candidate of an app that is gone and its new namesake, where only the
// object's file has moved. An app is named after its home, which a cluster never sees.
func joinMovedApps(candidates []*candidate, before, after *fleet.Fleet) []*candidate {
	type identity struct {
		object      resource.ID
		destination string
		source      int
	}
	identityOf := func(t *fleet.Target) identity {
		return identity{t.Site.Object.ID, t.Site.Cluster.Destination, t.Source}
	}
	gone, added := map[identity][]*candidate{}, map[identity][]*candidate{}
	for _, c := range candidates {
		if c.after == nil && isApp(c.before) {
			collect.Append(&gone, identityOf(c.before), c)
		} else if c.before == nil && isApp(c.after) {
			collect.Append(&added, identityOf(c.after), c)
		}
	}
	homeOf := func(t fleet.Target) string { return t.Site.Cluster.Home }
	oldHomes, newHomes := collect.Set(before.Targets, homeOf), collect.Set(after.Targets, homeOf)
	isOneCluster := func(from, to *fleet.Target) bool {
		old, now := homeOf(*from), homeOf(*to)
		isRenamed := !newHomes[old] && !oldHomes[now]
		isNested := fleet.Within(old, now) || fleet.Within(now, old)
		return isRenamed || isNested && from.Site.Object.Parent == nil // a parent would prune it
	}
	joined := map[*candidate]bool{}
	for id, olds := range gone {
		for _, from := range olds {
			news := collect.Filter(added[id], func(to *candidate) bool { return isOneCluster(from.before, to.after) })
			if len(news) > 1 { // several clusters have moved, so their folders' names must tell
				news = collect.Filter(news, func(to *candidate) bool {
					return path.Base(to.name) == path.Base(from.name)
				})
			}
			if len(news) == 1 && news[0].before == nil {
				news[0].before, joined[from] = from.before, true
			}
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return joined[c] })
}

func isApp(t *fleet.Target) bool { return t != nil && t.Site.Object != nil }

// formerApps follows the objects of the earlier version into the later one.
type formerApps struct {
	// sources has the compared builds of each.
	sources   map[*gitops.Object][]*candidate
	leftAlone []gitops.LeftAlone
}

// holding is a resource of one object, whichever of its sources has it.
type holding struct {
	cluster          gitops.Cluster
	object, resource resource.ID
}

func holdingOf(site gitops.Site, r *resource.Resource) holding {
	return holding{site.Cluster, site.Object.ID, objectID(r)}
}

// newHoldings returns those that some source adds or modifies.
func newHoldings(candidates []*candidate) map[holding]bool {
	holdings := map[holding]bool{}
	for _, c := range candidates {
		for _, r := range c.Resources {
			if r.now != nil && isApp(c.after) {
				holdings[holdingOf(c.after.Site, r.now)] = true
			}
		}
	}
	return holdings
}

// noteRemovals works out which removals a cluster sees, where that takes more than one build to tell.
func noteRemovals(candidates []*candidate, after *fleet.Fleet) {
	apps := collect.Filter(candidates, func(c *candidate) bool { return isApp(c.before) })
	objectOf := func(c *candidate) *gitops.Object { return c.before.Site.Object }
	former := formerApps{collect.Group(apps, objectOf), after.LeftAlone}
	held := newHoldings(candidates)
	for _, c := range apps {
		o := objectOf(c)
		if c.after == nil && c.NotCompared == "" {
			if c.NotCompared = former.whyUnknown(c.before.Site); c.NotCompared != "" {
				c.Resources, c.After = nil, c.Before // it is not known to be gone
			}
		}
		isRemoved := func(r Resource) bool { return r.status() == removed }
		if reason := former.whyUnexpanded(o); reason != "" && slices.ContainsFunc(c.Resources, isRemoved) {
			c.Resources, c.NotCompared = slices.DeleteFunc(c.Resources, isRemoved), nowComesFrom+string(reason)
		}
		for i := range c.Resources {
			if r := &c.Resources[i]; r.old != nil && !r.inPlace {
				r.spared = held[holdingOf(c.before.Site, r.old)] || !former.deletes(o, r.old.Root())
			}
		}
	}
}

const nowComesFrom = "it now comes from an object "

// whyUnknown says why an app that is no longer built may still be deployed, or returns "".
func (f formerApps) whyUnknown(site gitops.Site) string {
	for o := site.Object; o != nil; o = o.Parent {
		if reason := f.whyUnexpanded(o); reason != "" {
			return nowComesFrom + string(reason)
		}
		// A set that has lost its last cluster is known to have no apps.
		if reason := f.reasonFor(o, site.Cluster.Home); reason != "" && reason != o.LeftAlone &&
			reason != gitops.NoClusters {
			return nowComesFrom + string(reason)
		}
		fails := func(c *candidate) bool { return c.NotCompared == doesNotBuild }
		if slices.ContainsFunc(f.sources[o.Parent], fails) {
			return "what deploys it does not build"
		}
	}
	return ""
}

// whyUnexpanded returns why a new or changed generator of a set cannot be run. It may give any app.
func (f formerApps) whyUnexpanded(o *gitops.Object) gitops.Reason {
	kept := collect.Find(f.sources[o], func(c *candidate) bool { return isApp(c.after) })
	if kept == nil {
		return ""
	}
	isNew := func(g gitops.Generator) bool { return !slices.Contains(o.Unexpanded, g) }
	return collect.Find(kept.after.Site.Object.Unexpanded, isNew).Reason
}

// reasonFor returns why the later version leaves an object alone, if it still deploys that.
func (f formerApps) reasonFor(o *gitops.Object, home string) gitops.Reason {
	return collect.Find(f.leftAlone, func(other gitops.LeftAlone) bool {
		return other.ID == o.ID && other.Home == home && other.Reason != gitops.NotListed
	}).Reason
}

// deletes reports whether a resource that an object no longer deploys leaves the cluster.
func (f formerApps) deletes(o *gitops.Object, doc *node.Node) bool {
	sources := f.sources[o]
	if len(sources) == 0 { // a person applies it, or an object outside the paths
		return true
	}
	if kept := collect.Find(sources, func(c *candidate) bool { return c.after != nil }); kept != nil {
		return kept.after.Apply.Prunes(doc)
	}
	was := sources[0].before
	if f.reasonFor(o, was.Site.Cluster.Home) != "" { // it has other sources still
		return was.Apply.Prunes(doc)
	}
	return was.Apply.Cascades(doc) && f.deletes(o.Parent, o.Doc)
}
