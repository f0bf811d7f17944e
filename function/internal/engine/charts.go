package engine

import (
	"cmp"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
)

// generateCharts runs helm for the layer's charts in parallel, and adds their resources in order.
func (l *layer) generateCharts() {
	charts := make([]spec.Chart, len(l.spec.HelmCharts))
	// The first entry for a folder may pull the chart that later ones use, so those must wait for it.
	var firstUses, laterUses []spec.Chart
	seen := map[string]bool{}
	for i, chart := range l.spec.HelmCharts {
		chart.Namespace = cmp.Or(chart.Namespace, l.chartNamespace())
		charts[i] = chart
		if folder := chart.Folder(l.spec.HelmGlobals); seen[folder] {
			laterUses = append(laterUses, chart)
		} else {
			seen[folder], firstUses = true, append(firstUses, chart)
		}
	}
	for _, group := range [][]spec.Chart{firstUses, laterUses} {
		parallel.Each(len(group), 1, func(i int) bool {
			_, _ = l.runHelm(group[i].Chart, l.spec.HelmGlobals) // the outcome is cached for l.inflate
			return true
		})
	}
	for _, chart := range charts {
		l.absorb(builtin("HelmChartInflationGenerator", "helmCharts", chart.At), l.inflate(chart, l.spec.HelmGlobals))
	}
}

func (l *layer) runHelm(chart helmchart.Chart, globals helmchart.Globals) (*source.File, error) {
	if l.runsNoPrograms {
		return nil, report.Errorf(report.HelmFailed, report.Place{},
			"the chart %s needs helm, which Flux does not run for a Kustomization", chart.Name).
			Suggestf("deploy it with a HelmRelease")
	}
	return l.dir.Inflate(chart, globals)
}
