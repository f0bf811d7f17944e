// Package check builds every overlay of a repository, and reports each problem once.
package check

import (
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/fleet"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
)

// Report is what a check found.
type Report struct {
	Overlays []Overlay
	Results  report.Results
}

// Overlay is the outcome of one build.
type Overlay struct {
	Path      string `json:"path"`
	Failed    bool   `json:"failed"`
	Resources int    `json:"resources"`
}

// Run checks the overlays below paths of the loader's disk.
func Run(ctx context.Context, loader *source.Loader, paths []string, builder fleet.Builder, policy report.Policy) *Report {
	found := fleet.Find(loader, paths)
	checked := &Report{Overlays: make([]Overlay, len(found.Overlays))}
	builds, complete := make([]report.Build, len(found.Overlays)), make([]*source.Dir, len(found.Overlays))
	builder.Each(ctx, len(builds), func(i int) {
		dir := found.Overlays[i]
		output := builder.Build(dir)
		builds[i] = report.Build{Path: dir.Path(), Results: policy.Apply(output.Results)}
		checked.Overlays[i] = Overlay{Path: dir.Path(), Failed: builds[i].Results.Failed()}
		if !output.Results.Failed() {
			complete[i], checked.Overlays[i].Resources = dir, len(output.Resources)
		}
	})

	// A build that failed may not have come to all of its files.
	complete = slices.DeleteFunc(complete, func(dir *source.Dir) bool { return dir == nil })
	others := slices.Concat(found.Results, unusedFiles(loader, found.Folders, found.Reach(complete...)), spareComponents(found.Spare))
	for _, path := range paths {
		if why, barren := found.Barren[path]; barren { // a check of nothing would always pass
			others = append(others, why)
		}
	}

	checked.Results = append(report.Merge(builds), policy.Apply(others)...)
	slices.SortStableFunc(checked.Results, func(a, b report.Result) int { return int(b.Severity) - int(a.Severity) })
	return checked
}
