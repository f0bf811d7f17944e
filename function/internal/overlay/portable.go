package overlay

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/portable"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// reportDifferences says where kustomize would fail or print other bytes, for a build that has
// succeeded. Under the option Portable those remarks are errors.
func (b *build) reportDifferences(top *folder, input Input, resources []*resource.Resource) {
	// What a host hands over is in no kustomization, so nobody builds it with kustomize.
	hasCounterpart := len(input.Items) == 0 && !b.KustomizeFinishes
	if !b.Portable && (!hasCounterpart || slices.Contains(b.Ignore, report.KustomizeDiffers)) {
		return
	}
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

// imitation returns a build of the same tree in which each step does what kustomize does.
func (b *build) imitation() *build {
	options := b.Options
	options.FollowRenames, options.Trace = new(false), false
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
