package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// KptPackage is what a build knows of the kpt package that its output is for. Such a build departs
// from kustomize where `kpt live apply` would refuse the output, or where it would bind the wrong account.
type KptPackage struct {
	// CRDs are the package's definitions, which the build itself may lack.
	CRDs []*node.Node
}

// unsetClusterNamespaces takes back the namespace that a step gave to a resource whose CRD says that it has none.
func (l *layer) unsetClusterNamespaces() {
	definitions := slices.Clip(l.Kpt.CRDs)
	for _, r := range l.Set.All() {
		if r.ID().Kind == "CustomResourceDefinition" {
			definitions = append(definitions, r.Root())
		}
	}
	clusterScoped := map[schema.GVK]bool{}
	for _, definition := range definitions {
		spec := definition.Get("spec")
		kind := schema.GVK{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text()}
		clusterScoped[kind] = spec.Get("scope").Text() == "Cluster"
	}
	for _, r := range l.Set.All() {
		id, metadata := r.ID(), r.Root().Get("metadata")
		if clusterScoped[schema.GVK{Group: id.Group, Kind: id.Kind}] && id.Namespace != "" &&
			(metadata.Get("namespace").Origin() != r.AsRead.Get("metadata", "namespace").Origin() ||
				r.Original().Namespace != r.Key().Namespace) { // as an earlier edit step has given it
			l.Set.Update(r, r.Root().With("metadata", metadata.Without("namespace")))
		}
	}
}
