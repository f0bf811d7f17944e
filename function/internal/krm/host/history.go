package host

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// withUnambiguousHistory annotates finished resources with their former names, so that kustomize's
// outer layers can patch and refer to them by those. It leaves out a name that several resources have
// had, or that is still in use: kustomize would redirect references that laminate has already resolved.
func withUnambiguousHistory(resources []*resource.Resource) []*node.Node {
	type name struct{ kind, name string }
	holders := map[name]*resource.Resource{} // nil for an ambiguous name
	for _, res := range resources {
		for _, former := range res.Former() {
			key := name{former.Kind, former.Name}
			if holder, known := holders[key]; known && holder != res {
				holders[key] = nil
			} else {
				holders[key] = res
			}
		}
		holders[name{res.ID().Kind, res.ID().Name}] = nil
	}
	docs := make([]*node.Node, len(resources))
	for i, res := range resources {
		for _, former := range slices.Clone(res.Former()) {
			if holders[name{former.Kind, former.Name}] == nil {
				res.Forget(former.Name)
			}
		}
		res.NeedsHash = false
		docs[i] = res.WithHistory()
	}
	return docs
}
