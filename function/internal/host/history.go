package host

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// withSafeHistory returns finished resources for kustomize to build on. Its outer layers may still
// patch them and refer to them by an earlier name, unless that name is or was another resource's, or
// is still their own: kustomize would then bind again, by its own rules, what is bound already.
func withSafeHistory(resources []*resource.Resource) []*node.Node {
	type name struct{ kind, name string }
	sole := map[name]*resource.Resource{} // nil for a name that is not safe
	for _, res := range resources {
		for _, former := range res.Former() {
			key := name{former.Kind, former.Name}
			if holder, known := sole[key]; known && holder != res {
				sole[key] = nil
			} else {
				sole[key] = res
			}
		}
		sole[name{res.ID().Kind, res.ID().Name}] = nil
	}
	docs := make([]*node.Node, len(resources))
	for i, res := range resources {
		for _, former := range slices.Clone(res.Former()) {
			if sole[name{former.Kind, former.Name}] == nil {
				res.Forget(former.Name)
			}
		}
		res.NeedsHash = false
		docs[i] = res.WithHistory()
	}
	return docs
}
