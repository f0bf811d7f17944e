package spec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// FieldPath leads to a field. Each segment is a key, a list index, or a list selector such as
// [name=main], or [=text] for a list of scalars.
type FieldPath []string

// ParseFieldPath reads a dotted path. A key with dots in it stands in brackets, or has a
// backslash before each.
func ParseFieldPath(text string) FieldPath {
	var path FieldPath
	for pieces := schema.SplitPath(text, "."); len(pieces) > 0; {
		n := 1
		if strings.HasPrefix(pieces[0], "[") {
			if n = 1 + slices.IndexFunc(pieces, func(piece string) bool { return strings.HasSuffix(piece, "]") }); n == 0 {
				n = len(pieces)
			}
		}
		segment := strings.Join(pieces[:n], ".")
		if strings.HasPrefix(segment, "[") && !strings.Contains(segment, "=") {
			segment = strings.Trim(segment, "[]")
		}
		if segment = strings.TrimSpace(segment); segment != "" {
			path = append(path, segment)
		}
		pieces = pieces[n:]
	}
	return path
}

func (p FieldPath) String() string {
	segments := slices.Clone(p)
	for i, segment := range segments {
		if _, _, isSelector := ListSelector(segment); !isSelector && strings.Contains(segment, ".") {
			segments[i] = "[" + segment + "]"
		}
	}
	return strings.Join(segments, ".")
}

// ListSelector takes a segment such as [name=main] apart.
func ListSelector(segment string) (key, value string, ok bool) {
	if len(segment) < 2 || segment[0] != '[' || segment[len(segment)-1] != ']' {
		return "", "", false
	}
	return strings.Cut(segment[1:len(segment)-1], "=")
}

// ListIndex reads a segment that is a number.
func ListIndex(segment string) (int, bool) {
	if segment[0] > '9' {
		return 0, false // spares Atoi's error for the usual key
	}
	i, err := strconv.Atoi(segment)
	return i, err == nil && i >= 0
}

// Find follows the path with selectors taken as plain text, and "-" as a list's last entry. It
// returns the deepest node that it reached, and the segments that are left over.
func (p FieldPath) Find(root *node.Node) (reached *node.Node, rest FieldPath) {
	for i, segment := range p {
		child := root.Get(segment)
		if at := position(root, segment); at >= 0 {
			child = root.Items()[at]
		}
		if child == nil {
			return root, p[i:]
		}
		root = child
	}
	return root, nil
}

// position returns the index of the entry that a segment picks in a list, or -1.
func position(list *node.Node, segment string) int {
	items := list.Items()
	if len(items) == 0 {
		return -1
	}
	if key, value, ok := ListSelector(segment); ok {
		return slices.IndexFunc(items, func(item *node.Node) bool {
			if key != "" {
				item = item.Get(key)
			}
			return item.IsScalar() && item.Text() == value
		})
	}
	if i, ok := ListIndex(segment); ok && i < len(items) {
		return i
	}
	if segment == "-" {
		return len(items) - 1
	}
	return -1
}

// Set passes the field that Find would reach through edit, and makes what is missing on the way.
func (p FieldPath) Set(n *node.Node, at report.Place, edit func(*node.Node) (*node.Node, error)) (*node.Node, error) {
	if len(p) == 0 {
		return edit(n)
	}
	i, items := position(n, p[0]), slices.Clone(n.Items())
	if key, value, ok := ListSelector(p[0]); ok && i < 0 && (n.IsNull() || n.Kind() == node.List) {
		i, items = len(items), append(items, NewEntry(key, value, at))
	}
	if i < 0 && !n.IsNull() && n.Kind() != node.Map {
		return nil, &schema.Misfit{Value: n, Needed: "a field or an entry " + p[0]}
	}
	child := n.Get(p[0])
	if i >= 0 {
		child = items[i]
	}
	child, err := p[1:].Set(child, at, edit)
	switch {
	case err != nil:
		return nil, err
	case i < 0:
		return n.With(p[0], child), nil
	case n.IsNull():
		n = node.NewList(at)
	}
	items[i] = child
	return n.WithChildren(items), nil
}

// NewEntry makes the list entry that a selector such as [name=main] asks for.
func NewEntry(key, value string, at report.Place) *node.Node {
	if key == "" {
		return node.Infer(value, at)
	}
	return node.NewMap(at).With(key, node.Infer(value, at))
}
