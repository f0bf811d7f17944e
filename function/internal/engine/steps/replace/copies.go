package replace

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The most that the replacements and vars of one build may copy. Each can double what the one
// before it made.
const (
	MaxCopiedNodes = 2_000_000
	MaxCopiedBytes = 64 << 20
)

// Copies is what a build remembers of its replacements: how much they copied, and where each
// copied name came from. A scalar that holds such a name has a link, whose id indexes origins.
type Copies struct {
	// FollowRenames switches the links on.
	FollowRenames bool

	spent      weight
	exceededAt report.Place
	origins    []origin
	holders    map[*resource.Resource]bool
	// untypedAt are the places that wrote a string which kustomize holds as bare text.
	untypedAt map[report.Place]bool
}

// origin is the name or the namespace of a resource, and the replacement that read it.
type origin struct {
	source      *resource.Resource
	isNamespace bool
	at          report.Place
}

// Resume gives the next link id to a copy that an earlier build made. source is nil if this build lacks it.
func (c *Copies) Resume(source *resource.Resource, isNamespace bool, at report.Place) {
	c.origins = append(c.origins, origin{source, isNamespace, at})
}

// MayHoldLinks has a resource searched for links when names are final.
func (c *Copies) MayHoldLinks(r *resource.Resource) {
	collect.Put(&c.holders, r, true)
}

// HasLinks reports whether any resource may hold a link.
func (c *Copies) HasLinks() bool { return len(c.holders) > 0 }

// SourceOf returns what a link was copied from.
func (c *Copies) SourceOf(id node.LinkID) (source *resource.Resource, isNamespace bool) {
	return c.origins[id].source, c.origins[id].isNamespace
}

// link returns a value that is being read from a resource, linked to it if it is its name or
// namespace. What a local-config resource holds is a constant, so that has no links at all.
func (c *Copies) link(value *node.Node, source *resource.Resource, path fieldpath.Path, at report.Place) *node.Node {
	isNamespace := path.Is("metadata", "namespace")
	switch {
	case !c.FollowRenames:
		return value
	case source.LocalConfig():
		return fieldContext{}.editScalars(value, func(scalar *node.Node, _ fieldContext) *node.Node { return scalar.WithLinks(nil) })
	case isNamespace || path.Is("metadata", "name"):
		id := node.LinkID(len(c.origins)) //nolint:gosec // a build has far fewer replacements
		c.origins = append(c.origins, origin{source, isNamespace, at})
		return value.WithLinks(whole(id, value.Text()).links)
	}
	return value
}

// keepFollowing returns a value that is being written at a field, less the links that do not belong there.
func (c *Copies) keepFollowing(value *node.Node, at fieldContext, fields *schema.Fields) *node.Node {
	if len(c.origins) == 0 {
		return value
	}
	return at.editScalars(value, func(scalar *node.Node, at fieldContext) *node.Node {
		if len(scalar.Links()) == 0 {
			return scalar
		}
		c.MayHoldLinks(at.r)
		return scalar.WithLinks(slices.DeleteFunc(slices.Clone(scalar.Links()), func(link node.Link) bool {
			o := c.origins[link.ID]
			return o.source != nil && !at.follows(o, fields)
		}))
	})
}

// weight is the size of a value as it will be printed.
type weight struct{ nodes, bytes, depth int }

func weigh(n *node.Node) weight {
	w := weight{nodes: 1, bytes: len(n.Text())}
	n.EditChildren(func(key, child *node.Node) *node.Node {
		if w.nodes <= MaxCopiedNodes {
			inner := weigh(child)
			w = weight{w.nodes + inner.nodes, w.bytes + inner.bytes + len(key.Text()), max(w.depth, inner.depth+1)}
		}
		return child
	})
	return w
}

// spend counts a value that is copied to a given depth against the limits.
func (c *Copies) spend(w weight, depth int, at report.Place) error {
	c.spent.nodes, c.spent.bytes = c.spent.nodes+w.nodes, c.spent.bytes+w.bytes
	switch {
	case c.spent.nodes > MaxCopiedNodes || c.spent.bytes > MaxCopiedBytes:
		c.exceededAt = cmp.Or(c.exceededAt, at) // so that all later refusals fold into the first
		return report.Errorf(report.LimitExceeded, c.exceededAt, "replacements and vars copy more than %d values or %d MiB", MaxCopiedNodes, MaxCopiedBytes>>20)
	case depth+w.depth > node.MaxDepth:
		return report.Errorf(report.LimitExceeded, at, "this replacement nests values more than %d deep", node.MaxDepth)
	}
	return nil
}
