package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkInitOrder reports an init container that runs earlier than it did only because a patch names
// it: a merge puts the patch's entries first.
func (w mergeWalk) checkInitOrder(path fieldpath.Path, site mergeSite) {
	given := entriesBy(site.patch, "name")
	var kept, passed []string // of the resource's containers, those that the patch names and those that it does not
	var moved *node.Node
	for _, name := range namesIn(site.old) {
		switch entry := given[name]; {
		case entry == nil && moved == nil:
			passed = append(passed, name)
		case entry != nil && !hasDirective(entry):
			if kept = append(kept, name); moved == nil && len(passed) > 0 {
				moved = entry.Get("name")
			}
		}
	}
	if moved == nil {
		return
	}
	old := entriesBy(site.old, "name")
	asPatched := slices.DeleteFunc(namesIn(site.patch), func(name string) bool { return old[name] == nil || hasDirective(given[name]) })
	if !slices.Equal(kept, asPatched) {
		return // the patch gives an order of its own
	}
	path = slices.Clone(path)
	result := report.Warnf(report.PatchSideEffect, moved.Origin(), "this moves the init container %s of %s before %s", moved.Text(), w.Resource, listed(passed)).
		About(w.Resource.Ref(), path.Unescaped()).Notef(site.old.Origin(), "a merge puts the entries of the patch before the others of this list").
		Suggestf("to keep the order, list each earlier one above it, as in - name: %s", passed[0])
	w.hold(w.Resource, result, func(root *node.Node) bool {
		names := namesIn(path.Get(root))
		i := slices.Index(names, moved.Text())
		return i >= 0 && i < slices.Index(names, passed[0])
	})
}
