package fleet

import (
	"context"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/repo/inventory"
)

// IsChart reports whether the target renders a chart, and so runs helm.
func (t Target) IsChart() bool { return t.Render != nil }

// placeAtObject moves the results in a chart's output, which is no file to edit, to the object that
// installs it. Values that are not known may cure those.
func (t Target) placeAtObject(results report.Results) {
	for i := range results {
		r := &results[i]
		if r.Place.IsLocal() {
			continue
		}
		r.Place, r.Indirect, r.Proposals = t.Place, true, nil
		if t.LacksValues && r.Severity == report.Warning {
			r.Severity = report.Info
			r.Notef(report.Place{}, "some of its values are not known, and those may cure this")
		}
	}
}

// guardCharts makes each chart fail that takes values by a reference that is surely wrong.
// Only such a chart's build pays for the inventory that tells.
func (f *Fleet) guardCharts(ctx context.Context, builder Builder) {
	folders := collect.Filter(f.Targets, func(t Target) bool { return !t.IsChart() })
	deployed := sync.OnceValue(func() *inventory.Inventory {
		builder.Progress = nil
		return f.Inventory(builder.Parts(ctx, folders))
	})
	var searching sync.Mutex
	for i, target := range f.Targets {
		if len(target.Needs) == 0 {
			continue
		}
		f.Targets[i].Render = func(options engine.Options) *engine.Output {
			searching.Lock()
			failures := target.danglingNeeds(deployed())
			searching.Unlock()
			if len(failures) > 0 {
				return &engine.Output{Results: failures}
			}
			return target.Render(options)
		}
	}
}

func (t Target) danglingNeeds(deployed *inventory.Inventory) (failures report.Results) {
	for _, ref := range t.Needs {
		if result := deployed.Dangling(t.Cluster(), ref); result != nil {
			result.Severity = report.Error
			failures = append(failures, *result.About(t.Site.Object.ID.Ref(), ""))
		}
	}
	return failures
}

// ReleaseSkipped reports whether a chart's output is missing through no fault of its object's.
func ReleaseSkipped(output *engine.Output) bool {
	return slices.ContainsFunc(output.Results, func(r report.Result) bool { return r.Code == report.ReleaseSkipped })
}
