package source

import "github.com/laminate-fn/laminate/function/internal/report"

type (
	inflation    struct{}
	inflationKey struct{}
)

func (l *Loader) usedCharts() []CarriedChart { return nil }

// Inflate returns the documents that helm makes of a chart.
func (d *Dir) Inflate(chart Chart, _ HelmGlobals) (*File, error) {
	return nil, report.Errorf(report.NotEnabled, report.Place{}, "the chart %s needs helm, which is not enabled", chart.Name)
}
