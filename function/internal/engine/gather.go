package engine

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/replace"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// newLayer makes a layer with no resources yet. ref is the parent's entry for it.
func (b *build) newLayer(parent *layer, f *folder, ref spec.Text) *layer {
	b.shared.Work.Layers++
	l := &layer{build: b, folder: f, parent: parent, id: &resource.Layer{Path: f.dir.Path(), IncludedAt: ref.At(), First: b.shared.Work.Layers}}
	l.id.Component = f.spec != nil && f.spec.IsComponent()
	l.gathered = &gathered{Context: step.NewContext(&b.shared, &b.log, l.id), vars: &replace.Vars{}}
	if parent != nil {
		l.id.Parent, l.vars, l.includePath = parent.id, parent.vars, parent.includePath.into(ref.Value, f.dir)
	}
	return l
}

// open reports what is wrong with the layer's kustomization, and whether it can run all the same.
func (l *layer) open() bool {
	if !l.files().Check(l.id.IncludedAt, l.file, l.err) {
		l.Skipped.AddUnknown()
		return false
	}
	isFilled := l.fillValues()
	l.ReportAll(l.problems)
	l.ReportAll(l.fileProblems)
	if !isFilled {
		l.Skipped.AddUnknown()
		return false
	}
	for _, part := range l.spec.Unreadable {
		l.markSkipped(part)
	}
	l.chooseSchema()
	return true
}

// markSkipped notes a part of the spec that could not be read, which may be paths or a generator.
func (l *layer) markSkipped(part *node.Node) {
	l.Skipped.AddKeys(step.WordsIn(part)...)
	for _, entry := range append(part.Items(), part) {
		switch {
		case entry.Kind() == node.String && strings.ContainsAny(entry.Text(), "./"):
			l.Skipped.AddUnknown()
		case entry.Get("literals") != nil || entry.Get("files") != nil || entry.Get("envs") != nil:
			l.Skipped.AddNames(entry.Get("name").Text())
		}
	}
}

// gather adds the resources of files and of inner layers.
func (l *layer) gather(entries []entry) {
	for _, e := range entries {
		switch {
		case l.interrupted():
			return
		case e.folder != nil:
			l.include(e)
		case l.files().Check(e.ref.At(), e.file, e.err):
			l.begin("resources", e.ref.At())
			l.Build.Step.Effect = resource.ReadsResources
			for _, doc := range l.Objects(l.scope.SettersOf(e.file.Documents)) {
				l.Set.Add(l.markRead(doc, e.ref), e.ref.At())
			}
		case e.file != nil && !l.OverLimit:
			l.Skipped.AddNames(step.Words(string(e.file.Source.Text))...)
		default:
			l.Skipped.AddUnknown()
		}
	}
	if !l.InPlace || len(entries) > 0 { // two subpackages may each have generated an item that only its hash sets apart
		l.DropDuplicates()
	}
}

// include runs a base, and takes over what it gathered.
func (l *layer) include(e entry) {
	inner := l.newLayer(l, e.folder, e.ref)
	if inner.mayRun(false) && inner.open() {
		inner.run()
	}
	l.Absorb(inner.Context)
	l.mergeFields(inner.fields, e.ref.At())
}

// applyComponents runs each component on what this layer has gathered.
func (l *layer) applyComponents() {
	for _, e := range l.components {
		if l.interrupted() {
			return
		}
		if !l.files().Check(e.ref.At(), nil, e.err) {
			l.Skipped.AddUnknown()
			continue
		}
		component := l.newLayer(l, e.folder, e.ref)
		component.gathered = l.gathered
		l.Set.Layer = component.id
		if component.mayRun(true) && component.open() {
			component.run()
		}
		l.Set.Layer = l.id
		// Quirk: kustomize merges a component's field specs into an empty table, which can drop some.
		fields := l.fields
		l.fields = nil
		l.mergeFields(fields, e.ref.At())
	}
}

// mayRun checks that an inner layer is of the kind that its entry needs, and is not its own ancestor.
func (l *layer) mayRun(asComponent bool) bool {
	problem := l.cycle()
	switch at := l.id.IncludedAt; {
	case problem != nil || l.spec == nil:
	case asComponent && !l.spec.IsComponent():
		problem = report.Errorf(report.SpecInvalid, at, "%s is not a Component", l.id.Path).
			Suggestf("list it under resources, or give it kind: Component")
	case !asComponent && l.spec.IsComponent():
		problem = report.Errorf(report.SpecInvalid, at, "%s is a Component", l.id.Path).Suggestf("list it under components")
	}
	if problem != nil {
		l.Report(problem)
		l.Skipped.AddUnknown()
	}
	return problem == nil
}

// cycle reports a layer that includes itself. As in kustomize, to include a folder above one's
// own counts too.
func (l *layer) cycle() *report.Result {
	var chain []*layer
	for outer := l.parent; outer != nil; outer = outer.parent {
		chain = append(chain, outer)
		// An inline spec is not the folder's kustomization, so it may well include that.
		if outer.file == nil || !l.dir.Contains(outer.dir) {
			continue
		}
		if l.dir != outer.dir {
			return report.Errorf(report.LayerCycle, l.id.IncludedAt, "%s cannot include %s, which is a folder above %s", l.parent.id.Path, l.id.Path, outer.id.Path).
				Suggestf("move the base into a folder of its own, beside its overlays")
		}
		result := report.Errorf(report.LayerCycle, l.id.IncludedAt, "%s includes itself", l.id.Path)
		for _, link := range slices.Backward(chain[:len(chain)-1]) {
			result.Notef(link.id.IncludedAt, "%s includes %s", link.parent.id.Path, link.id.Path)
		}
		return result
	}
	return nil
}
