package yamltext

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// written is a value as it stands in the text, where an alias or a merge key is not expanded.
type written struct {
	raw *yaml.Node
	// node is what the value says.
	node       *node.Node
	start, end int
	// entries are those of a map or a list.
	entries []*entry
	// bareFlow marks a map in a flow list that has no braces, as in [a: b].
	bareFlow bool
	block    *blockScalar
}

// blockScalar says which of the lines after a | or > scalar would be read as part of it.
type blockScalar struct {
	indent          int
	keepsBlankLines bool
}

// entry is a field of a map, or an item of a list, which has no key.
type entry struct {
	key, value *written
	start, end int
	// indicatorEnd is just past the colon or the dash.
	indicatorEnd int
	// comma is the offset of the one after an entry in flow style, or 0.
	comma int

	// ownsLine is false for an entry that follows a dash, and for one in flow style that shares a line.
	ownsLine bool
	column   int
	// The entry's lines run from firstLine to bottom, and the comments above it start at top.
	// Without a line of its own, top and firstLine are its start.
	top, firstLine, bottom int
	comment                string
}

func (v *written) isFlow() bool { return v.raw.Style&yaml.FlowStyle != 0 }

func (v *written) isBlockCollection() bool { return len(v.entries) > 0 && !v.isFlow() }

// identity is how an entry is known again in an edited tree.
type identity struct {
	position
	isField bool
}

func (e *entry) identity() identity {
	if e.key != nil {
		return identity{positionOf(e.key.raw), true}
	}
	return identity{positionOf(e.value.raw), false}
}

func (e *entry) keyText() string {
	if alias := e.key.raw.Alias; alias != nil {
		return alias.Value
	}
	return e.key.raw.Value
}

func positionOf(raw *yaml.Node) position { return position{raw.Line, raw.Column} }

// scanner finds where each value ends, as the parser tells only where it starts.
type scanner struct {
	source
	cursor  cursor
	entries map[identity]*entry
	layout  layout
}

// scanDocument returns the first document that is not null, or nil.
func (s *scanner) scanDocument(root *node.Node) *written {
	decoder := yaml.NewDecoder(strings.NewReader(string(s.source)))
	for {
		var doc yaml.Node
		if decoder.Decode(&doc) != nil {
			return nil
		}
		if raw := doc.Content[0]; raw.Kind == yaml.MappingNode || raw.Kind == yaml.SequenceNode {
			return s.scanValue(raw, root, 0)
		}
	}
}

// scanValue takes the offset from which the value is the next token.
func (s *scanner) scanValue(raw *yaml.Node, says *node.Node, from int) *written {
	v := &written{raw: raw, node: says, start: from, end: from}
	unspelt := raw.Kind == yaml.ScalarNode && raw.Value == "" && raw.Style&^yaml.TaggedStyle == 0
	if unspelt && raw.Anchor == "" && raw.Style == 0 {
		return v
	}
	v.start = s.cursor.seek(s.source, positionOf(raw))
	v.end = s.pastProperties(raw, v.start)
	switch content := s.nextToken(v.end); {
	case unspelt || content == len(s.source):
	case raw.Kind == yaml.AliasNode:
		v.end = s.pastText(content, "*"+raw.Value)
	case raw.Kind != yaml.ScalarNode:
		s.scanCollection(v, content, from)
	case raw.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		v.end = s.pastQuotes(content)
	case raw.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		s.scanBlockScalar(v, content)
	default:
		v.end = s.pastText(content, raw.Value)
	}
	return v
}

// pastProperties passes over a value's anchor and tag.
func (s *scanner) pastProperties(raw *yaml.Node, at int) int {
	for _, present := range []bool{raw.Anchor != "", raw.Style&yaml.TaggedStyle != 0} {
		if !present {
			continue
		}
		if at = s.nextToken(at); s.has(at, '&') {
			at = s.pastText(at, "&"+raw.Anchor)
		} else {
			at = s.skipTo(at, whitespace)
		}
	}
	return at
}

