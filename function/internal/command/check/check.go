// Package check builds every overlay of a repository, and reports each problem once.
package check

import (
	"context"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/inventory"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Report is what a check found.
type Report struct {
	Overlays []Overlay
	Results  report.Results
	// Unvalidated is nil if every resource had a schema.
	Unvalidated *Unvalidated
	LeftAlone   []LeftAlone
	// Since is set if only new problems are reported.
	Since *Baseline
}

// Overlay is the outcome of one build.
type Overlay struct {
	Path string `json:"path"`
	// App names the Flux or Argo CD object that builds the path, if one does.
	App       string `json:"app,omitempty"`
	Failed    bool   `json:"failed"`
	Resources int    `json:"resources"`
}

// Run checks the overlays below some paths.
func Run(ctx context.Context, version fleet.Version, paths []string) *Report {
	found := fleet.Find(ctx, version, paths)
	all := inspect(ctx, version, found, found.Targets, nil)
	all.addAcross(found.Inventory(all.parts()), version.Policy)
	return all.report(found)
}

// findings are the results of some targets, with the policy applied, before they are merged.
type findings struct {
	builds []build
	// others come from no build.
	others report.Results
	// setUp says why validation lacks schemas. It is reported even if an earlier version had the same.
	setUp       report.Results
	unvalidated *Unvalidated
	// undefined are the kinds whose CRD none of the builds has.
	undefined []schema.GVK
	// definitions are the specs of the CRDs that are built, by the name of their target.
	definitions map[string][]*node.Node
	// deployed is set if problems across builds were looked for.
	deployed *inventory.Inventory
}

type build struct {
	report.Build
	target    fleet.Target
	resources int
	part      *inventory.Part
	// errors are the build's own, without the warnings that --strict makes errors.
	errors report.Results
	// subjects is set only if the build is to be compared with another version.
	subjects subjects
}

// inspect builds the targets. If identify is set, it keeps what that makes of each one's resources.
func inspect(ctx context.Context, version fleet.Version, found *fleet.Fleet, targets []fleet.Target, identify func([]*resource.Resource) subjects) findings {
	builds := make([]build, len(targets))
	validation := startValidation(&version, targets)
	admission := newAdmission(validation)
	version.Builder.Each(ctx, len(targets), func(i int) {
		output := version.Builder.Build(targets[i])
		found.SetIncludedAt(targets[i], output.Results)
		builds[i] = build{
			Build:  report.Build{Path: targets[i].Name, Results: version.Policy.Apply(output.Results)},
			target: targets[i], resources: len(output.Resources), errors: output.Results.Errors(),
			part: targets[i].Part(output),
		}
		if identify != nil {
			builds[i].subjects = identify(output.Resources)
		}
		if policy := targets[i].Apply; policy != nil {
			refusals := output.Secrets.Redact(policy.Refusals(output.Resources))
			found.SetIncludedAt(targets[i], refusals)
			builds[i].Results = append(builds[i].Results, refusals...)
		}
		validation.add(i, output.Resources)
		admission.add(i, output.Resources)
	})
	admission.finish(found, findings{builds: builds})
	unvalidated := validation.finish(func(i int, results report.Results) {
		found.SetIncludedAt(targets[i], results)
		if targets[i].Undeployed {
			fleet.ExcuseIncomplete(results)
		}
		// A refusal fails the check, but it can be silenced, since a cluster's settings may differ.
		builds[i].Results = append(builds[i].Results, version.Policy.ApplyFailing(report.ResourceRejected, results)...)
	})

	complete := completeLayers(found, builds)
	others := slices.Concat(found.Results, unlistedObjects(found),
		unusedFiles(found, complete, complete), unusedComponents(found.UnusedComponents))
	return findings{
		builds: builds, others: version.Policy.Apply(others), setUp: version.Policy.Apply(validation.problems),
		unvalidated: unvalidated, undefined: validation.undefinedKinds(), definitions: validation.definitions(),
	}
}

// completeLayers leaves out the layers of a build that failed, which may not have come to all of its files.
func completeLayers(found *fleet.Fleet, builds []build) map[string]bool {
	complete := collect.Filter(builds, func(b build) bool { return len(b.errors) == 0 })
	return found.Layers(collect.Map(complete, func(b build) fleet.Target { return b.target })...)
}

func (f findings) report(found *fleet.Fleet) *Report {
	checked := &Report{Overlays: make([]Overlay, len(f.builds)), Unvalidated: f.unvalidated}
	checked.LeftAlone = countLeftAlone(found)
	builds := make([]report.Build, len(f.builds))
	for i, b := range f.builds {
		builds[i], checked.Overlays[i] = b.Build, Overlay{Path: b.target.Path(), App: b.target.App(), Failed: b.Results.Failed(), Resources: b.resources}
	}
	checked.Results = slices.Concat(report.Merge(builds), f.setUp, f.others)
	for _, path := range slices.Sorted(maps.Keys(found.EmptyPaths)) { // a check of nothing would always pass
		checked.Results = append(checked.Results, found.EmptyPaths[path])
	}
	slices.SortStableFunc(checked.Results, func(a, b report.Result) int { return int(b.Severity) - int(a.Severity) })
	return checked
}
