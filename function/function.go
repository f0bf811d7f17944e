// Package function is laminate as a library. [Build] builds a folder of an [io/fs.FS]. [Processor]
// processes ResourceLists for programs built on kyaml's framework or on the kpt SDK, and is what the
// laminate binary runs as a function.
//
// The processor takes the binary's forms of functionConfig, and appends its results to the list. If
// one of them is an error, it leaves the items as they were.
package function

import (
	"context"
	"fmt"
	"io"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

// Processor is a [framework.ResourceListProcessor]. The zero Processor reads nothing from disk.
type Processor struct {
	// Root is a folder to read the files that the list does not carry from, as with --root.
	Root string
}

// Process renders the list. If a result is an error it returns the results, as a [framework.Results].
func (p Processor) Process(list *framework.ResourceList) error {
	reply := p.process(context.Background(), newList(list.Items, list.FunctionConfig))
	results := frameworkResults(reply)
	list.Results = append(list.Results, results...)
	if reply.Results.Failed() {
		return results
	}
	list.Items = itemsOf(reply)
	return nil
}

// Run is Process for a ResourceList on a stream, and is all that the binary does as a function.
// Unless the host is kpt, which shows results itself, it repeats them on stderr.
//
// Prefer it to [framework.Execute] for large packages: it writes the list item by item, which takes
// a quarter of the memory. It also keeps the results of earlier functions, and refuses input that
// is not one whole ResourceList, with an error and no output.
func (p Processor) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	list, err := host.Read(stdin)
	if err != nil {
		return err
	}
	reply := p.process(ctx, list)
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := reply.Write(stdout); err != nil {
		return fmt.Errorf("cannot write the ResourceList: %w", err)
	}
	if !reply.Shown {
		_ = reply.Results.WriteText(stderr, report.PaletteFor(stderr)) // the results are in the list too
	}
	if reply.Results.Failed() {
		return frameworkResults(reply)
	}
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
	items := make([]*yaml.RNode, len(list.Items))
	for i, object := range list.Items {
		items[i] = view(object)
	}
	reply := p.process(context.Background(), newList(items, config))
	list.Results = append(list.Results, reply.KRMResults()...)
	if reply.Results.Failed() {
		return false, nil
	}
	list.Items = fn.MoveToKubeObjects(itemsOf(reply))
	return true, nil
}

func (p Processor) process(ctx context.Context, list *host.List) *host.Reply {
	return host.Run(ctx, list, host.Options{Root: p.Root})
}

// view returns an object's own tree. A copy's aliases would still lead into the original.
func view(object *fn.KubeObject) *yaml.RNode {
	twin := *object
	return twin.MoveToResourceNode()
}

func newList(items []*yaml.RNode, config *yaml.RNode) *host.List {
	list := &host.List{Config: config.YNode()}
	for _, item := range items {
		if raw := item.YNode(); raw != nil {
			list.Items = append(list.Items, raw)
		}
	}
	return list
}

func itemsOf(reply *host.Reply) (items []*yaml.RNode) {
	for _, raw := range reply.Items() {
		items = append(items, yaml.NewRNode(raw))
	}
	return items
}

func frameworkResults(reply *host.Reply) (results framework.Results) {
	for _, result := range reply.KRMResults() {
		results = append(results, frameworkResult(result))
	}
	return results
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
		result.Field = &framework.Field{Path: r.Field.Path, CurrentValue: r.Field.CurrentValue, ProposedValue: r.Field.ProposedValue}
	}
	if r.File != nil {
		result.File = &framework.File{Path: r.File.Path, Index: r.File.Index}
	}
	return result
}
