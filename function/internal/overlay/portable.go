package overlay

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/parallel"
	"github.com/laminate-fn/laminate/function/internal/portable"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// reportDifferences says where kustomize would fail or print other bytes, for a build that has
// succeeded. Under the option Portable those remarks are errors.
func (b *build) reportDifferences(top *folder, input Input, resources []*resource.Resource) {
	// What a host hands over is in no kustomization, so nobody builds it with kustomize.
	hasCounterpart := len(input.Items) == 0 && !b.KustomizeFinishes
	if !b.Portable && (!hasCounterpart || slices.Contains(b.Ignore, report.KustomizeDiffers)) {
		return
	}
	b.inspectOutput(resources)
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
			imitation.inspectOutput(theirs)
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
		b.log.MakeErrors(report.KustomizeDiffers, report.ReplacementFollowed)
	}
}

// inspectOutput reports what kustomize would make of a build's last steps.
func (b *build) inspectOutput(resources []*resource.Resource) {
	parallel.Each(len(resources), resource.Batch, func(i int) bool {
		b.log.ReportAll(portable.FailuresInPrint(resources[i]))
		if r := resources[i]; r.HasHistory() && strings.Contains(r.Original().Name, ",") {
			b.log.Report(portable.Remarkf(r.At(), "kustomize crashes on %s, as it has had a name with a comma", r).About(r.Ref(), "").Suggestf("give it a name without one"))
		}
		return true
	})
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

// runValidator runs a validator. kustomize compares its parser's state before and after, so it
// fails if a resource is merely written anew.
func (l *layer) runValidator(config *resource.Resource) {
	type state struct {
		root    *node.Node
		history int
	}
	resources, before := l.Set.All(), map[*resource.Resource]state{}
	for _, r := range resources {
		before[r] = state{r.Root(), len(r.Former())}
	}
	l.begin("validators", config.At())
	l.runTransformer(config)
	if slices.ContainsFunc(resources, func(r *resource.Resource) bool {
		old := before[r]
		if !isBuiltin(config) { // it reads a plugin's reply as it read the last one
			return old.root.Origin().File == nil || !old.root.Origin().File.Printed
		}
		isFirstLabel := old.root.Get("metadata", "labels") == nil && r.Root().Get("metadata", "labels") != nil
		return old.history != len(r.Former()) || old.root != r.Root() && !isFirstLabel
	}) {
		l.Report(portable.Remarkf(config.At(), "kustomize fails, as it takes the validator %s to change the resources", config).Suggestf("list it last under transformers"))
	}
}

// imitation returns a build of the same tree in which each step does what kustomize does.
func (b *build) imitation() *build {
	options := b.Options
	options.FollowRenames, options.Validate, options.Trace, options.KeepRevisions = new(false), nil, false, false
	imitation := newBuild(options)
	imitation.log.Imitating, imitation.inlined, imitation.pluginCalls = true, b.inlined, b.pluginCalls
	imitation.packageContext = b.packageContext
	return imitation
}

// pluginCall is one run of an external plugin.
type pluginCall struct {
	config        *node.Node
	input, output []*node.Node
}

// runPlugin runs an external plugin. An imitation takes the first build's reply to the same input,
// since a plugin may be slow, or answer differently each time.
func (l *layer) runPlugin(config *node.Node, input []*node.Node) ([]*node.Node, []*report.Result, error) {
	if l.Imitating && len(l.pluginCalls) > 0 {
		earlier := l.pluginCalls[0]
		l.pluginCalls = l.pluginCalls[1:]
		if node.Equal(earlier.config, config) && slices.EqualFunc(earlier.input, input, node.Equal) {
			return earlier.output, nil, nil
		}
	}
	output, results, err := l.Functions.Run(config, input, l.dir)
	if !l.Imitating {
		l.pluginCalls = append(l.pluginCalls, pluginCall{config, input, output})
	}
	return output, results, err
}
