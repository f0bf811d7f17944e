package inventory

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

// wait is one step of a chain of dependencies.
type wait struct {
	from *entry
	ref  gitops.Reference
}

// cycles reports the objects that wait for each other, and so never become ready.
func (v *Inventory) cycles() (results []*report.Result) {
	visited := map[*entry]bool{}
	var visit func(e *entry, chain []wait)
	visit = func(e *entry, chain []wait) {
		if start := slices.IndexFunc(chain, func(w wait) bool { return w.from == e }); start >= 0 {
			results = append(results, cycleOf(chain[start:]))
		}
		if visited[e] {
			return
		}
		visited[e] = true
		for _, ref := range e.references {
			if next := v.find(e.part.Cluster(), ref); ref.Waits && next != nil && next.Namespace == ref.Namespace {
				visit(next, append(chain, wait{e, ref}))
			}
		}
	}
	for _, e := range v.referrers() {
		visit(e, nil)
	}
	return results
}

// cycleOf starts at the first name, so that a cycle reads the same wherever the search entered it.
func cycleOf(chain []wait) *report.Result {
	first := 0
	for i, w := range chain {
		if w.from.QualifiedName() < chain[first].from.QualifiedName() {
			first = i
		}
	}
	chain = slices.Concat(chain[first:], chain[:first])
	result := report.Warnf(report.DependencyCycle, chain[0].ref.At, "%s waits for itself", chain[0].from.ID)
	for _, w := range chain[1:] {
		result.Notef(w.ref.At, "%s waits for %s", w.from.Name, w.ref.Name)
	}
	return result.About(chain[0].from.Ref(), "").Suggestf("remove a dependsOn entry of the cycle")
}
