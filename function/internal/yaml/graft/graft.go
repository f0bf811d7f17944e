// Package graft makes a change to a document in the parser's own tree, so that all the rest keeps
// its comments, key order, quotes, anchors and nulls.
package graft

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Onto returns raw with the changes that lead from before to after. before is raw as the engine
// read it, and may lack some of raw's keys, which then stay. The result shares with raw all that
// has not changed, so it is raw itself if nothing has.
//
// What is new to the document is written plainly, and a new key goes last. The exception is a key
// or value for which restored is true: it keeps its style, its comments and its place in after.
// restored may be nil.
func Onto(raw *yaml.Node, before, after *node.Node, restored func(*node.Node) bool) *yaml.Node {
	g := grafter{restored: restored}
	g.findAnchors(raw)
	return g.value(raw, before, after)
}

// Written returns a value as a tree of the parser. restored is as for [Onto].
func Written(value *node.Node, restored func(*node.Node) bool) *yaml.Node {
	return (&grafter{restored: restored}).created(value)
}

// grafter builds the new tree in document order, so an anchor is known before its aliases.
type grafter struct {
	restored func(*node.Node) bool
	anchors
}

func (g *grafter) isRestored(n *node.Node) bool { return g.restored != nil && g.restored(n) }

func (g *grafter) value(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	switch {
	case before == after && !g.hasAnchors():
		return raw
	case raw.Kind == yaml.AliasNode:
		return g.alias(raw, before, after)
	case raw.Anchor != "":
		return g.anchored(raw, before, after)
	}
	return g.content(raw, before, after)
}

func (g *grafter) content(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	switch {
	case raw.Kind == yaml.MappingNode && after.Kind() == node.Map:
		return g.withContent(raw, after, g.fields(raw, before, after))
	case raw.Kind == yaml.SequenceNode && after.Kind() == node.List:
		return g.withContent(raw, after, g.items(raw, before, after))
	case raw.Kind == yaml.ScalarNode && (node.Equal(before, after) || IsRespelt(before, after)):
		return raw
	}
	return g.replacement(raw, after)
}

// unchanged returns a part of the text that keeps its value, whatever becomes of the anchors that it uses.
func (g *grafter) unchanged(raw *yaml.Node) *yaml.Node {
	if !g.hasAnchors() {
		return raw
	}
	own, _ := node.FromYAML(raw, nil)
	return g.value(raw, own, own)
}

// IsRespelt reports whether two scalars differ at most by what a step does to values that it is not
// asked to change: it makes annotations strings, and a JSON patch respells all of its resource.
func IsRespelt(before, after *node.Node) bool {
	if !before.IsScalar() || !after.IsScalar() {
		return false
	}
	return node.Equal(before, after) ||
		before.Origin() == after.Origin() && (before.Text() == after.Text() || node.Equal(node.ViaJSON(before), after))
}

// asWritten returns after with before's spelling of each scalar that was only respelt.
func asWritten(before, after *node.Node) *node.Node {
	switch {
	case before == nil || before == after:
		return after
	case after.Kind() == node.Map:
		return after.EditChildren(func(key, value *node.Node) *node.Node {
			return asWritten(before.Get(key.Text()), value)
		})
	case after.Kind() == node.List:
		items := slices.Clone(after.Items())
		for i, from := range matchItems(before.Items(), items) {
			if from >= 0 {
				items[i] = asWritten(before.Items()[from], items[i])
			}
		}
		return after.WithChildren(items)
	case node.Equal(before, after) || IsRespelt(before, after):
		return before
	}
	return after
}

// replacement returns a new value in the place of raw, with its comments and, for a string, its quotes.
func (g *grafter) replacement(raw *yaml.Node, value *node.Node) *yaml.Node {
	edited := g.created(value)
	const quotes = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	isLine := value.Kind() == node.String && !strings.Contains(value.Text(), "\n")
	if isLine && raw.Style&quotes != 0 && !g.isRestored(value) {
		edited.Style = raw.Style & quotes
	}
	copyComments(edited, raw)
	return edited
}

// created returns a value that is new to the document. It takes none of a patch's style or comments.
func (g *grafter) created(value *node.Node) *yaml.Node {
	var raw *yaml.Node
	switch {
	case value != nil && g.isRestored(value):
		raw = value.YAML()
		// Quotes would change what an unquoted yes means to Kubernetes.
		if text := value.Text(); value.Style() == node.Plain && value.Kind() == node.String &&
			node.Resolve(text) == node.String && !strings.ContainsAny(text, "\n\t") {
			raw.Style = 0
		}
	case value.IsNull():
		return (*node.Node)(nil).YAML()
	default:
		raw = value.WithStyle(node.Plain).YAML()
		copyComments(raw, &yaml.Node{})
	}
	raw.Content = raw.Content[:0]
	for key, child := range value.Fields() {
		raw.Content = append(raw.Content, g.created(key), g.created(child))
	}
	for _, item := range value.Items() {
		raw.Content = append(raw.Content, g.created(item))
	}
	return raw
}

func copyComments(to, from *yaml.Node) {
	to.HeadComment, to.LineComment, to.FootComment = from.HeadComment, from.LineComment, from.FootComment
}

// withContent returns a map or a list with other children. A {} or [] that gains some becomes a
// block, unless a comment follows it: a block has no place for that, so a host would move it.
func (g *grafter) withContent(raw *yaml.Node, after *node.Node, content []*yaml.Node) *yaml.Node {
	if slices.Equal(content, raw.Content) {
		return raw
	}
	edited := *raw
	edited.Content = content
	if len(raw.Content) > 0 {
		if raw.LineComment != "" && slices.ContainsFunc(childrenOf(after), g.isRestored) &&
			slices.ContainsFunc(content, hasCommentOrAnchor) {
			edited.Style &^= yaml.FlowStyle // it became a flow only while it was empty
		}
		return &edited
	}
	isFlow := raw.LineComment != ""
	if g.isRestored(after) || slices.ContainsFunc(childrenOf(after), g.isRestored) {
		isFlow = after.Style() == node.Flow
	}
	if !isFlow {
		edited.Style &^= yaml.FlowStyle
	}
	return &edited
}

// childrenOf returns a list's items or a map's keys.
func childrenOf(n *node.Node) []*node.Node {
	children := slices.Clip(n.Items())
	for key := range n.Fields() {
		children = append(children, key)
	}
	return children
}
