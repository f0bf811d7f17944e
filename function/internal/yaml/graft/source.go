package graft

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Source is an item of a list with its text, which starts with its dash in the first column and has
// no line break but \n. Copying that text takes a fraction of the time of printing the item.
type Source struct {
	Raw  *yaml.Node
	Text []byte
}

// PrintItem prints an item of a list, and copies what it shares with its source, which may be zero.
func PrintItem(raw *yaml.Node, from Source) ([]byte, error) {
	raw = printable(raw, false, true)
	if raw == from.Raw {
		return from.Text, nil
	}
	if from.Raw != nil && from.Raw.Column == len("- ")+1 && canCopyFields(raw, from.Raw) &&
		slices.Equal(raw.Content[:2], from.Raw.Content[:2]) && !hasCommentLines(from.Raw) {
		c := copier{lines: slices.Collect(bytes.Lines(from.Text)), firstLine: from.Raw.Line}
		c.out = make([]byte, 0, len(from.Text)+256)
		if bytes.HasPrefix(from.Text, []byte("- ")) && c.fields(raw, from.Raw, c.firstLine+len(c.lines)) {
			return c.out, nil
		}
	}
	return Print(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{raw}})
}

type copier struct {
	lines     [][]byte
	firstLine int
	out       []byte
}

// fields writes a map whose source ends before a line, and reports whether it could.
func (c *copier) fields(raw, source *yaml.Node, end int) bool {
	at := 0
	for pair := range slices.Chunk(raw.Content, 2) {
		found := slices.Index(source.Content[at:], pair[0])
		if found < 0 {
			if !c.print(pair, source.Column-1) {
				return false
			}
			continue
		}
		was, next := source.Content[at+found+1], end
		if at += found + 2; at < len(source.Content) {
			next = source.Content[at].Line
		}
		switch {
		case pair[1] == was:
			c.copy(pair[0].Line, next)
		case canCopyFields(pair[1], was):
			if c.copy(pair[0].Line, was.Line); !c.fields(pair[1], was, next) {
				return false
			}
		case !c.print(pair, source.Column-1):
			return false
		}
	}
	return true
}

func (c *copier) copy(from, to int) {
	for _, line := range c.lines[from-c.firstLine : to-c.firstLine] {
		c.out = append(c.out, line...)
	}
}

func (c *copier) print(pair []*yaml.Node, indent int) bool {
	text, err := Print(&yaml.Node{Kind: yaml.MappingNode, Content: pair})
	for line := range bytes.Lines(text) {
		if len(line) > 1 {
			c.out = append(c.out, bytes.Repeat([]byte(" "), indent)...)
		}
		c.out = append(c.out, line...)
	}
	// A text that keeps its last line breaks ends the document, and other line breaks are not indented here.
	return err == nil && !bytes.HasSuffix(text, []byte("...\n")) && !bytes.ContainsAny(text, "\r\u0085\u2028\u2029")
}

// canCopyFields reports whether both are small, plain block maps, and each key of the source starts its line.
func canCopyFields(raw, source *yaml.Node) bool {
	const mostFields = 256 // each new one is searched for among all
	for _, n := range []*yaml.Node{raw, source} {
		if n.Kind != yaml.MappingNode || !isBlock(n) || hasProperties(n) || len(n.Content) > 2*mostFields ||
			n.HeadComment+n.LineComment+n.FootComment != "" {
			return false
		}
	}
	for pair := range slices.Chunk(source.Content, 2) {
		if pair[0].Column != source.Column {
			return false
		}
	}
	return source.Content[0].Line == source.Line
}

// hasCommentLines reports whether a tree has a comment on a line of its own, which no field's lines would hold.
func hasCommentLines(raw *yaml.Node) bool {
	return raw.HeadComment != "" || raw.FootComment != "" || slices.ContainsFunc(raw.Content, hasCommentLines)
}
