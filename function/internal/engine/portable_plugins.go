package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// pluginRecord is what a build remembers of its external plugins, to tell where kustomize differs.
type pluginRecord struct {
	// calls are in their order. An imitation starts with those of the first build.
	calls []pluginCall
	// returned holds the resources' trees as the last transformer left them.
	returned map[*node.Node]bool
}

type pluginCall struct {
	config        *node.Node
	input, output []*node.Node
}

// runPlugin runs an external plugin. An imitation takes the first build's reply to the same input,
// since a plugin may be slow, or answer differently each time.
func (l *layer) runPlugin(config *node.Node, input []*node.Node) ([]*node.Node, []*report.Result, error) {
	if l.runsNoPrograms {
		return nil, nil, report.Errorf(report.PluginFailed, report.Place{},
			"%s is a plugin, and Flux runs none", resource.IDOf(config)).
			Suggestf("commit its output, and list that under resources")
	}
	record := &l.pluginRecord
	if l.Imitating && len(record.calls) > 0 {
		earlier := record.calls[0]
		record.calls = record.calls[1:]
		if node.Equal(earlier.config, config) && slices.EqualFunc(earlier.input, input, node.Equal) {
			return earlier.output, nil, nil
		}
	}
	output, results, err := l.Functions.Run(config, input, l.dir)
	if !l.Imitating {
		record.calls = append(record.calls, pluginCall{config, input, output})
	}
	return output, results, err
}

func (p *pluginRecord) noteReturned(resources []*resource.Resource) {
	p.returned = collect.Set(resources, (*resource.Resource).Root)
}

// runValidator runs a validator. kustomize compares its parser's state before and after, so it
// fails if a resource is merely written anew, unless a plugin had just written it in the same way.
func (l *layer) runValidator(config *resource.Resource) {
	type state struct {
		root    *node.Node
		history int
	}
	resources, before, fromPlugin := l.Set.All(), map[*resource.Resource]state{}, l.pluginRecord.returned
	for _, r := range resources {
		before[r] = state{r.Root(), len(r.Former())}
	}
	l.begin("validators", config.At())
	l.runTransformer(config)
	isWrittenAnew := func(r *resource.Resource) bool {
		old := before[r]
		if !isBuiltin(config) {
			return !fromPlugin[old.root] || l.keepsProvenance() // which annotates each resource after each step
		}
		gotFirstLabel := old.root.Get("metadata", "labels") == nil && r.Root().Get("metadata", "labels") != nil
		return old.history != len(r.Former()) || old.root != r.Root() && !gotFirstLabel
	}
	if slices.ContainsFunc(resources, isWrittenAnew) {
		l.Report(portable.Infof(config.At(),
			"kustomize fails, as it takes the validator %s to change the resources", config).
			Suggestf("list it last under transformers"))
	}
}
