package resource

import (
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
	for _, p := range r.pending {
		if holds(r.root, p.value) {
			results = append(results, p.result)
		}
	}
	return results
}

func holds(n, value *node.Node) bool {
	found := n == value
	n.EditChildren(func(_, child *node.Node) *node.Node {
		found = found || holds(child, value)
		return child
	})
	return found
}
