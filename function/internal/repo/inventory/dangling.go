package inventory

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

// Dangling returns a warning if a reference from a cluster is surely wrong. What the repository does
// not deploy may come from elsewhere, so each warning needs a sign that this is not so.
func (v *Inventory) Dangling(cluster gitops.Cluster, ref gitops.Reference) *report.Result {
	if !v.isUnresolved(cluster, ref) {
		return nil
	}
	holders := v.holders(ref)
	if result := v.removed(cluster, ref, holders); result != nil {
		return result
	}
	mayBeOurs := func(e *entry) bool { return !v.shareAnObject(v.clusters[cluster], v.clusters[e.part.Cluster()]) }
	if slices.ContainsFunc(holders, mayBeOurs) {
		return nil
	}
	result := v.misplaced(cluster, ref)
	switch {
	case result != nil:
	case len(holders) == 0:
		result = v.misspelt(cluster, ref)
	// Other kinds are often made by hand in some clusters.
	case ref.Waits && v.hasRoot(cluster) && v.isComplete(cluster):
		result = missing(ref).
			Notef(holders[0].at, "it is deployed in %s, but not in %s", holders[0].part.Cluster().Home, cluster.Home).
			Suggestf("deploy it there too, or remove the reference there")
	}
	if result == nil || v.unbuilt.mayHold(ref, v.namesakes[keyOf(ref)]) {
		return nil
	}
	return result
}

// NeedsAll reports whether the parts that the inventory lacks may decide if a reference dangles.
func (v *Inventory) NeedsAll() bool {
	for _, e := range v.referrers() {
		cluster := e.part.Cluster()
		for _, ref := range e.references {
			if !v.isUnresolved(cluster, ref) {
				continue
			}
			if ref.Waits || v.misplaced(cluster, ref) != nil || v.misspelt(cluster, ref) != nil {
				return true
			}
		}
	}
	for key, entries := range v.Earlier.namesakes { // any part may name what is gone
		if len(v.namesakes[key]) < len(entries) && key.name == entries[0].unhashed && mayBeNamed(entries[0]) {
			return true
		}
	}
	return false
}

// mayBeNamed reports whether a resource is of a kind that references name.
func mayBeNamed(e *entry) bool {
	return e.Kind == "ConfigMap" || e.Kind == "Secret" ||
		e.Group == "argoproj.io" || strings.HasSuffix(e.Group, ".fluxcd.io")
}

// isUnresolved reports whether a reference needs something that its cluster is not known to have.
func (v *Inventory) isUnresolved(cluster gitops.Cluster, ref gitops.Reference) bool {
	if ref.Optional || ref.Name == "" || gitops.HasPlaceholder(ref.Name) || v.find(cluster, ref) != nil {
		return false
	}
	isNamed := func(e *entry) bool { return e.key() == keyOf(ref) && e.isIn(ref.Namespace) }
	if slices.ContainsFunc(v.installed(), isNamed) {
		return false
	}
	return !slices.ContainsFunc(v.clusters[cluster], func(e *entry) bool { // its name may yet be filled in
		return e.Kind == ref.Kind.Name && e.isIn(ref.Namespace) && gitops.HasPlaceholder(e.Name) &&
			strings.HasPrefix(ref.Name, e.Name[:strings.IndexAny(e.Name, "${")])
	})
}

func (e *entry) isIn(namespace string) bool {
	isUnknown := e.Namespace == "" || namespace == "" || gitops.HasPlaceholder(namespace)
	return e.Namespace == namespace || e.isCopied || isUnknown
}

// holders returns what a reference names, in any cluster.
func (v *Inventory) holders(ref gitops.Reference) []*entry {
	return collect.Filter(v.namesakes[keyOf(ref)], func(e *entry) bool {
		return e.Name == ref.Name && e.isIn(ref.Namespace)
	})
}

func (v *Inventory) find(cluster gitops.Cluster, ref gitops.Reference) *entry {
	return collect.Find(v.holders(ref), func(e *entry) bool { return e.part.Cluster() == cluster })
}

// installed returns what comes with the controllers.
func (v *Inventory) installed() (entries []*entry) {
	for _, c := range v.controllers {
		for _, ref := range c.Installed() {
			e := &entry{unhashed: ref.Name}
			e.Group, e.Kind, e.Namespace, e.Name = ref.Kind.Group, ref.Kind.Name, ref.Namespace, ref.Name
			entries = append(entries, e)
		}
	}
	return entries
}

// hasRoot reports whether an object deploys the cluster's others. Without one, they may be a stray few.
func (v *Inventory) hasRoot(cluster gitops.Cluster) bool {
	return slices.ContainsFunc(v.clusters[cluster], func(e *entry) bool {
		return e.part.site.Object != nil && v.controllers.IsObject(e.ID)
	})
}

// isComplete reports whether none of the cluster's builds failed.
func (v *Inventory) isComplete(cluster gitops.Cluster) bool {
	return !slices.ContainsFunc(v.parts, func(p *Part) bool { return p.failed && p.Cluster() == cluster })
}

func missing(ref gitops.Reference) *report.Result {
	name := strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/")
	return report.Warnf(report.ReferenceMissing, ref.At, "nothing deploys %s %s", ref.Kind.Name, name)
}

