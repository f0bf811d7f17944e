package schema

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Field is a field spec that is ready to be followed through a resource.
type Field struct {
	FieldSpec
	path fieldpath.Path // a key that ends in [] names a list, which is never created
}

// Editor gives the new value of a field, or the old one to leave it alone.
type Editor struct {
	Edit func(old *node.Node) (*node.Node, error)
	// Creator is the place that asks for the edit. If it is set and the spec allows, missing
	// maps are made on the way, and Edit gets nil for a field that is missing or null.
	Creator *report.Place
}

// Edit returns root with every value that the field leads to passed through the editor.
func (f *Field) Edit(root *node.Node, editor Editor) (*node.Node, error) {
	if !f.Create {
		editor.Creator = nil
	}
	return f.walk(root, f.path, editor)
}

// EditAll is Edit for each of some fields in turn.
func EditAll(fields []Field, root *node.Node, editor Editor) (edited *node.Node, err error) {
	for i := range fields {
		if root, err = fields[i].Edit(root, editor); err != nil {
			return nil, err
		}
	}
	return root, nil
}

func (f *Field) walk(n *node.Node, keys fieldpath.Path, editor Editor) (*node.Node, error) {
	switch {
	case len(keys) == 0:
		return editor.Edit(n)
	case n.IsNull():
		return n, nil
	case n.Kind() == node.Map:
		return f.walkMap(n, keys, editor)
	case n.Kind() == node.List:
		return EditEach(n, func(item *node.Node) (*node.Node, error) { return f.walk(item, keys, editor) })
	}
	return n, &fieldpath.TypeMismatch{Value: n, Needed: "a map or a list"}
}

func (f *Field) walkMap(n *node.Node, keys fieldpath.Path, editor Editor) (*node.Node, error) {
	key, isList := strings.CutSuffix(keys[0].Text, "[]")
	switch key {
	case "":
		return n, report.Errorf(report.SpecInvalid, f.At, "the field spec's path %q has an empty key", f.Path)
	case "*":
		return n, report.Errorf(report.SpecInvalid, f.At, "the field spec's path %q has a wildcard", f.Path).
			Suggestf("name each key; a path leads through every item of a list by itself")
	}
	old := n.Get(key)
	child := old
	switch {
	case !child.IsNull():
	case isList && child != nil:
		child = node.NewList(child.Origin())
	case isList || editor.Creator == nil:
		if child == nil {
			return n, nil
		}
	case len(keys) > 1:
		child = node.NewMap(*editor.Creator)
	default:
		child = nil
	}
	edited, err := f.walk(child, keys[1:], editor)
	if err != nil || edited == old {
		return n, err
	}
	return n.With(key, edited), nil
}

// EditEach passes the items of a list or the values of a map through edit, up to its first error.
func EditEach(n *node.Node, edit func(*node.Node) (*node.Node, error)) (*node.Node, error) {
	var err error
	edited := n.EditChildren(func(_, child *node.Node) *node.Node {
		if err == nil {
			child, err = edit(child)
		}
		return child
	})
	if err != nil {
		return n, err
	}
	return edited, nil
}

// Dotted returns the path as users know it from kubectl.
func (f Field) Dotted() string { return strings.ReplaceAll(f.path.Unescaped(), "[]", "") }

// Is reports whether the field is the one that these map keys lead to.
func (f Field) Is(keys fieldpath.Path) bool {
	return slices.EqualFunc(f.path, keys, func(own, key fieldpath.Segment) bool { return strings.TrimSuffix(own.Text, "[]") == key.Text })
}
