package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// RepeatedKeys checks a document that kustomize reads without minding a key that is given twice.
func RepeatedKeys(doc *node.Node) (results []*report.Result) {
	for n := range doc.All() {
		if result := repeatedKey(n); result != nil {
			results = append(results, result)
		}
	}
	return results
}

func repeatedKey(n *node.Node) *report.Result {
	first := n.RepeatedKey()
	if first == nil || n.Key(first.Text()) == nil {
		return nil
	}
	result := report.Warnf(report.ValueMisread, n.Key(first.Text()).Origin(), "%s is given twice, and only the last counts", first.Text()).
		Notef(first.Origin(), "this one is ignored")
	if n.Get(first.Text()).IsScalar() {
		return result.Suggestf("remove one of the two; if they belong to two entries of a list, start each entry with a dash")
	}
	return result.Suggestf("join the two under one key")
}
