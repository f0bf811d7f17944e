package host

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// edit applies the spec to the items where they are.
func (r *run) edit(ctx context.Context) content {
	if r.onlyValidates() {
		r.validate(ctx)
		return content{styled: collect.Map(r.items, r.asSent)}
	}
	r.filtered = r.filtered || r.top != "" && len(r.items) == 0 // a render would have sent the Kptfile
	loader := r.newLoader(ctx)
	defer loader.Close()
	step, err := r.editStep(loader)
	var targets []*item
	var inputs []inplace.Item
	if err == nil {
		targets, inputs, err = r.editInputs(r.editRoles(loader))
	}
	if err != nil {
		r.fail(err, r.config.place())
		return content{}
	}
	unsent, unsentInputs := r.unsentItems(step)
	all := slices.Concat(targets, unsent)
	describe := func(i int, doc *node.Node, at inplace.Location) { all[i].describeAs(doc, at) }
	outcome := step.Apply(append(inputs, unsentInputs...), describe)
	if r.built, r.secrets = outcome.Results, outcome.Secrets; r.built.Failed() {
		return content{}
	}
	r.checkOverruling(step, outcome)
	return content{styled: r.editedItems(targets, outcome)}
}

// editInputs returns the items that can be read, since any of them may have edits to undo.
func (r *run) editInputs(roles map[*item]inplace.Role) (targets []*item, inputs []inplace.Item, err error) {
	keys := map[string]string{}
	for _, folder := range r.packageFolders() {
		keys[folder] = r.recordKey(folder)
	}
	for _, it := range r.items {
		role := roles[it]
		input, err := it.editInput()
		if role == inplace.Other && (err != nil || input.Doc.Kind() != node.Map) {
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if role == inplace.Resource && strings.HasSuffix(it.kind(), "List") && input.Doc.Get("items") != nil {
			return nil, nil, report.Errorf(report.ResourceInvalid, it.place(),
				"mode edit cannot change the resources inside a %s", it.kind()).
				Suggestf("give each of them a document of its own")
		}
		input.Role, input.RecordKey = role, keys[it.pkg]
		input.Header = func() string { return r.unsentHeader(it) }
		targets, inputs = append(targets, it), append(inputs, input)
	}
	return targets, inputs, nil
}

func (it *item) editInput() (inplace.Item, error) {
	at := inplace.Location{File: strings.TrimPrefix(it.path, it.pkg+"/"), Index: it.index}
	if indent := it.annotation(fn.SeqIndentAnnotation); indent != "compact" {
		at.Indent = indent
	}
	doc, err := it.document()
	return inplace.Item{Doc: doc, Package: it.pkg, Location: at}, err
}

// recordKey returns the annotation for the records in a package, or "" if no Kptfile in sight has an upstream for it.
func (r *run) recordKey(folder string) string {
	if git := r.settings(path.Join(folder, kptfileName)).Get("upstream", "git"); git != nil {
		return inplace.AnnotationFor(git.Get("repo").Text(), git.Get("directory").Text())
	}
	if folder == "" {
		return ""
	}
	parent, _ := path.Split(folder)
	return r.recordKey(strings.TrimSuffix(parent, "/"))
}

// hasRecord reports whether an edit step has changed the item.
func (it *item) hasRecord() bool {
	doc, _ := it.document()
	return len(inplace.RecordKeys(doc)) > 0
}

// onlyValidates reports whether the step has no spec, and no edits to undo as one of the Kptfile's mutators.
func (r *run) onlyValidates() bool {
	return r.overlay.Kustomization == nil && r.overlay.Validates() && !r.overlay.ManagedByLabel &&
		(r.ownStep() == nil || !slices.ContainsFunc(r.items, (*item).hasRecord))
}

// describeAs makes results name an item as it is before the step, which is the same on each render.
func (it *item) describeAs(doc *node.Node, at inplace.Location) {
	if it.path != "" {
		it.file.Path, it.file.Item.Index = path.Join(it.pkg, at.File), at.Index
	}
	it.describe(doc)
}

// edition is a reply in edit mode, while it is put together.
type edition struct {
	items []*yaml.Node
	// taken holds the items by path in lower case.
	taken map[string]*item
}

func (e *edition) add(raw *yaml.Node, it *item, file string) {
	e.items, e.taken[strings.ToLower(file)] = append(e.items, raw), it
}

func (r *run) editedItems(targets []*item, outcome *inplace.Outcome) []*yaml.Node {
	written, edits := make([]*yaml.Node, len(targets)), make(map[*item]int, len(targets))
	parallel.Each(len(targets), itemBatch, func(i int) bool {
		it, after := targets[i], outcome.Items[i]
		if after.Doc != nil && !after.IsTombstone && !after.Returns() {
			if written[i] = r.writeBack(it, after); after.Index != it.index && !it.isTombstone() {
				written[i] = r.withIndex(written[i], after.Index)
			}
		}
		return true
	})
	var changed []*resource.Resource
	for i, it := range targets {
		if edits[it] = i; outcome.Items[i].Resource != nil {
			changed = append(changed, outcome.Items[i].Resource)
		}
	}
	r.warnOfSkippedOutput(changed)

	e := &edition{taken: map[string]*item{}}
	for _, it := range r.items {
		switch i, isTarget := edits[it]; {
		case !isTarget:
			e.add(r.asSent(it), it, it.path)
		case written[i] != nil:
			e.add(written[i], it, it.path)
		}
	}
	r.addReturned(e, targets, outcome.Items)
	r.addTombstones(e, targets, outcome.Items)
	r.addGenerated(e, outcome.Generated, targets)
	return e.items
}
