package inspect

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// location tells whether two values are the same field. Each Get makes a new Value.
type location struct {
	parent *node.Node
	key    string
	index  int
}

func (v *Value) location() location {
	if v.Parent == nil {
		return location{}
	}
	return location{v.Parent.Node, v.Key, v.Index}
}

// outermostAbsent returns the value itself, or if its parent is absent too, the first field on the
// way to it that is. All that a missing spec lacks is then one finding.
func (v *Value) outermostAbsent() *Value {
	for v.Parent != nil && !v.Parent.IsSet() {
		v = v.Parent
	}
	return v
}

// Holder returns the nearest map or list around the field that is present.
func (v *Value) Holder() *Value {
	if outer := v.outermostAbsent(); outer.Parent != nil {
		return outer.Parent
	}
	return v
}

// placeholderCache remembers which trees hold a placeholder, as many findings may share a cause.
type placeholderCache map[*node.Node]bool

// affect reports whether a finding might not hold once the placeholders are filled in.
func (c placeholderCache) affect(f *Finding) bool {
	if f.Subject != UnknownField && f.At.IsPlaceholder(f.At.Text()) {
		return true
	}
	for at := f.At; at.Parent != nil; at = at.Parent {
		if at.IsPlaceholder(at.Key) || at.IsPlaceholder(at.Parent.Text()) {
			return true
		}
	}
	return slices.ContainsFunc(f.Causes, func(cause *Value) bool {
		if _, known := c[cause.Node]; !known {
			c[cause.Node] = cause.holdsPlaceholder(cause.Node)
		}
		return c[cause.Node] || cause.IsPlaceholder(cause.Holder().Text())
	})
}
