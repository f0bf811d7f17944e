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
		if slices.Contains(kept, p.value) {
			results = append(results, p.result)
		}
	}
	return results
}
