package replace

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Hash gives each resource that needs one its hash suffix. A hash covers the data, so the names
// copied into that follow first, which may take other resources' hashes.
func (c *Copies) Hash(layer *step.Context, fields *schema.Fields, hash func(*resource.Resource) string) {
	h := hashing{follower: follower{c, layer, fields}, hash: hash, needs: map[*resource.Resource][]*resource.Resource{}, state: map[*resource.Resource]*visit{}}
	for _, r := range layer.Set.All() {
		if r.NeedsHash && c.holders[r] {
			h.eachLinked(r, true, func(scalar *node.Node, _ fieldContext) *node.Node {
				for _, link := range scalar.Links() {
					if o := c.origins[link.ID]; !o.isNamespace && o.source != nil && o.source.NeedsHash &&
						!o.source.Removed() {
						h.needs[r] = append(h.needs[r], o.source)
					}
				}
				return scalar
			})
		}
	}
	for _, r := range layer.Set.All() {
		if r.NeedsHash && h.state[r] == nil {
			h.visit(r)
		}
	}
}

// hashing orders the hashes by Tarjan's algorithm. Resources that need each other's names form
// one component, whose data follows before any of them has a hash: so a value that would depend on
// its own hash follows everything but that.
type hashing struct {
	follower
	hash  func(*resource.Resource) string
	needs map[*resource.Resource][]*resource.Resource
	state map[*resource.Resource]*visit
	stack []*resource.Resource
}

type visit struct {
	lowest int // the least position on the stack that it leads back to
	hashed bool
}

func (h *hashing) visit(r *resource.Resource) {
	position := len(h.stack)
	v := &visit{lowest: position}
	h.state[r], h.stack = v, append(h.stack, r)
	for _, needed := range h.needs[r] {
		if h.state[needed] == nil {
			h.visit(needed)
		}
		if other := h.state[needed]; !other.hashed {
			v.lowest = min(v.lowest, other.lowest)
		}
	}
	if v.lowest < position {
		return
	}
	for _, member := range h.stack[position:] {
		h.follow(member, true)
	}
	for _, member := range h.stack[position:] {
		hash := h.hash(member)
		if hashesOtherwise(h.layer, member) {
			hash = "other"
		}
		h.layer.Set.AddHash(member, hash)
		h.state[member].hashed = true
	}
	h.stack = h.stack[:position]
}

// Follow brings each copied name and namespace up to date with its source.
func (c *Copies) Follow(layer *step.Context, fields *schema.Fields) {
	for _, r := range layer.Set.All() {
		follower{c, layer, fields}.follow(r, false)
	}
}

type follower struct {
	*Copies
	layer  *step.Context
	fields *schema.Fields
}

// follow brings a resource's links up to date, and ends them.
func (f follower) follow(r *resource.Resource, dataOnly bool) {
	if !f.holders[r] || r.LocalConfig() {
		return
	}
	f.layer.Set.Update(r, f.eachLinked(r, dataOnly, func(scalar *node.Node, at fieldContext) *node.Node {
		return retext(scalar, linkedOf(scalar).rewrite(func(id node.LinkID, text string) linked {
			return linked{text: f.final(f.origins[id], text, scalar, at)}
		}))
	}))
}

func (f follower) eachLinked(r *resource.Resource, dataOnly bool, edit func(*node.Node, fieldContext) *node.Node) *node.Node {
	return rootContext(r, f.layer.Build.Schema).editScalars(r.Root(), func(scalar *node.Node, at fieldContext) *node.Node {
		if len(scalar.Links()) == 0 || dataOnly && at.keys[0].Text == "metadata" {
			return scalar
		}
		return edit(scalar, at)
	})
}

// final returns what a linked text ends as, and says so if that is a change.
func (f follower) final(o origin, text string, scalar *node.Node, at fieldContext) string {
	if o.source == nil {
		return text
	}
	what, final := "name", o.source.ID().Name
	if o.isNamespace {
		what, final = "namespace", cmp.Or(o.source.ID().Namespace, text)
	}
	if final == text && !f.layer.Build.Trace || o.source.Removed() || o.source.LocalConfig() || !at.follows(o, f.fields) {
		return text
	}
	field := at.r.Root().PathOf(scalar)
	if tie := (resource.Reference{Field: field, To: o.source}); f.layer.Build.Trace && !o.isNamespace && !slices.Contains(at.r.References, tie) {
		at.r.References = append(at.r.References, tie)
	}
	if final == text {
		return text
	}
	f.layer.Report(report.Infof(report.ReplacementFollowed, o.at, "%s of %s follows the %s of a %s from %s to %s", field, at.r, what, o.source.ID().Kind, text, final).
		About(at.r.Ref(), field))
	return final
}
