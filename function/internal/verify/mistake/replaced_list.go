package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// identifyingKeys are the keys that commonly tell the entries of a list apart.
var identifyingKeys = [...]string{"name", "alert", "record", "id", "metadata.name"}

// describingKeys tell the entries of some lists apart too, but entries that share one may well be
// different things.
var describingKeys = [...]string{"port", "type", "secretKey", "topologyKey"}

// laterMergeKey gives the key of the lists that Kubernetes has gained since the built-in schema.
func laterMergeKey(list string, in schema.GVK) string {
	isAdmission := in.Group == "admissionregistration.k8s.io"
	if list == "schedulingGates" || list == "resourceClaims" || isAdmission && (list == "matchConditions" || list == "variables") {
		return "name"
	}
	return ""
}

// checkReplacedList reports what a list loses by being replaced, if the patch reads as a merge: it
// has a partial entry, or Kubernetes or mergeBy would merge the list and the patch restates none of it.
func (w mergeWalk) checkReplacedList(path fieldpath.Path, listKey *node.Node, site mergeSite) (reported bool) {
	if site.old.IsEmpty() || site.patch.IsEmpty() || site.patch.Items()[0].Kind() != node.Map {
		return false
	}
	key := laterMergeKey(listKey.Text(), w.Resource.ID().GVK)
	if keys, _ := site.kubernetes.MergeKeys(); len(keys) > 0 {
		key = keys[0]
	}
	kubernetesMerges := key != ""
	keys, expectsMerge := []string{key}, kubernetesMerges && !w.swapsOnlyEntry(listKey.Text(), site)
	asksForMerge := slices.ContainsFunc(site.patch.Items(), func(entry *node.Node) bool { return entryID(entry, w.MergeBy) != keyless })
	switch {
	case asksForMerge:
		keys, expectsMerge = w.MergeBy, true
	case !kubernetesMerges:
		if keys[0] = identifyingKey(site); keys[0] == "" {
			return false
		}
	}
	loss := compareLists(site, keys, listKey.Text())
	if loss.partial == "" && (!expectsMerge || loss.restates || len(loss.entries) == 0) {
		return false
	}
	path = slices.Clone(path)
	result := report.Warnf(report.PatchLosesItems, listKey.Origin(), "this replaces the whole list of %s, so %s", w.Resource, loss).
		About(w.Resource.Ref(), path.Unescaped()).Notef(site.old.Origin(), "the list that is replaced").
		Suggestf("give the whole list, change single entries with a JSON patch, or give the entry of patches mergeBy: [%s]", keys[0])
	switch {
	case asksForMerge:
		result.Notef(report.Place{}, "mergeBy needs one key that every entry has, in the resource and in the patch").
			Suggestf("give the whole list, or change single entries with a JSON patch, whose path can pick one by [KEY=VALUE]")
	case w.Schema.TypeOf(w.Resource.ID().GVK) == nil && schema.Builtin().TypeOf(w.Resource.ID().GVK) != nil:
		result.Notef(w.openAPIAt, "this openapi document takes the place of the built-in schema, and lacks %s", w.Resource.ID().Kind).
			Suggestf("add the definitions of Kubernetes to that document, or use a JSON patch")
	case kubernetesMerges:
		result.Notef(report.Place{}, "Kubernetes merges such a list by %s, but kustomize's schema has no key for this one", key)
	}
	w.hold(w.Resource, result, func(root *node.Node) bool { return loss.remainsIn(entriesByID(path.Get(root), keys)) })
	return true
}

// swapsOnlyEntry reports whether a patch gives another whole entry for the only one in a list of a
// custom kind, where lists are known to be replaced. Another container is more likely a sidecar.
func (w mergeWalk) swapsOnlyEntry(list string, site mergeSite) bool {
	isBorrowed := site.kubernetes != nil && schema.Builtin().TypeOf(w.Resource.ID().GVK) == nil
	return isBorrowed && !infer.IsContainerList(list) &&
		site.old.Len() == 1 && site.patch.Len() == 1 && site.patch.Items()[0].Len() >= site.old.Items()[0].Len()
}

// identifyingKey returns a key that every entry on both sides has, each with a value of its own.
func identifyingKey(site mergeSite) string {
	return collect.Find(slices.Concat(identifyingKeys[:], describingKeys[:]), func(key string) bool {
		tellsApart := func(list *node.Node) bool { return len(entriesBy(list, key)) == list.Len() }
		return fieldpath.Lookup(site.patch.Items()[0], key) != nil && tellsApart(site.patch) && tellsApart(site.old)
	})
}
