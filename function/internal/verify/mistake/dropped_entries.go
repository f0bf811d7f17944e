package mistake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// A list that is replaced usually loses its entries on purpose. These rules need a sign that it did not.

// droppedUse is an entry that named a ConfigMap or Secret, in a list that a patch has replaced.
type droppedUse struct {
	from *resource.Resource
	path fieldpath.Path
	id   resource.ID
	// at is the list in the patch.
	at, entry report.Place
}

// sourceOf returns the ConfigMap or Secret that an entry of envFrom, or of a list like it, names.
func sourceOf(entry *node.Node) (id resource.ID) {
	kind := entry.Get("kind").Text()
	configMap := cmp.Or(entry.Get("configMapRef"), entry.Get("configMap"))
	secret := cmp.Or(entry.Get("secretRef"), entry.Get("secret"))
	switch {
	case configMap != nil:
		id.Kind, id.Name = "ConfigMap", configMap.Get("name").Text()
	case secret != nil:
		id.Kind, id.Name = "Secret", cmp.Or(secret.Get("name"), secret.Get("secretName")).Text()
	case kind == "ConfigMap", kind == "Secret":
		id.Kind, id.Name = kind, entry.Get("name").Text()
	}
	return id
}

// checkDroppedEntries looks at the entries for which the list of a patch has no counterpart.
func (w mergeWalk) checkDroppedEntries(path fieldpath.Path, listKey *node.Node, site mergeSite) {
	if site.patch.IsEmpty() || site.old.Len() > mostCandidates || listKey.Text() == "command" {
		return
	}
	w.checkOnlyEntry(path, listKey, site)
	given := collect.Set(site.patch.Items(), entryLabel)
	dropped := collect.Filter(site.old.Items(), func(entry *node.Node) bool { return !given[entryLabel(entry)] })
	if len(dropped) == 0 || w.checkComponentEntries(path, listKey, site.old, dropped) || len(dropped) < site.old.Len() {
		return
	}
	for _, entry := range dropped {
		id := sourceOf(entry)
		if listKey.Text() == "imagePullSecrets" {
			id.Kind, id.Name = "Secret", entry.Get("name").Text()
		}
		if id.Name != "" {
			use := droppedUse{w.Resource, slices.Clone(path), id, listKey.Origin(), entry.Origin()}
			w.dropped = append(w.dropped, use)
		}
	}
}

// checkOnlyEntry reports a patch that gives a few plain fields of the only entry of a built-in list,
// and so drops the entry's body, as a host does to the paths of an Ingress's rule.
func (w mergeWalk) checkOnlyEntry(path fieldpath.Path, listKey *node.Node, site mergeSite) {
	if site.kubernetes == nil || site.old.Len() != 1 || site.patch.Len() != 1 {
		return
	}
	old, given := site.old.Items()[0], site.patch.Items()[0]
	if given.IsEmpty() || holdsCollection(given) || !holdsCollection(old) || !hasOnly(given, old.Keys()...) {
		return
	}
	if _, restated := compareFields(nil, old, given); restated > 0 {
		return
	}
	path, lost := slices.Clone(path), missingFrom(given, old.Keys())
	result := report.Warnf(report.PatchLosesItems, listKey.Origin(),
		"this replaces the whole list of %s, so its entry loses %s", w.Resource, listed(lost)).
		About(w.Resource.Ref(), path.Unescaped()).Notef(site.old.Origin(), "the list that is replaced").
		Suggestf("give the whole entry, or change its fields with a JSON patch")
	w.hold(w.Resource, result, func(root *node.Node) bool {
		final := path.Index(0).Get(root)
		return len(lost) > 0 && final != nil && len(missingFrom(final, lost)) == len(lost)
	})
}

