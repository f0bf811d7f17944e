package mistake

import (
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Reading is what a replacement has read from a resource, and where it has written that.
type Reading struct {
	From *resource.Resource
	// Root is the tree that Path was read from, and Value is what was taken.
	Root, Value *node.Node
	Path        fieldpath.Path
	// Take returns the part of the source's field that the replacement copies, or nil.
	Take func(field *node.Node) *node.Node

	Layer   *resource.Layer
	Targets []*resource.Resource
	// To is the target's field path, which is the origin of each value written.
	To report.Place
}

// SourceRead notes a replacement's writes. Names and namespaces are left out, as their copies follow them.
func (c *Checks) SourceRead(copied Reading) {
	isID := copied.Path.Is("metadata", "name") || copied.Path.Is("metadata", "namespace")
	if copied.From != nil && copied.Layer.Parent != nil && copied.Value.IsScalar() && !isID {
		c.copies = append(c.copies, copied)
	}
}

// checkCopies gives an info on each copy that keeps a value which an outer layer has changed in its source.
func (v *review) checkCopies() {
	type write struct {
		layer *resource.Layer
		at    report.Place
	}
	writes := sync.OnceValue(func() map[write]bool {
		return collect.Set(v.copies, func(c Reading) write { return write{c.Layer, c.To} })
	})
	for _, c := range v.copies {
		if was := c.Path.Get(c.Root); was == nil || was == c.Path.Get(c.From.Root()) { // nil is within a text
			continue
		}
		path, found := fieldpath.Follow(c.Path, c.Root, c.From.Root())
		if !found || c.From.Removed() {
			continue
		}
		field := path.Get(c.From.Root())
		now := c.Take(field)
		if !now.IsScalar() || now.Text() == c.Value.Text() || writes()[write{c.Layer, field.Origin()}] {
			continue
		}
		target := collect.Find(c.Targets, func(r *resource.Resource) bool { return c.isOldIn(r, now.Text()) })
		if target != nil {
			v.report(report.Infof(report.ReplacementStale, c.To,
				"%s keeps the value that %s of %s had when this copied it", target, c.Path.Dotted(), c.From).
				About(target.Ref(), "").
				Notef(field.Origin(), "the source is changed here, after the replacement has run").
				Suggestf("repeat the replacement in the kustomization that changes the source"))
		}
	}
}

// isOldIn reports whether a target still has the text that was copied, and not the present one.
func (c Reading) isOldIn(target *resource.Resource, present string) bool {
	for n := range target.Root().All() {
		if text := n.Text(); n.Origin() == c.To && strings.Contains(text, c.Value.Text()) {
			isRenewed := strings.Contains(text, present) && !strings.Contains(c.Value.Text(), present)
			return !isRenewed && !target.Removed()
		}
	}
	return false
}
