package resource

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// pending is a result that counts only if a value lasts until the output.
type pending struct {
	value  *node.Node
	result *report.Result
}

// ReportIfKept holds a result back, since a later step may yet overwrite the value.
func (r *Resource) ReportIfKept(value *node.Node, result *report.Result) {
	r.pending = append(r.pending, pending{value, result})
}

// PendingResults returns the results held back for the values that the resource still has.
func (r *Resource) PendingResults() (results []*report.Result) {
	if len(r.pending) == 0 {
		return nil
	}
	kept := slices.Collect(r.root.All())
	for _, p := range r.pending {
		if slices.ContainsFunc(kept, p.isAbout) {
			results = append(results, p.result)
		}
	}
	return results
}

// isAbout also knows the value once the set has marked it as secret, which makes a copy.
func (p pending) isAbout(n *node.Node) bool {
	return n == p.value || n.IsSecret() && n.Origin() == p.value.Origin() && node.Equal(n, p.value)
}
