package node

import (
	"encoding/base64"
	"math"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// FromYAML converts a tree or a document of yaml v3 as Parse would, with its positions as places
// in file. An error is a *report.Result.
func FromYAML(n *yaml.Node, file *report.File) (*Node, error) {
	if n == nil {
		return nil, nil
	}
	c := converter{at: locator{origin: report.Place{File: file}, exact: true}}
	doc := c.document(n)
	if c.problem != nil {
		return nil, c.problem
	}
	return doc, nil
}

// converter makes nodes from those of yaml v3. After a problem, what it returns means nothing.
type converter struct {
	at    locator
	lines lineCursor

	// A document's nodes are allocated at once, and so are their lists of children and their texts.
	// Later steps then find them close together, and the collector has few objects to mark.
	nodes []Node
	kids  []*Node
	texts strings.Builder

	anchors map[*yaml.Node]*anchor
	made    extent // of everything so far
	aliased extent // of the part of it that aliases stand for
	deepest int    // the deepest nesting within the innermost open anchor
	problem *report.Result
}

func (c *converter) fail(problem *report.Result) {
	if c.problem == nil {
		c.problem = problem
	}
}

func (c *converter) place(raw *yaml.Node) report.Place { return c.at.place(raw.Line, raw.Column) }

func (c *converter) document(raw *yaml.Node) *Node {
	size := extentOfRaw(raw)
	c.nodes, c.kids = make([]Node, size.nodes), make([]*Node, size.nodes)
	c.texts.Reset()
	c.texts.Grow(size.bytes)
	if raw.Kind != yaml.DocumentNode {
		return c.convert(raw, 0)
	}
	if len(raw.Content) == 0 {
		return nil
	}
	doc := c.convert(raw.Content[0], 0)
	if raw.HeadComment != "" || raw.FootComment != "" {
		doc = doc.withOwnNotes()
		if raw.HeadComment != "" {
			doc.notes.head = raw.HeadComment + "\n\n" + doc.notes.head // a blank line sets it off from the first key's
		}
		doc.notes.foot = strings.TrimSpace(doc.notes.foot + "\n" + raw.FootComment)
	}
	return doc
}

// extentOfRaw measures what a tree takes of the slabs, so it does not follow aliases.
func extentOfRaw(raw *yaml.Node) extent {
	size := extent{nodes: 1}
	if len(raw.Value) <= longestPackedText {
		size.bytes = len(raw.Value)
	}
	for _, kid := range raw.Content {
		size.add(extentOfRaw(kid))
	}
	return size
}

// longestPackedText leaves long texts where they are, as they gain nothing by a copy.
const longestPackedText = 64

// packed returns a text as a part of the document's slab.
func (c *converter) packed(text string) string {
	if len(text) > longestPackedText {
		return text
	}
	start := c.texts.Len()
	c.texts.WriteString(text)
	return c.texts.String()[start:]
}

// take cuts count elements off a slab. It runs out only if an alias leads outside the tree.
func take[T any](slab *[]T, count int) []T {
	if len(*slab) < count {
		return make([]T, count)
	}
	taken := (*slab)[:count:count]
	*slab = (*slab)[count:]
	return taken
}

// convert takes the number of maps and lists around the node.
func (c *converter) convert(raw *yaml.Node, depth int) *Node {
	switch {
	case raw.Kind == yaml.AliasNode:
		return c.alias(raw, depth)
	case raw.Anchor != "":
		return c.define(raw, depth).node
	}
	return c.build(raw, depth)
}

func (c *converter) build(raw *yaml.Node, depth int) *Node {
	n := &take(&c.nodes, 1)[0]
	n.origin = c.place(raw)
	if raw.HeadComment != "" || raw.LineComment != "" || raw.FootComment != "" {
		n.notes = &notes{head: raw.HeadComment, line: raw.LineComment, foot: raw.FootComment}
	}
	if raw.Style&yaml.TaggedStyle != 0 {
		n.notes = n.withOwnNotes().notes
		n.notes.tag = raw.ShortTag()
	}
	c.made.add(extent{nodes: 1, bytes: len(raw.Value)})
	if raw.Kind != yaml.MappingNode && raw.Kind != yaml.SequenceNode {
		c.scalar(n, raw)
		return n
	}
	if c.reach(depth+1, raw); c.problem != nil {
		return n
	}
	if raw.Style&yaml.FlowStyle != 0 {
		n.style = Flow
	}
	if raw.Kind == yaml.MappingNode {
		c.mapping(n, raw, depth+1)
		return n
	}
	items := take(&c.kids, len(raw.Content))
	for i, item := range raw.Content {
		items[i] = c.convert(item, depth+1)
	}
	n.kind = List
	return n.setKids(items)
}

func (c *converter) reach(depth int, raw *yaml.Node) {
	c.deepest = max(c.deepest, depth)
	if depth > MaxDepth && c.problem == nil {
		c.fail(tooDeep(c.place(raw)))
	}
}

func (c *converter) mapping(n *Node, raw *yaml.Node, depth int) {
	fields := mapBuilder{pairs: take(&c.kids, len(raw.Content))[:0]}
	var merged *Node
	for i := 0; i+1 < len(raw.Content) && c.problem == nil; i += 2 {
		rawKey := raw.Content[i]
		key, value := c.key(rawKey, raw, depth), c.convert(raw.Content[i+1], depth)
		switch {
		case key.text() != mergeKey:
			fields.set(key, value)
		case rawKey.Style&^yaml.TaggedStyle != 0: // kustomize drops the field even if quotes make it no merge
		case merged != nil:
			c.fail(report.Errorf(report.YAMLInvalid, key.origin, "the merge key << appears twice in one map").
				Suggestf("merge several maps with one key, as in <<: [*first, *second]"))
		default:
			merged = value.WithOrigin(key.origin)
		}
	}
	if merged != nil && c.problem == nil {
		c.merge(&fields, merged)
	}
	n.kind = Map
	n.setKids(fields.pairs)
	if fields.repeated != nil {
		n.notes = n.withOwnNotes().notes
		n.notes.repeatedKey, n.notes.repeatedValue = fields.repeated, fields.repeatedValue
	}
}

func (c *converter) key(raw, parent *yaml.Node, depth int) *Node {
	key := c.convert(raw, depth)
	switch {
	case key.kind == Int:
		return key.respelt(String, key.text(), key.style)
	case key.kind == Map && key.style == Flow && parent.Style&yaml.FlowStyle != 0:
		c.fail(leftoverTemplate(c.place(parent))) // {{ x }} is a map whose key is a map
	case key.kind >= Map:
		c.fail(report.Errorf(report.YAMLInvalid, key.origin, "this key is %s, but keys must be strings", key.kind).
			Suggestf("put the key in quotes"))
	}
	return key
}

// mapBuilder gathers fields. Of two with one key, the later takes the place of the earlier.
type mapBuilder struct {
	pairs         []*Node
	index         keyIndex
	repeated      *Node // the first key to be replaced
	repeatedValue *Node
}

func (b *mapBuilder) set(key, value *Node) {
	i := b.index.find(b.pairs, key.text())
	if i < 0 {
		b.pairs = append(b.pairs, key, value)
		return
	}
	if b.repeated == nil {
		b.repeated, b.repeatedValue = b.pairs[i], b.pairs[i+1]
	}
	b.pairs[i], b.pairs[i+1] = key, value
}

func (c *converter) scalar(n *Node, raw *yaml.Node) {
	n.setText(c.packed(raw.Value))
	n.style = styleOf(raw.Style)
	switch {
	case raw.Style&yaml.TaggedStyle != 0:
		c.tagged(n, raw.ShortTag())
	case raw.Tag == "!!str" || n.style != Plain:
		n.kind = String
	default:
		n.kind = Resolve(n.text())
	}
	if n.style == Literal {
		n.indent = c.blockIndent(raw)
	}
}

func styleOf(style yaml.Style) Style {
	switch {
	case style&yaml.DoubleQuotedStyle != 0:
		return DoubleQuoted
	case style&yaml.SingleQuotedStyle != 0:
		return SingleQuoted
	case style&yaml.LiteralStyle != 0:
		return Literal
	case style&yaml.FoldedStyle != 0:
		return Folded
	}
	return Plain
}

// tagged turns a scalar with a written tag into the untagged one that has its value.
func (c *converter) tagged(n *Node, tag string) {
	n.kind = kindOfTag(tag)
	if n.kind != String {
		n.style = Plain
		if !n.kind.Admits(Resolve(n.text())) {
			c.fail(report.Errorf(report.YAMLInvalid, n.origin, "the value is tagged %s but is not %s", tag, n.kind))
		}
		return
	}
	if tag == "!!binary" {
		data, err := base64.StdEncoding.DecodeString(n.text())
		if err != nil {
			c.fail(report.Errorf(report.YAMLInvalid, n.origin, "the value is tagged !!binary but is not base64"))
		}
		n.setText(string(data))
		n.style = Plain
	}
	if n.style == Plain && ambiguous(n.text()) {
		n.style = DoubleQuoted
	}
}

// blockIndent finds how far a literal block is indented, by its first line that is not empty.
func (c *converter) blockIndent(raw *yaml.Node) uint16 {
	text := strings.TrimLeft(raw.Value, "\n")
	first, _, _ := strings.Cut(text, "\n")
	written := c.lines.line(raw.Line + 1 + len(raw.Value) - len(text))
	indent := len(written) - len(first)
	if !c.at.exact || indent <= 0 || c.at.columns+indent > math.MaxUint16 || string(written[indent:]) != first {
		return 0
	}
	return uint16(c.at.columns + indent)
}
