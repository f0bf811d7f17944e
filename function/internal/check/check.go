// Package check builds every overlay of a repository, and reports each problem once.
package check

import (
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/fleet"
	"github.com/laminate-fn/laminate/function/internal/report"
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

// Run checks the overlays below some paths.
func Run(ctx context.Context, tree fleet.Tree, paths []string, builder fleet.Builder, policy report.Policy) *Report {
	found := fleet.Find(ctx, tree, paths, builder)
	checked := &Report{Overlays: make([]Overlay, len(found.Targets))}
	builds, complete := make([]report.Build, len(found.Targets)), make([]fleet.Target, len(found.Targets))
	builder.Each(ctx, len(builds), func(i int) {
		target := found.Targets[i]
		output := builder.Build(target)
		builds[i] = report.Build{Path: target.Name, Results: policy.Apply(output.Results)}
		checked.Overlays[i] = Overlay{Path: target.Name, Failed: builds[i].Results.Failed()}
		if !output.Results.Failed() {
			complete[i], checked.Overlays[i].Resources = target, len(output.Resources)
		}
	})

	// A build that failed may not have come to all of its files.
	complete = slices.DeleteFunc(complete, func(target fleet.Target) bool { return target.Dir == nil })
	others := slices.Concat(found.Results, unusedFiles(tree.Loader, found.Folders, found.Layers(complete...)), unusedComponents(found.UnusedComponents))
	for _, path := range paths {
		if why, empty := found.EmptyPaths[path]; empty { // a check of nothing would always pass
			others = append(others, why)
		}
	}

	checked.Results = append(report.Merge(builds), policy.Apply(others)...)
	slices.SortStableFunc(checked.Results, func(a, b report.Result) int { return int(b.Severity) - int(a.Severity) })
	return checked
}
