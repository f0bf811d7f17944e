package inplace

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Misses reports whether the step has edited a saved item that is now sent neither to it, nor to an
// earlier step that would undo those edits.
func (s *Step) Misses(saved Item) bool {
	it := &item{Item: saved}
	sees := func(stage Stage) bool {
		return stage.Input.Spec != nil && (stage.Selects == nil || stage.Selects(saved.Doc))
	}
	for folder, stages := range s.Pipelines {
		if folder == "" {
			stages = stages[:s.position()+1]
		}
		if (folder == "" || folder == saved.Package) && slices.ContainsFunc(stages, sees) {
			return false
		}
	}
	it.readRecords()
	own := it.entryOf(&s.Stage)
	return own != nil && own.Deleted == nil && own.Generated == "" && it.problem == nil
}

func (it *item) entryOf(stage *Stage) *entry {
	for i, e := range it.record.Steps {
		if levels, id := splitStep(e.Step); levels == it.depth() && stage.is(id) && !e.Eval {
			return &it.record.Steps[i]
		}
	}
	return nil
}

// checkUnsent warns if the step would now do something else to an item that it cannot change.
func (r *run) checkUnsent(it *item, after *node.Node) {
	saved, fresh := &item{Item: it.Item}, &item{Item: Item{Doc: after, Package: it.Package}}
	saved.readRecords()
	fresh.readRecords()
	if saved.record.isOld || slices.Equal(encodeJSON(saved.entryOf(&r.Stage)), encodeJSON(fresh.entryOf(&r.Stage))) {
		return
	}
	id := resource.IDOf(it.doc)
	it.problem = report.Warnf(report.OutputHidden, it.Doc.Origin(),
		"%s keeps this step's earlier edits, because the step's selectors do not match it as it was rendered", id).
		About(id.Ref(), "").Suggestf("put a step with `mode: edit` and no selectors first, which undoes those edits")
}
