package fieldpath

import (
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Child returns what the segment leads to in a map or a list, or nil.
func (s Segment) Child(parent *node.Node) *node.Node {
	if i := s.Position(parent); i >= 0 {
		return parent.Items()[i]
	}
	return parent.Get(s.Text)
}

// Position returns the index of the first item that the segment picks in a list, or -1.
func (s Segment) Position(list *node.Node) int {
	items := list.Items()
	if len(items) == 0 {
		return -1
	}
	if _, _, ok := s.Selector(); ok {
		return slices.IndexFunc(items, s.Selects)
	}
	if i, ok := s.Index(); ok && i < len(items) {
		return i
	}
	if s.Text == "-" {
		return len(items) - 1
	}
	return -1
}

// Selects reports whether the segment is a selector, and a list's item has exactly its value.
func (s Segment) Selects(item *node.Node) bool {
	key, value, ok := s.Selector()
	if key != "" {
		item = item.Get(key)
	}
	return ok && item.IsScalar() && item.Text() == value
}

// Find follows the path as far as it leads. It returns the deepest node that it reached, and the
// segments that are left over.
func (p Path) Find(root *node.Node) (reached *node.Node, rest Path) {
	for i, s := range p {
		child := s.Child(root)
		if child == nil {
			return root, p[i:]
		}
		root = child
	}
	return root, nil
}

// Edit returns the tree with the field passed through edit, which gets nil for a missing field.
// The maps and list items that are missing on the way are created, with at as their origin.
func (p Path) Edit(n *node.Node, at report.Place, edit func(*node.Node) (*node.Node, error)) (*node.Node, error) {
	if len(p) == 0 {
		return edit(n)
	}
	i, items := p[0].Position(n), slices.Clone(n.Items())
	if key, value, ok := p[0].Selector(); ok && i < 0 && (n.IsNull() || n.Kind() == node.List) {
		i, items = len(items), append(items, NewItem(key, value, at))
	}
	if i < 0 && !n.IsNull() && n.Kind() != node.Map {
		return nil, &TypeMismatch{Value: n, Needed: "a field or an entry " + p[0].Text}
	}
	child := n.Get(p[0].Text)
	if i >= 0 {
		child = items[i]
	}
	child, err := p[1:].Edit(child, at, edit)
	switch {
	case err != nil:
		return nil, err
	case i < 0:
		return n.With(p[0].Text, child), nil
	case n.IsNull():
		n = node.NewList(at)
	}
	items[i] = child
	return n.WithChildren(items), nil
}

// Replace is Edit for a path that is known to lead somewhere in the tree.
func (p Path) Replace(root, value *node.Node) *node.Node {
	edited, _ := p.Edit(root, value.Origin(), func(*node.Node) (*node.Node, error) { return value, nil })
	return edited
}

// NewItem makes the list item that a selector such as [name=main] asks for.
func NewItem(key, value string, at report.Place) *node.Node {
	if key == "" {
		return node.Infer(value, at)
	}
	return node.NewMap(at).With(key, node.Infer(value, at))
}

// TypeMismatch is the error of a step that cannot work on a field as it is.
type TypeMismatch struct {
	Value  *node.Node
	Needed string
}

func (m *TypeMismatch) Error() string {
	return fmt.Sprintf("%s stands where %s is needed", m.Value.Kind(), m.Needed)
}
