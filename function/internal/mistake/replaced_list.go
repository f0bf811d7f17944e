package mistake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// identifyingKeys are the keys that commonly tell the entries of a list apart.
var identifyingKeys = [...]string{"name", "alert", "record", "id"}

// laterMergeKey gives the key of the lists that Kubernetes has gained since the built-in schema.
func laterMergeKey(list string, in schema.GVK) string {
	isAdmission := in.Group == "admissionregistration.k8s.io"
	if list == "schedulingGates" || list == "resourceClaims" || isAdmission && (list == "matchConditions" || list == "variables") {
		return "name"
	}
	return ""
}

// checkReplacedList reports what a list loses by being replaced, if the patch reads as a merge: it
// has a partial entry, or Kubernetes merges the list and the patch restates none of it.
func (w mergeWalk) checkReplacedList(path fieldpath.Path, listKey *node.Node, site mergeSite) {
	if site.old.IsEmpty() || site.patch.IsEmpty() || site.patch.Items()[0].Kind() != node.Map {
		return
	}
	key := laterMergeKey(listKey.Text(), w.Resource.ID().GVK)
	if keys, _ := site.kubernetes.MergeKeys(); len(keys) > 0 {
		key = keys[0]
	}
	kubernetesMerges := key != ""
	if key = cmp.Or(key, identifyingKey(site)); key == "" {
		return
	}
	loss := compareLists(site, key, listKey.Text())
	if loss.partial == "" && (!kubernetesMerges || loss.restates || len(loss.entries) == 0) {
		return
	}
	path = slices.Clone(path)
	result := report.Warnf(report.PatchLosesItems, listKey.Origin(), "this replaces the whole list of %s, so %s", w.Resource, loss).
		About(w.Resource.Ref(), path.Unescaped()).Notef(site.old.Origin(), "the list that is replaced").
		Suggestf("give the whole list, change single entries with a JSON patch, or give the entry of patches mergeBy: [%s]", key)
	switch {
	case w.Schema.TypeOf(w.Resource.ID().GVK) == nil && schema.Builtin().TypeOf(w.Resource.ID().GVK) != nil:
		result.Notef(w.openAPIAt, "this openapi document takes the place of the built-in schema, and lacks %s", w.Resource.ID().Kind).
			Suggestf("add the definitions of Kubernetes to that document, or use a JSON patch")
	case kubernetesMerges:
		result.Notef(report.Place{}, "Kubernetes merges such a list by %s, but kustomize's schema has no key for this one", key)
	}
	w.hold(w.Resource, result, func(root *node.Node) bool { return loss.remainsIn(entriesBy(valueAt(root, path), key)) })
}

// identifyingKey returns a key that every entry on both sides has, each with a value of its own.
func identifyingKey(site mergeSite) string {
	for _, key := range identifyingKeys {
		if site.patch.Items()[0].Get(key) != nil && len(entriesBy(site.patch, key)) == site.patch.Len() && len(entriesBy(site.old, key)) == site.old.Len() {
			return key
		}
	}
	return ""
}

// listLoss is what a list loses when another takes its place.
type listLoss struct {
	entries []string
	// partial is the first entry that leaves out more than it restates, and fields is what it loses.
	partial string
	fields  []fieldpath.Path
	// restates is set if the patch repeats an entry as it is, which only a whole list needs to.
	restates bool
}

func compareLists(site mergeSite, key, list string) (loss listLoss) {
	given := entriesBy(site.patch, key)
	for _, old := range site.old.Items() {
		id := old.Get(key).Text()
		switch entry := given[id]; {
		case id == "":
		case entry == nil:
			loss.entries = append(loss.entries, id)
		case node.Equal(old, entry):
			loss.restates = true
		case loss.partial == "" && list != "env" && list != "volumes": // their entries have one source or another
			if lost, restated := compareFields(nil, old.Without(key), entry); len(lost) > restated {
				loss.partial, loss.fields = id, lost
			}
		}
	}
	return loss
}

// compareFields returns the fields of old that given leaves out, and counts those that it repeats.
func compareFields(path fieldpath.Path, old, given *node.Node) (lost []fieldpath.Path, restated int) {
	if old.Len() > mostCandidates {
		return nil, 0
	}
	for key, value := range old.Fields() {
		switch other := given.Get(key.Text()); {
		case other == nil:
			lost = append(lost, path.Key(key.Text()))
		case value.Kind() == node.Map && other.Kind() == node.Map:
			lostBelow, restatedBelow := compareFields(path.Key(key.Text()), value, other)
			lost, restated = append(lost, lostBelow...), restated+restatedBelow
		case node.Equal(value, other):
			restated++
		}
	}
	return lost, restated
}

func (l listLoss) String() string {
	var parts []string
	if l.partial != "" {
		fields := make([]string, len(l.fields))
		for i, path := range l.fields {
			fields[i] = path.Unescaped()
		}
		parts = append(parts, "the entry "+l.partial+" loses "+listed(fields))
	}
	if len(l.entries) > 0 {
		parts = append(parts, "the list loses "+listed(l.entries))
	}
	return strings.Join(parts, ", and ")
}

func (l listLoss) remainsIn(entries map[string]*node.Node) bool {
	if l.partial != "" {
		return entries[l.partial] != nil && slices.ContainsFunc(l.fields, func(path fieldpath.Path) bool { return valueAt(entries[l.partial], path) == nil })
	}
	return slices.ContainsFunc(l.entries, func(id string) bool { return entries[id] == nil })
}
