package flux

import (
	"cmp"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// References implements gitops.Controller.
func (Controller) References(doc *node.Node) []gitops.Reference {
	id, spec := resource.IDOf(doc), doc.Get("spec")
	var sources, values []*node.Node
	switch {
	case kustomizationKind.Has(id):
		sources, values = []*node.Node{spec.Get("sourceRef")}, spec.Get("postBuild", "substituteFrom").Items()
	case helmReleaseKind.Has(id):
		sources = []*node.Node{cmp.Or(spec.Get("chartRef"), spec.Get("chart", "spec", "sourceRef"))}
		values = spec.Get("valuesFrom").Items()
	case helmChartKind.Has(id):
		sources = []*node.Node{spec.Get("sourceRef")}
	default:
		return nil
	}
	var refs []gitops.Reference
	for _, field := range sources {
		refs = append(refs, reference(id, sourceGroup, field))
	}
	for _, field := range values { // these are read only in the holder's namespace
		refs = append(refs, reference(id, "", field.Without("namespace")))
	}
	for _, field := range spec.Get("dependsOn").Items() {
		ref := reference(id, id.Group, field)
		ref.Kind.Name = id.Kind
		ref.Waits = field.Get("readyExpr").TextOrEmpty() == "" // an expression may pass while the other is not ready
		refs = append(refs, ref)
	}
	return refs
}

// reference reads a field that has a kind, a name, and a namespace if that is not its holder's.
func reference(holder resource.ID, group string, field *node.Node) gitops.Reference {
	return gitops.Reference{
		Kind:      gitops.Kind{Group: group, Name: field.Get("kind").Text()},
		Namespace: cmp.Or(field.Get("namespace").TextOrEmpty(), holder.Namespace),
		Name:      field.Get("name").Text(),
		At:        field.Get("name").Origin(),
		Optional:  node.AsYAML11(field).Get("optional").Bool(),
	}
}

// Installed implements gitops.Controller. flux bootstrap and the Flux operator both make these.
func (Controller) Installed() []gitops.Reference {
	return []gitops.Reference{
		{Kind: gitRepositoryKind, Namespace: gitops.BootstrapSource, Name: gitops.BootstrapSource},
		{Kind: kustomizationKind, Namespace: gitops.BootstrapSource, Name: gitops.BootstrapSource},
	}
}

// Destination implements gitops.Controller.
func (Controller) Destination(doc *node.Node) string {
	config := doc.Get("spec", "kubeConfig")
	if config.IsEmpty() {
		return ""
	}
	return resource.IDOf(doc).Namespace + "/" + string(node.AppendJSON(nil, config))
}

// Enforces implements gitops.Controller.
func (Controller) Enforces(doc *node.Node) bool {
	if doc.Get("metadata", "labels", helmGroup+"/name") != nil && (isHook(doc) || isFromCRDsFolder(doc)) {
		return false
	}
	return !isMarked(doc, "ssa", "IfNotPresent") && !isIgnored(doc)
}