// removed reports a reference to what the earlier version deployed, unless it may only have moved.
func (v *Inventory) removed(cluster gitops.Cluster, ref gitops.Reference, holders []*entry) *report.Result {
	if v.Earlier == nil {
		return nil
	}
	// An app that is switched off is still built, but a loose file may be applied by hand.
	isDeployed := func(e *entry) bool { return !e.part.site.Doubtful || e.part.site.Docs != nil }
	holders = collect.Filter(holders, isDeployed)
	former := v.Earlier.find(cluster, ref)
	if former == nil && len(holders) == 0 { // another home may be the same cluster
		former = collect.Find(v.Earlier.holders(ref), func(e *entry) bool {
			return isDeployed(e) &&
				!v.Earlier.shareAnObject(v.Earlier.clusters[cluster], v.Earlier.clusters[e.part.Cluster()])
		})
	}
	isNew := func(e *entry) bool { return v.Earlier.find(e.part.Cluster(), ref) == nil }
	if former == nil || slices.ContainsFunc(holders, isNew) || v.lostSightOf(former.part) {
		return nil
	}
	result := missing(ref)
	if misplaced := v.misplaced(cluster, ref); misplaced != nil {
		result = misplaced
	} else {
		result.Suggestf("remove the reference too, or name what takes its place")
	}
	return result.Notef(report.Place{}, "the change removes it from %s", former.part.name)
}

// lostSightOf reports whether an earlier part may still be deployed, though it is no longer built.
// That is so if its build or one above it fails, or if its object now points elsewhere.
func (v *Inventory) lostSightOf(former *Part) bool {
	if i := slices.IndexFunc(v.parts, func(p *Part) bool { return p.name == former.name }); i >= 0 {
		return v.parts[i].failed
	}
	for o := former.site.Object; o != nil; o = o.Parent {
		isBuilt := func(p *Part) bool {
			return p.site.Object != nil && p.site.Object.ID == o.ID && p.Cluster().Home == former.Cluster().Home
		}
		isDeployed := func(e *entry) bool { return e.ID == o.ID && e.part.Cluster().Home == former.Cluster().Home }
		if slices.ContainsFunc(v.namesakes[kindName{o.ID.Group, o.ID.Kind, o.ID.Name}], isDeployed) {
			return !slices.ContainsFunc(v.parts, isBuilt) || !v.isComplete(former.Cluster())
		}
	}
	return !v.isComplete(former.Cluster())
}

// misplaced reports a reference to what the cluster has only with a hash, or in another namespace.
func (v *Inventory) misplaced(cluster gitops.Cluster, ref gitops.Reference) *report.Result {
	namesakes := collect.Filter(v.namesakes[keyOf(ref)], func(e *entry) bool { return e.part.Cluster() == cluster })
	if e := collect.Find(namesakes, func(e *entry) bool { return e.isIn(ref.Namespace) }); e != nil {
		return missing(ref).Notef(e.at, "this generator adds a hash to the name").
			Suggestf("set disableNameSuffixHash in its options, " +
				"or list the field under nameReference in its kustomization")
	}
	for _, e := range v.installed() { // a controller may be installed in any namespace, so look for a sign of it
		isBeside := func(other *entry) bool { return other.Namespace == e.Namespace }
		if e.key() == keyOf(ref) && slices.ContainsFunc(v.clusters[cluster], isBeside) {
			namesakes = append(namesakes, e)
		}
	}
	// Where several namespaces have their own, one more may well get a Secret from elsewhere.
	namespaces := collect.Set(namesakes, func(e *entry) string { return e.Namespace })
	if len(namespaces) == 0 || len(namespaces) > 1 && ref.Kind.Name == "Secret" {
		return nil
	}
	other := namesakes[0]
	result := missing(ref).Notef(other.at, "one of that name is in the namespace %s", other.Namespace)
	if ref.Kind.Group == "" {
		return result.Suggestf("deploy it to %s, since no other namespace is read", ref.Namespace)
	}
	return result.Suggestf("give the reference namespace: %s", other.Namespace)
}

// misspelt reports a reference that is a near miss of a name in its cluster.
func (v *Inventory) misspelt(cluster gitops.Cluster, ref gitops.Reference) *report.Result {
	isOfKind := func(e *entry) bool { return ref.Kind.Has(e.ID) && e.isIn(ref.Namespace) }
	candidates := collect.Filter(v.clusters[cluster], isOfKind)
	if len(candidates) == 0 && ref.Kind.Group != "" { // sources and projects often have a home of their own
		for _, p := range v.parts {
			candidates = append(candidates, collect.Filter(p.entries, isOfKind)...)
		}
	}
	candidates = append(candidates, collect.Filter(v.installed(), isOfKind)...)
	meant := collect.Find(candidates, func(e *entry) bool { return isNearMiss(ref.Name, e.unhashed) })
	if meant == nil {
		return nil
	}
	return missing(ref).Propose(ref.Name, meant.unhashed)
}

// isNearMiss reports whether two names differ by one letter or by a swap of two. Names that differ
// in a number or in a word of one or two letters are siblings, as db-1 and db-2, or api-us and api-uk.
func isNearMiss(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	at := 0
	for at < len(b) && a[at] == b[at] {
		at++
	}
	isSwap := len(a) == len(b) && at+1 < len(a) && a[at] == b[at+1] && a[at+1] == b[at] && a[at+2:] == b[at+2:]
	if a == b || !isSwap && report.Distance(a, b) > 1 {
		return false
	}
	if strings.ContainsAny(a[at:at+1], "0123456789") {
		return false
	}
	before := a[strings.LastIndexAny(a[:at], "-.")+1 : at]
	after, _, _ := strings.Cut(strings.ReplaceAll(a[at+1:], ".", "-"), "-")
	return len(before)+1+len(after) > 2
}
