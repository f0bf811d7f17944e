// Package graft makes a change to a document in the parser's own tree, so that all the rest keeps
// its comments, key order, quotes, anchors and nulls.
package graft

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Onto returns raw with the changes that lead from before to after. before is raw as the engine
// read it, and may lack some of raw's keys, which then stay. raw itself is not modified.
// itemsMoved reports whether any list item is no longer at its old index.
func Onto(raw *yaml.Node, before, after *node.Node) (edited *yaml.Node, itemsMoved bool) {
	g := grafter{anchors: map[*yaml.Node]anchor{}}
	edited = g.value(raw, before, after)
	return edited, g.itemsMoved
}

// grafter builds the new tree in document order, so an anchor is known before its aliases.
type grafter struct {
	// anchors holds what has become of each anchored node of the old tree.
	anchors map[*yaml.Node]anchor
	// inAlias is set while an alias is being written out, which must not define its anchors again.
	inAlias    bool
	itemsMoved bool
}

type anchor struct {
	raw   *yaml.Node
	value *node.Node
}

func (g *grafter) value(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	var edited *yaml.Node
	switch {
	case raw.Kind == yaml.AliasNode:
		return g.alias(raw, before, after)
	case raw.Kind == yaml.MappingNode && after.Kind() == node.Map:
		edited = g.mapping(raw, before, after)
	case raw.Kind == yaml.SequenceNode && after.Kind() == node.List:
		edited = g.list(raw, before, after)
	case raw.Kind == yaml.ScalarNode && isSameScalar(before, after):
		edited = new(*raw)
	default:
		edited = replacement(raw, after)
	}
	if edited.Anchor = ""; raw.Anchor != "" && !g.inAlias {
		edited.Anchor, g.anchors[raw] = raw.Anchor, anchor{edited, after}
	}
	return edited
}

// alias keeps an alias whose anchor still has the value that is wanted here, and writes out any other.
func (g *grafter) alias(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	if target, defined := g.anchors[raw.Alias]; defined && node.Equal(target.value, after) {
		kept := *raw
		kept.Alias = target.raw
		return &kept
	}
	defer func(outer bool) { g.inAlias = outer }(g.inAlias)
	g.inAlias = true
	written := g.value(raw.Alias, before, after)
	copyComments(written, raw)
	return written
}

// isSameScalar also sees through what a step does to values that it is not asked to change: it
// makes annotations strings, and a JSON patch respells all of its resource.
func isSameScalar(before, after *node.Node) bool {
	if after == nil || !after.IsScalar() || node.Equal(before, after) {
		return node.Equal(before, after)
	}
	return before.Origin() == after.Origin() && (before.Text() == after.Text() || node.Equal(node.ViaJSON(before), after))
}

// replacement returns a new value in the place of raw, with its comments and, for a string, its quotes.
func replacement(raw *yaml.Node, value *node.Node) *yaml.Node {
	edited := created(value)
	const quotes = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	if value.Kind() == node.String && raw.Style&quotes != 0 && !strings.Contains(value.Text(), "\n") {
		edited.Style = raw.Style & quotes
	}
	copyComments(edited, raw)
	return edited
}

// created returns a value that is new to the document. It takes none of the patch's style or comments.
func created(value *node.Node) *yaml.Node {
	raw := withoutStyle(value).YAML()
	removeComments(raw)
	return raw
}

func withoutStyle(n *node.Node) *node.Node {
	switch {
	case n == nil:
		return nil
	case n.IsNull():
		return node.NewScalar(node.Null, "null", n.Origin())
	}
	children := make([]*node.Node, 0, 2*n.Len())
	for key, value := range n.Fields() {
		children = append(children, withoutStyle(key), withoutStyle(value))
	}
	for _, item := range n.Items() {
		children = append(children, withoutStyle(item))
	}
	return n.WithChildren(children).WithStyle(node.Plain)
}

func removeComments(raw *yaml.Node) {
	copyComments(raw, &yaml.Node{})
	for _, child := range raw.Content {
		removeComments(child)
	}
}

func copyComments(to, from *yaml.Node) {
	to.HeadComment, to.LineComment, to.FootComment = from.HeadComment, from.LineComment, from.FootComment
}

// withContent returns a copy of a map or a list with other children. A {} or [] that gains some
// becomes a block.
func withContent(raw *yaml.Node, content []*yaml.Node) *yaml.Node {
	edited := *raw
	if edited.Content = content; len(raw.Content) == 0 && len(content) > 0 {
		edited.Style &^= yaml.FlowStyle
	}
	return &edited
}
