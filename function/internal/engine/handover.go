package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/reference"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file has what a build does differently when kustomize runs it as a plugin and goes on from its output.

// leaveMergeToKustomize turns an object that is to merge into or replace a resource of kustomize's
// layer into a new one, with the annotation that asks kustomize to do that.
func (l *layer) leaveMergeToKustomize(object generate.Object) generate.Object {
	if !l.KustomizeMerges || l.id.Owner().Parent != nil || object.Behavior != "merge" && object.Behavior != "replace" {
		return object
	}
	targets := l.Set.Find(resource.IDOf(object.Doc), l.nextNamespace())
	replacesOneLeft := object.Behavior == "replace" && slices.ContainsFunc(targets, isLeftToMerge)
	if len(targets) == 0 || replacesOneLeft {
		object.Doc = resource.Annotate(object.Doc, behaviorAnnotation, object.Behavior, object.At)
	}
	if len(targets) == 0 {
		object.Behavior = ""
	}
	return object
}

func isLeftToMerge(r *resource.Resource) bool {
	return resource.Annotation(r.Root(), behaviorAnnotation) != nil
}

// hashForCustomReferences adds the hash to each resource that is named in a field from this build's
// configurations or crds, or that inferReferences follows. kustomize does not know those fields, so it
// would leave them dangling. It still hashes the other resources, after its outer layers have
// changed them.
func (l *layer) hashForCustomReferences() {
	named, inferred := l.customReferences(), reference.AwaitedHashes(l.Set, l.fields)
	if len(named)+len(inferred) == 0 {
		return
	}
	needsHashLater := map[*resource.Resource]bool{}
	for _, r := range l.Set.All() {
		isNamed := inferred[r] || r.Had(func(key resource.ID) bool {
			return named[kindAndName{key.Kind, key.Name}] || named[kindAndName{"", key.Name}]
		})
		if r.NeedsHash && (!isNamed || isLeftToMerge(r)) {
			needsHashLater[r], r.NeedsHash = true, false
		}
	}
	l.copies.Hash(l.Context, l.fields, generate.Hash)
	for _, r := range l.Set.All() {
		r.NeedsHash = needsHashLater[r]
	}
}

type kindAndName struct{ kind, name string }

// customReferences returns what the resources name in reference fields that are not built in.
func (l *layer) customReferences() map[kindAndName]bool {
	named := map[kindAndName]bool{}
	if l.fields == schema.DefaultFields() {
		return named
	}
	for _, references := range l.fields.References {
		collect := schema.Editor{Edit: func(value *node.Node) (*node.Node, error) {
			for _, one := range append(value.Items(), value) {
				named[kindAndName{references.Target.Kind, one.Text()}] = true
				named[kindAndName{references.Target.Kind, one.Get("name").Text()}] = true
			}
			return value, nil
		}}
		for _, r := range l.Set.All() {
			for _, field := range references.From.For(r.Original().GVK) {
				if field.At.File != nil {
					_, _ = field.Edit(r.Root(), collect) // resolving the references reports a field of the wrong type
				}
			}
		}
	}
	return named
}
