package inplace

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// keptEntry is a named entry that a step added to a list and someone has changed since, so that
// undoing leaves it. A JSON patch would add it once more on each render.
type keptEntry struct {
	Step string   `json:"step"`
	List []string `json:"list"`
	Name string   `json:"name"`
}

// keptEntries returns those among a step's changes to a value that is about to be undone.
func keptEntries(step string, n *node.Node, c *change, path []string) (kept []keptEntry) {
	if c == nil || n == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(c.in)) {
		inner := c.in[key]
		name, isNamed := strings.CutPrefix(key, namedEntry)
		switch {
		case inner.in != nil:
			kept = append(kept, keptEntries(step, valueAt(n, []string{key}), inner, append(path, key))...)
		case isNamed && inner.isAddition() && n.Kind() == node.List:
			if entry := valueAt(n, []string{key}); entry != nil && digest(entry) != inner.now {
				kept = append(kept, keptEntry{step, slices.Clone(path), name})
			}
		}
	}
	return kept
}

// checkKept refuses to add a kept entry again. It returns those that a later step has yet to check.
func (r *run) checkKept(it *item, after *node.Node) (pending []keptEntry) {
	for _, kept := range it.record.Kept {
		count := func(doc *node.Node) int { return len(entriesOf(valueAt(doc, kept.List)).byName[kept.Name]) }
		switch order := r.orderOf(entry{Step: kept.Step}, it); {
		case order == later || r.Eval:
			pending = append(pending, kept)
		case order == own && count(it.doc) == 1 && count(after) > 1:
			id := resource.IDOf(it.doc)
			it.problem = report.Errorf(report.OutputConflict, it.Doc.Origin(),
				"the entry %s that this step added to %s of %s has been changed since, so it would be added twice",
				kept.Name, kept.List[len(kept.List)-1], id).About(id.Ref(), "").
				Suggestf("add it with a merge patch, or delete it and make the change in the patch")
		}
	}
	return pending
}
