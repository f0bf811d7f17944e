package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// asksForDifferences reports whether the user wants to know where kustomize differs.
func (o *Options) asksForDifferences(input Input) bool {
	// What a host hands over is in no kustomization, so nobody builds it with kustomize.
	hasCounterpart := len(input.Items) == 0 && !o.KustomizeFinishes
	return o.Portable || hasCounterpart && !slices.Contains(o.Ignore, report.KustomizeDiffers)
}

// reportDifferences says where kustomize would fail or print other bytes, for a build that has
// succeeded. Under the option Portable those remarks are errors.
func (b *build) reportDifferences(top *folder, input Input, resources []*resource.Resource) {
	b.remarkOnOutput(resources)
	own := &b.log.Differences
	remarks, follows := own.Certain(), b.log.Has(report.ReplacementFollowed)
	differs := len(remarks) > 0
	if own.Undecided() || b.Portable && follows {
		imitation := b.imitation()
		theirs := imitation.run(top, input)
		var values []*report.Result
		if imitation.log.Failed() {
			differs, values = true, own.Possible()
		} else {
			imitation.remarkOnOutput(theirs)
			// The failures that count are those that kustomize meets with its own values.
			remarks = imitation.log.Differences.Certain()
			changes := portable.Compare(resources, theirs)
			differs, values = changes.Any || len(remarks) > 0, own.Reaching(changes)
			if changes.Any && len(values) == 0 && !follows { // it got there by way of a copy
				values = own.Possible()
			}
		}
		remarks = slices.Concat(remarks, values)
	}
	b.log.ReportDifferences(portable.Sorted(remarks))
	if b.Portable && differs {
		b.log.RefuseDifferences()
	}
}

// remarkOnOutput reports what kustomize would make of a build's last steps.
func (b *build) remarkOnOutput(resources []*resource.Resource) {
	b.log.ReportAll(slices.Concat(b.outputRemarks...))
	if len(resources) > 0 && (b.ManagedByLabel || b.root.Asks(spec.ManagedByLabel)) {
		at := b.root.At
		for _, option := range b.root.BuildMetadata {
			if option.Value == spec.ManagedByLabel {
				at = option.At()
			}
		}
		b.log.Report(portable.Remarkf(at, "kustomize names itself in the label app.kubernetes.io/managed-by").Suggestf("set the label under labels instead"))
	}
}

// imitation returns a build of the same tree in which each step does what kustomize does.
func (b *build) imitation() *build {
	options := b.Options
	options.FollowRenames, options.Validate, options.Trace, options.KeepRevisions = new(false), nil, false, false
	imitation := newBuild(options)
	imitation.log.Imitating, imitation.inlined, imitation.pluginRecord.calls = true, b.inlined, b.pluginRecord.calls
	imitation.packageContext = b.packageContext
	return imitation
}
