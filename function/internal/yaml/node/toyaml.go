package node

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML returns the tree as a new one of yaml v3, with its comments, order and styles. A string
// that YAML 1.1 or 1.2 would read as another kind is quoted. An absent node is null.
func (n *Node) YAML() *yaml.Node { return n.toYAML(false) }

func (n *Node) toYAML(inFlow bool) *yaml.Node {
	if n == nil {
		n = new(Node).setText("null")
	}
	raw := &yaml.Node{Kind: yaml.ScalarNode, Tag: n.kind.tag(), Style: n.style.yaml()}
	if n.notes != nil {
		raw.HeadComment, raw.LineComment, raw.FootComment = n.notes.head, n.notes.line, n.notes.foot
	}
	switch n.kind {
	case Map:
		raw.Kind = yaml.MappingNode
	case List:
		raw.Kind = yaml.SequenceNode
	default:
		n.spell(raw, inFlow)
		return raw
	}
	raw.Content = make([]*yaml.Node, len(n.kids()))
	for i, kid := range n.kids() {
		raw.Content[i] = kid.toYAML(inFlow || n.style.isFlow())
	}
	return raw
}

// spell sets a scalar's text, and changes a style that would not survive being written and read.
func (n *Node) spell(raw *yaml.Node, inFlow bool) {
	if n.kind != String && !n.gainsQuotes(inFlow) {
		raw.Value = n.text()
		return
	}
	_, text := n.marshalled(inFlow)
	raw.Tag, raw.Value = String.tag(), text
	switch {
	case strings.HasPrefix(text, "\t"): // yaml v3 cannot read such a block
		raw.Style = yaml.DoubleQuotedStyle
	case n.style == Folded && !survivesFolding(text):
		raw.Style = yaml.LiteralStyle
	case !n.style.Quoted() && (ambiguous(text) || text == mergeKey || text == "="):
		raw.Style = yaml.DoubleQuotedStyle
	}
}

func (k Kind) tag() string {
	return [...]string{"!!null", "!!str", "!!int", "!!float", "!!bool", "!!timestamp", "!!map", "!!seq"}[k]
}

// kindOfTag returns the kind of a scalar with a tag. One with a custom tag is a string.
func kindOfTag(tag string) Kind {
	for kind := range Map {
		if kind.tag() == tag {
			return kind
		}
	}
	return String
}

func (s Style) yaml() yaml.Style {
	return [...]yaml.Style{
		SingleQuoted: yaml.SingleQuotedStyle,
		DoubleQuoted: yaml.DoubleQuotedStyle,
		Literal:      yaml.LiteralStyle,
		Folded:       yaml.FoldedStyle,
		Flow:         yaml.FlowStyle,
		FlowAsBlock:  0,
	}[s]
}
