package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// fillValues works out the values in force, and gives the layer its own copy of the folder's spec
// with them filled in. It reports whether the layer can run.
func (l *layer) fillValues() (ok bool) {
	outer := l.values.Flags()
	if l.parent != nil {
		outer = l.parent.scope
	}
	if l.scope, ok = l.values.Enter(outer, l.spec, l.files().YAML); !ok || l.scope == nil {
		return ok
	}
	doc := l.scope.Kustomization(l.document)
	if l.InPlace && l.parent == nil { // the spec is an item, which the next render would find filled
		doc = l.scope.Setters(doc)
	} else if !l.spec.HasValues() {
		return true
	}
	written, filled := l.spec, *l.folder
	filled.parse(doc, spec.ParseFilled)
	filled.spec.Resources = written.Resources // their globs are expanded
	l.folder = &filled
	return l.scope.CheckPaths(l.dir, written, filled.spec) && !l.OverLimit
}

// fillOthers fills in the setters of the items that an InPlace build does not otherwise work on.
func (l *layer) fillOthers() {
	if l.scope == nil {
		return
	}
	set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, l.id)
	for _, doc := range l.past.Others {
		if filled := l.scope.Setters(doc); filled != doc {
			collect.Put(&l.filledOthers, doc.Origin().File, set.Add(filled, doc.Origin()))
		}
	}
}

// editedOthers returns those of the items that the build has changed.
func (l *layer) editedOthers() []*resource.Resource {
	edited := slices.Clone(l.configTargets.Written)
	for _, doc := range l.past.Others {
		file := doc.Origin().File
		isWritten := func(r *resource.Resource) bool { return r.Entry.File == file }
		if r := l.filledOthers[file]; r != nil && !slices.ContainsFunc(l.configTargets.Written, isWritten) {
			edited = append(edited, r)
		}
	}
	return edited
}

// withSettersFilled returns an object of the package context as fillOthers has left it.
func (b *build) withSettersFilled(doc *node.Node) *node.Node {
	if r := b.filledOthers[doc.Origin().File]; r != nil {
		return r.Root()
	}
	return doc
}
