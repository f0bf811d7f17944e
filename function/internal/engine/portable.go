package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// toolFor settles a choice that the input leaves to the options.
func (o *Options) toolFor(input Input) Tool {
	switch tool := input.Controller.Tool; {
	case tool != KustomizeOrLaminate:
		return tool
	case o.Portable != nil && !*o.Portable:
		return Laminate
	}
	return Kustomize
}

// asksForDifferences reports whether it matters where kustomize differs.
func (b *build) asksForDifferences(input Input) bool {
	// What a host hands over is in no kustomization, so nobody builds it with kustomize.
	hasCounterpart := len(input.Items) == 0 && !b.KustomizeFinishes
	return b.needsKustomizesBytes() || hasCounterpart && !slices.Contains(b.Ignore, report.KustomizeDiffers)
}

func (b *build) needsKustomizesBytes() bool { return b.DemandsPortable() || b.tool == Kustomize }

// reportDifferences says where kustomize would fail or print other bytes, for a build that has
// succeeded. If it prints other bytes, it returns the build that has imitated it, and its resources.
func (b *build) reportDifferences(top *folder, input Input, ours []*resource.Resource) (*build, []*resource.Resource) {
	b.log.ReportAll(slices.Concat(b.outputInfos...))
	own, follows := &b.log.Differences, b.log.Has(report.ReplacementFollowed)
	if !own.Undecided() && (!follows || !b.needsKustomizesBytes()) {
		b.weighDifferences(own.Certain(), b.infosOnLabel(ours), false)
		return nil, nil
	}
	imitation := b.imitation()
	theirs := imitation.run(top, input)
	if imitation.log.Failed() {
		failures := slices.Concat(own.Certain(), own.Possible())
		if len(failures) == 0 { // a name that it does not follow is the cause
			cause := imitation.shared.Secrets.Redact(imitation.log.Results())[0]
			failures = append(failures, portable.Infof(cause.Place, "kustomize fails, as %s", cause.Message))
		}
		b.weighDifferences(failures, b.infosOnLabel(ours), true)
		return nil, nil
	}
	imitation.log.ReportAll(slices.Concat(imitation.outputInfos...))
	changes := portable.Compare(ours, theirs)
	values := own.Reaching(changes)
	if changes.Any && len(values) == 0 && !follows { // it got there by way of a copy
		values = own.Possible()
	}
	// The failures that count are those that kustomize meets with its own values.
	b.weighDifferences(imitation.log.Differences.Certain(), append(values, b.infosOnLabel(ours)...), changes.Any)
	if !changes.Any {
		return nil, nil
	}
	return imitation, theirs
}

// weighDifferences records where kustomize fails and where it prints other values. Both are errors
// under the option Portable. Where kustomize is what deploys, the other values are warnings.
func (b *build) weighDifferences(failures, values []*report.Result, changed bool) {
	if b.tool == Kustomize {
		for _, failure := range failures {
			failure.Severity = report.Error
		}
	}
	infos := slices.Concat(failures, values)
	b.log.ReportDifferences(portable.Sorted(infos))
	switch {
	case !changed && len(infos) == 0:
	case b.DemandsPortable():
		b.log.RaiseDifferences(report.Error)
	case b.tool == Kustomize:
		b.log.RaiseDifferences(report.Warning)
	}
}

// infosOnLabel tells of the one label whose value no imitation can give.
func (b *build) infosOnLabel(resources []*resource.Resource) []*report.Result {
	if len(resources) == 0 || !b.ManagedByLabel && !b.root.Asks(spec.ManagedByLabel) {
		return nil
	}
	at := b.root.At
	for _, option := range b.root.BuildMetadata {
		if option.Value == spec.ManagedByLabel {
			at = option.At()
		}
	}
	info := portable.Infof(at, "kustomize names itself in the label app.kubernetes.io/managed-by")
	return []*report.Result{info.Suggestf("set the label under labels instead")}
}

// imitation returns a build of the same tree in which each step does what kustomize does.
func (b *build) imitation() *build {
	options := b.Options
	options.FollowRenames = new(false)
	if b.tool != Kustomize { // it is only compared
		options.Validate, options.Trace, options.KeepRevisions = nil, false, false
	}
	imitation := newBuild(options)
	imitation.log.Imitating, imitation.inlined, imitation.pluginRecord.calls = true, b.inlined, b.pluginRecord.calls
	imitation.values.KeepSecretsOf(b.values, imitation.shared.Secrets.SeekAt)
	return imitation
}
