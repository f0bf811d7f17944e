package mistake

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Add is an add operation of a JSON patch that sets a key of a map.
type Add struct {
	// Pointer is the operation's path as it is written, and Path is where that led.
	Pointer *node.Node
	Path    fieldpath.Path
	// Old is nil if the key is new.
	Old, Value *node.Node
}

// Added reports an add that takes the place of a map, or of a list of named entries, and so drops
// what it seems to add to.
func (c *Checks) Added(r *resource.Resource, add Add) {
	if add.Old == nil {
		c.checkAddedKey(r, add)
		return
	}
	lost := entryNames(add.Old)
	if len(lost) == 0 || add.Old.Kind() != add.Value.Kind() || restatesAny(add.Old, add.Value) || switchesType(add) {
		return
	}
	if lost = missingFrom(add.Value, lost); len(lost) == 0 {
		return
	}
	path, step := slices.Clone(add.Path), "KEY"
	if add.Old.Kind() == node.List {
		step = "-"
	}
	what := listed(lost)
	if r.ID().Kind == "Secret" {
		what = "its other keys"
	}
	result := report.Warnf(report.PatchLosesItems, add.Pointer.Origin(), "%s has %s already, so this add replaces it and drops %s", r, path.Pointer(), what).
		About(r.Ref(), path.Unescaped()).Notef(add.Old.Origin(), "the value that is replaced").
		Suggestf("add each entry by itself, at %s/%s; to drop the others, write op: replace", add.Pointer.Text(), step)
	c.hold(r, result, func(root *node.Node) bool {
		final := path.Get(root)
		return final != nil && len(missingFrom(final, lost)) > 0
	})
}

// restatesAny reports whether a value repeats a part of the old one, and so is meant as a whole.
func restatesAny(old, value *node.Node) bool {
	if old.Kind() == node.List {
		return len(missingFrom(value, entryNames(old))) < len(entryNames(old))
	}
	_, restated := compareFields(nil, old, value)
	return restated > 0
}

// switchesType reports whether an add gives a map another type, to which the old fields do not belong.
func switchesType(add Add) bool {
	old, given := add.Old.Get("type"), add.Value.Get("type")
	return old != nil && given != nil && !node.Equal(old, given) && !infer.HoldsLabels(add.Path[len(add.Path)-1].Text)
}

// entryNames returns the keys of a map, or what a list's entries have as their name, key or source.
func entryNames(n *node.Node) []string {
	names := n.Keys()
	for _, item := range n.Items() {
		names = append(names, cmp.Or(item.Get("name").Text(), item.Get("key").Text(), sourceOf(item).Name))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func missingFrom(n *node.Node, names []string) []string {
	has := collect.Set(entryNames(n), func(name string) string { return name })
	return collect.Filter(names, func(name string) bool { return !has[name] })
}
