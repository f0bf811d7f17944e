package flux

import (
	"cmp"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// References implements gitops.Controller.
func (Controller) References(doc *node.Node) []gitops.Reference {
	id := resource.IDOf(doc)
	if !kustomizationKind.Has(id) {
		return nil
	}
	refs := []gitops.Reference{reference(id, sourceGroup, doc.Get("spec", "sourceRef"))}
	for _, from := range doc.Get("spec", "postBuild", "substituteFrom").Items() {
		refs = append(refs, reference(id, "", from))
	}
	return refs
}

// reference reads a field that has a kind, a name, and a namespace if that is not its holder's.
func reference(holder resource.ID, group string, field *node.Node) gitops.Reference {
	return gitops.Reference{
		Kind:      gitops.Kind{Group: group, Name: field.Get("kind").Text()},
		Namespace: cmp.Or(field.Get("namespace").Text(), holder.Namespace),
		Name:      field.Get("name").Text(),
		At:        field.Get("name").Origin(),
	}
}
