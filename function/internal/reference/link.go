package reference

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/parallel"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// link is a field, and the kind of resource that it names.
type link struct {
	schema.Field
	target schema.GVK
}

// presentLinks returns the links that each resource uses. A kind has many and a resource uses few,
// so they are picked out on all cores before they are resolved on one.
func presentLinks(resources []*resource.Resource, references []schema.References) [][]*link {
	ofKind := map[schema.GVK][]*link{}
	for _, r := range resources {
		kind := r.Original().GVK
		if _, known := ofKind[kind]; !known {
			ofKind[kind] = linksOf(kind, references)
		}
	}
	found := make([][]*link, len(resources))
	parallel.Each(len(resources), resource.Batch, func(i int) bool {
		reached := false
		probe := schema.Editor{Edit: func(value *node.Node) (*node.Node, error) {
			reached = true
			return value, nil
		}}
		for _, l := range ofKind[resources[i].Original().GVK] {
			reached = strings.HasSuffix(l.Path, "namespace") // an earlier link may yet add that field
			if root, err := l.Edit(resources[i].Root(), probe); reached || err != nil || root != resources[i].Root() {
				found[i] = append(found[i], l)
			}
		}
		return true
	})
	return found
}

func linksOf(kind schema.GVK, references []schema.References) (links []*link) {
	for _, to := range references {
		for _, field := range to.From.For(kind) {
			links = append(links, &link{field, to.Target})
		}
	}
	return links
}
