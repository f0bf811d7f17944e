package host

import (
	"context"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// edit applies the spec to the items where they are. It then applies it to its own output, as the
// next render would, and refuses a step that would change the package again.
func (r *run) edit(ctx context.Context) content {
	if r.overlay.Kustomization == nil && r.overlay.Validates() && !r.overlay.ManagedByLabel {
		r.validate(ctx)
		return content{styled: mapSlice(r.items, r.asSent)}
	}
	first := r.editOnce(ctx, false)
	if first == nil {
		return content{}
	}
	if len(first.changes) > 0 {
		next := &run{request: newRequest(&List{Items: first.items, Config: r.config.raw}), options: r.options, overlay: r.overlay}
		next.config, next.filtered = r.config, false
		next.files = next.openFiles()
		r.checkRepeats(next, next.editOnce(ctx, true))
		r.warnOfSkippedOutput(first.changedResources())
	}
	return content{styled: first.items}
}

// edition is the outcome of applying the spec once.
type edition struct {
	items   []*yaml.Node
	changes []change
}

// change is an item that was edited, made or deleted. The side that it lacks is nil.
type change struct {
	before *node.Node
	after  inplace.Edited
}

func (e *edition) changedResources() (resources []*resource.Resource) {
	for _, c := range e.changes {
		if c.after.Resource != nil {
			resources = append(resources, c.after.Resource)
		}
	}
	return resources
}

// editOnce returns nil after an error.
func (r *run) editOnce(ctx context.Context, trace bool) *edition {
	loader := r.newLoader(ctx)
	defer loader.Close()
	step, targets, err := r.editStep(loader)
	var items []inplace.Item
	if err == nil {
		items, err = r.editInputs(targets)
	}
	if err != nil {
		r.fail(err, r.config.place())
		return nil
	}
	step.Options.Trace = trace
	outcome := step.Apply(items)
	if r.built = outcome.Results; r.built.Failed() {
		return nil
	}
	r.checkStepName(step, outcome)

	e, edited := &edition{}, map[*item]inplace.Edited{}
	for i, it := range targets {
		edited[it] = outcome.Items[i]
	}
	regenerated := map[*item]bool{}
	for _, g := range outcome.Generated {
		if g.Previous >= 0 {
			regenerated[targets[g.Previous]] = true
		}
	}
	taken := map[string]*item{}
	for _, it := range r.items {
		switch after, isTarget := edited[it]; {
		case regenerated[it]:
			continue
		case !isTarget:
			e.items = append(e.items, r.asSent(it))
		case after.Doc == nil:
			before, _ := it.document()
			e.changes = append(e.changes, change{before: before})
			continue
		default:
			r.addEdited(e, it, after)
		}
		taken[strings.ToLower(it.path)] = it
	}
	r.addGenerated(e, outcome.Generated, targets, taken)
	return e
}

func (r *run) editInputs(targets []*item) ([]inplace.Item, error) {
	items, packages := make([]inplace.Item, len(targets)), r.packageFolders()
	for i, it := range targets {
		doc, err := it.document()
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(it.kind(), "List") && doc.Get("items") != nil {
			return nil, report.Errorf(report.ResourceInvalid, it.place(), "mode edit cannot change the resources inside a %s", it.kind()).
				Suggestf("give each of them a document of its own")
		}
		items[i] = inplace.Item{Doc: doc, Package: it.packageIn(packages)}
	}
	return items, nil
}

// addEdited returns an item with only the step's changes made to its text.
func (r *run) addEdited(e *edition, it *item, after inplace.Edited) {
	before, _ := it.document()
	after.Doc = withUpstreamIdentifier(after.Doc, before)
	raw, changed := r.writeBack(it, after.Doc, nil)
	e.items = append(e.items, raw)
	if saved, _ := newItem(raw, it.path, it.index).document(); changed && !node.Equal(saved, before) {
		after.Doc = saved
		e.changes = append(e.changes, change{before, after})
	}
}

// withUpstreamIdentifier gives a document the identifier by which `kpt pkg update` finds its
// earlier version, whatever a patch has done to the annotations.
func withUpstreamIdentifier(doc, earlier *node.Node) *node.Node {
	if identifier := resource.Annotation(earlier, UpstreamIdentifier); identifier != nil {
		return doc.Put(identifier, "metadata", "annotations", UpstreamIdentifier)
	}
	return resource.Unannotate(doc, UpstreamIdentifier)
}
