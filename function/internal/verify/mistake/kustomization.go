package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// InKustomization runs the rules that need nothing but a kustomization: its document, and what was
// read from that.
func InKustomization(doc *node.Node, k *spec.Kustomization) []*report.Result {
	results := append(RepeatedKeys(doc), overruledHashes(k)...)
	results = append(results, ignoredChartKeys(doc, k)...)
	for _, entry := range doc.Get("labels").Items() {
		results = append(results, inFieldSpecs(entry.Get("fields"))...)
	}
	return results
}