// entryLabel tells the entries of any list apart, such that another value for the same thing has the same label.
func entryLabel(entry *node.Node) string {
	if entry.IsScalar() {
		flag, _, _ := strings.Cut(entry.Text(), "=")
		return flag
	}
	keys := []string{"name", "metadata.name", "key", "host", "topologyKey", "resource.name", "port", "type"}
	if label := cmp.Or(sourceOf(entry).Name, entryID(entry, keys)); label != keyless {
		return label
	}
	return strings.Join(valuesIn(entry), " ")
}

func valuesIn(n *node.Node) (values []string) {
	if n.IsScalar() {
		return []string{n.Text()}
	}
	for _, item := range n.Items() {
		values = append(values, valuesIn(item)...)
	}
	for _, value := range n.Fields() {
		values = append(values, valuesIn(value)...)
	}
	slices.Sort(values)
	return values
}

// checkComponentEntries reports whether a component drops all that an earlier one has added to a
// list. Components are written to be combined, and neither knows of the other.
func (w mergeWalk) checkComponentEntries(path fieldpath.Path, listKey, old *node.Node, dropped []*node.Node) bool {
	r := w.Resource
	earlier := w.componentsBefore(r, listKey.Origin())
	if len(earlier) == 0 {
		return false
	}
	asRead := collect.Set(path.Get(r.AsRead).Items(), entryLabel)
	added := collect.Filter(old.Items(), func(entry *node.Node) bool {
		return !asRead[entryLabel(entry)] && innermostOf(earlier, entry.Origin()) >= 0
	})
	isKept := func(entry *node.Node) bool { return !slices.Contains(dropped, entry) }
	if len(added) == 0 || slices.ContainsFunc(added, isKept) {
		return false
	}
	path, labels := slices.Clone(path), collect.Map(added, entryLabel)
	result := report.Warnf(report.PatchLosesItems, listKey.Origin(),
		"this replaces the whole list of %s, and drops what another component added: %s", r, listed(labels)).
		About(r.Ref(), path.Unescaped()).Notef(added[0].Origin(), "it is added here").
		Suggestf("append with a JSON patch, whose path ends in /%s/-; to drop the others, use op: replace",
			listKey.Text())
	w.hold(r, result, func(root *node.Node) bool {
		final := collect.Set(path.Get(root).Items(), entryLabel)
		return len(final) > 0 && slices.ContainsFunc(labels, func(label string) bool { return !final[label] })
	})
	return true
}

// componentsBefore returns the components that a layer entered before the one that a place is in.
func (c *Checks) componentsBefore(r *resource.Resource, at report.Place) []*spec.Kustomization {
	for layer := range r.Layers() {
		if all := c.layers[layer]; len(all) > 2 && len(all) <= mostCandidates {
			if i := innermostOf(all[1:], at); i > 0 {
				return all[1 : i+1]
			}
		}
	}
	return nil
}

// innermostOf returns the index of the kustomization with the deepest folder around a place, or -1.
func innermostOf(kustomizations []*spec.Kustomization, at report.Place) int {
	found, longest := -1, 0
	for i, k := range kustomizations {
		folder := k.At.Path()[:strings.LastIndex(k.At.Path(), "/")+1]
		if len(folder) > longest && strings.HasPrefix(at.Path(), folder) {
			found, longest = i, len(folder)
		}
	}
	return found
}

// checkDroppedUses reports the entries that were the last use of a resource which is still deployed.
func (v *review) checkDroppedUses() {
	for _, use := range v.dropped {
		unused := v.Meant(use.from, use.id)
		if use.from.Removed() || unused == nil || v.used()[unused] {
			continue
		}
		v.report(report.Warnf(report.PatchLosesItems, use.at,
			"this replaces the whole list of %s, so nothing uses %s %s any more", use.from, use.id.Kind, use.id.Name).
			About(use.from.Ref(), use.path.Unescaped()).Notef(use.entry, "this entry is dropped").
			Suggestf("repeat the entry in the patch, or delete the %s too", use.id.Kind))
	}
}
