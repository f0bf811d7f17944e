package mistake

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ignoredChartKeys reports the keys of helmChartInflationGenerator that are accepted and then dropped.
func ignoredChartKeys(doc *node.Node, k *spec.Kustomization) (results []*report.Result) {
	for _, chart := range doc.Get("helmChartInflationGenerator").Items() {
		for key, value := range chart.Fields() {
			if cure := cureForChartKey(key.Text(), value, k); cure != "" {
				result := report.Warnf(report.SpecInvalid, key.Origin(), "%s has no effect", key.Text())
				results = append(results, result.Suggestf("%s", cure))
			}
		}
	}
	return results
}

// cureForChartKey returns "" if the key works, or asks for what happens anyway.
func cureForChartKey(key string, value *node.Node, k *spec.Kustomization) string {
	switch text := value.TextOrEmpty(); {
	case strings.EqualFold(key, "releaseNamespace") && text != "" && text != k.Namespace.Value:
		return "move the chart to helmCharts, and give it namespace"
	case strings.EqualFold(key, "extraArgs") && len(value.Items()) > 0:
		return "move the chart to helmCharts, which has keys such as includeCRDs and valuesInline"
	case strings.EqualFold(key, "helmBin") && text != "" && text != "helm":
		return "remove it, and pass --helm-command"
	}
	return ""
}