func (s *scanner) scanBlockScalar(v *written, header int) {
	text, headerEnd := v.raw.Value, s.skip(header, "|>+-123456789")
	v.block = &blockScalar{indent: 1, keepsBlankLines: strings.Contains(s.slice(header, headerEnd), "+")}
	v.end = headerEnd
	body := strings.TrimRight(text, whitespace)
	blankLines := strings.Count(text[len(body):], "\n")
	if body != "" {
		first := s.skip(s.nextLine(header), whitespace)
		ownIndent := source(body).skip(0, whitespace)
		v.block.indent = first - s.lineStart(first) - (ownIndent - source(body).lineStart(ownIndent))
		v.end = s.pastText(first, body)
		if !strings.Contains(s.slice(header, headerEnd), "-") {
			blankLines--
		}
	}
	for range blankLines {
		v.end = s.nextLine(v.end)
	}
}

func (s *scanner) scanCollection(v *written, at, from int) {
	isMap := v.raw.Kind == yaml.MappingNode
	v.bareFlow = v.isFlow() && isMap && !s.has(at, '{')
	if v.isFlow() && !v.bareFlow {
		at++
	}
	if isMap {
		at = s.scanFields(v, at)
	} else {
		at = s.scanItems(v, at)
	}
	if v.end = at; v.isFlow() && !v.bareFlow {
		v.end = min(s.nextToken(at)+1, len(s.source))
	}
	limit := from
	if from == 0 { // the comments that open a file are about all of it
		for limit = s.skip(0, whitespace); s.commentAt(limit) != ""; {
			limit = s.nextLine(limit)
		}
	}
	for _, e := range v.entries {
		s.findLines(e, v.isFlow(), limit)
		s.entries[e.identity()], limit = e, e.end
		if !v.isFlow() {
			s.layout.learn(e)
		}
	}
}

func (s *scanner) scanFields(v *written, at int) int {
	says := v.node.FieldMap()
	for i := 0; i+1 < len(v.raw.Content); i += 2 {
		e := &entry{start: s.nextToken(at)}
		e.key = s.scanValue(v.raw.Content[i], nil, e.start)
		e.indicatorEnd = e.key.end
		if colon := s.nextToken(e.key.end); s.has(colon, ':') {
			e.indicatorEnd = colon + 1
		}
		e.value = s.scanValue(v.raw.Content[i+1], says[e.keyText()], e.indicatorEnd)
		at = s.addEntry(v, e)
	}
	return at
}

func (s *scanner) scanItems(v *written, at int) int {
	items := v.node.Items()
	for i, raw := range v.raw.Content {
		e := &entry{start: s.nextToken(at)}
		if e.indicatorEnd = e.start; !v.isFlow() {
			e.indicatorEnd = min(e.start+1, len(s.source))
		}
		var says *node.Node
		if i < len(items) { // the value of a repeated key is that of the last
			says = items[i]
		}
		e.value = s.scanValue(raw, says, e.indicatorEnd)
		at = s.addEntry(v, e)
	}
	return at
}

// addEntry returns the offset after the entry and its comma.
func (s *scanner) addEntry(v *written, e *entry) int {
	e.end, v.entries = e.value.end, append(v.entries, e)
	if v.isFlow() && !v.bareFlow {
		if next := s.nextToken(e.end); s.has(next, ',') {
			e.comma = next
			return next + 1
		}
	}
	return e.end
}

// findLines places an entry among the lines. Comments before limit belong to something else.
func (s *scanner) findLines(e *entry, inFlow bool, limit int) {
	end := e.end
	if e.comma > 0 {
		end = e.comma + 1
	}
	e.ownsLine = s.startsLine(e.start) && (!inFlow || s.endsLine(end))
	e.top, e.firstLine, e.bottom = e.start, e.start, end
	if inFlow && !e.ownsLine {
		return
	}
	e.column, e.bottom = e.start-s.lineStart(e.start), s.nextLine(end)
	if e.ownsLine {
		e.firstLine = e.start - e.column
		e.top = s.commentsAbove(e.firstLine, limit)
	}
	switch {
	case e.value.block != nil:
		e.comment = s.commentAt(s.skipTo(e.value.start, whitespace))
	case e.value.isBlockCollection():
		e.comment = s.commentAt(e.indicatorEnd)
	default:
		e.comment = s.commentAt(end)
	}
}
