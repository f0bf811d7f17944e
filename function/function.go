// Package function is laminate as a library: a processor of ResourceLists for programs built on
// kyaml's framework, and one for programs built on the kpt SDK.
//
// Both do what the laminate binary does as a function, with the same forms of functionConfig.
// They append their results to the list. If one is an error, they leave the items as they were.
package function

import (
	"context"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/host"
)

// Processor is a [framework.ResourceListProcessor]. The zero Processor reads nothing from disk.
type Processor struct {
	// Root is a folder to read the files that the list does not carry from, as with --root.
	Root string
}

// Process renders the list. If a result is an error it returns the results, as a [framework.Results].
func (p Processor) Process(list *framework.ResourceList) error {
	items, results := process(list.Items, list.FunctionConfig, p.Root)
	own := make(framework.Results, len(results))
	for i, result := range results {
		own[i] = frameworkResult(result)
	}
	list.Results = append(list.Results, own...)
	if results.ExitCode() != 0 {
		return own
	}
	list.Items = items
	return nil
}

// ForKpt returns the processor as a [fn.ResourceListProcessor], of the one type that [fn.AsMain] takes.
// It reports whether no result is an error, and its own error is always nil.
func (p Processor) ForKpt() fn.ResourceListProcessorFunc { return p.processForKpt }

func (p Processor) processForKpt(list *fn.ResourceList) (bool, error) {
	var config *yaml.RNode
	if list.FunctionConfig != nil {
		config = view(list.FunctionConfig)
	}
	input := make([]*yaml.RNode, len(list.Items))
	for i, object := range list.Items {
		input[i] = view(object)
	}
	items, results := process(input, config, p.Root)
	list.Results = append(list.Results, results...)
	if results.ExitCode() != 0 {
		return false, nil
	}
	list.Items = fn.MoveToKubeObjects(items)
	return true, nil
}

// view returns an object's own tree. A copy's aliases would still lead into the original.
func view(object *fn.KubeObject) *yaml.RNode {
	twin := *object
	return twin.MoveToResourceNode()
}

func process(input []*yaml.RNode, config *yaml.RNode, root string) ([]*yaml.RNode, fn.Results) {
	list := &host.List{Config: config.YNode()}
	for _, item := range input {
		if raw := item.YNode(); raw != nil {
			list.Items = append(list.Items, raw)
		}
	}
	reply := host.Run(context.Background(), list, host.Options{Root: root})
	var items []*yaml.RNode
	for _, raw := range reply.Items() {
		items = append(items, yaml.NewRNode(raw))
	}
	return items, reply.KRMResults()
}

func frameworkResult(r *fn.Result) *framework.Result {
	result := &framework.Result{Message: r.Message, Severity: framework.Severity(r.Severity), Tags: r.Tags}
	if ref := r.ResourceRef; ref != nil {
		result.ResourceRef = &yaml.ResourceIdentifier{
			TypeMeta: yaml.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
			NameMeta: yaml.NameMeta{Namespace: ref.Namespace, Name: ref.Name},
		}
	}
	if r.Field != nil {
		result.Field = &framework.Field{Path: r.Field.Path}
	}
	if r.File != nil {
		result.File = &framework.File{Path: r.File.Path, Index: r.File.Index}
	}
	return result
}
