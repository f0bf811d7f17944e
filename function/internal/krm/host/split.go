package host

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
)

// Hosts write a list's items with their dashes in the first column. Such a list is cut into pieces
// there, which are parsed on all cores, and an item that does not change is written as the text that it was.

const (
	itemsLine = "items:\n"
	pieceSize = 32 << 10
)

// sources holds items with their texts, each under its first key, which an edited version shares.
type sources map[*yaml.Node]graft.Source

func (s sources) of(raw *yaml.Node) graft.Source {
	if len(raw.Content) == 0 {
		return graft.Source{}
	}
	return s[raw.Content[0]]
}

// itemText is where an item stands in the list's text.
type itemText struct {
	start, line int
	// followsValue is set if no comment or blank line is above the item, which could belong to either neighbour.
	followsValue bool
}

// findItems returns where each item starts, and last where the items end.
func findItems(text []byte) (items []itemText) {
	at := bytes.Index(text, []byte("\n"+itemsLine))
	if at < 0 || bytes.ContainsRune(text[:at], '&') { // an anchor there would be known to one piece only
		return nil
	}
	here := itemText{start: at + 1 + len(itemsLine), line: bytes.Count(text[:at], []byte("\n")) + 3, followsValue: true}
	for line := range bytes.Lines(text[here.start:]) {
		rest := bytes.TrimLeft(line, " \t")
		isComment := len(rest) == 0 || rest[0] == '#' || rest[0] == '\n'
		if bytes.HasPrefix(line, []byte("- ")) || string(line) == "-\n" {
			items = append(items, here)
		} else if !isComment && (line[0] != ' ' || items == nil) {
			break
		}
		here = itemText{here.start + len(line), here.line + 1, !isComment}
	}
	return append(items, here)
}

// parseInPieces returns a ResourceList and the sources of its items. It returns nil if the list must be
// parsed as a whole: it has another form, an error, or an alias that leads from one piece to another.
func parseInPieces(text []byte) (*yaml.Node, sources) {
	items := findItems(text)
	if len(items) < 2 {
		return nil, nil
	}
	cuts := []itemText{items[0]}
	for _, it := range items[:len(items)-1] {
		if it.followsValue && it.start-cuts[len(cuts)-1].start >= pieceSize {
			cuts = append(cuts, it)
		}
	}
	first := bytes.Index(text, []byte("\n"+itemsLine)) + 1 + len(itemsLine)
	head, headLines := text[:first], bytes.Count(text[:first], []byte("\n"))
	cuts[0] = itemText{start: first, line: headLines + 1}
	pieces := make([]*yaml.Node, len(cuts))
	parallel.Each(len(cuts), 1, func(i int) bool {
		end := len(text)
		if i+1 < len(cuts) {
			end = cuts[i+1].start
		}
		pieces[i] = parsePiece(head, text[cuts[i].start:end], headLines, cuts[i].line-headLines-1)
		return pieces[i] != nil
	})
	if slices.Contains(pieces, nil) {
		return nil, nil
	}
	var all []*yaml.Node
	for _, piece := range pieces {
		all = append(all, field(piece, "items").Content...)
	}
	if len(all) != len(items)-1 { // a dash was part of a quoted text
		return nil, nil
	}
	whole := pieces[len(pieces)-1]
	field(whole, "items").Content = all
	return whole, sourcesOf(all, items, text)
}

func sourcesOf(all []*yaml.Node, items []itemText, text []byte) sources {
	for _, lineBreak := range []string{"\r", "\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(text, []byte(lineBreak)) {
			return nil
		}
	}
	found := make(sources, len(all))
	for i, raw := range all {
		own := text[items[i].start:items[i+1].start]
		if len(raw.Content) > 0 && items[i].followsValue && items[i+1].followsValue && own[len(own)-1] == '\n' {
			found[raw.Content[0]] = graft.Source{Raw: raw, Text: own}
		}
	}
	return found
}

// parsePiece parses some items after the list's first lines, and gives them their lines in the whole list.
func parsePiece(head, items []byte, headLines, skippedLines int) *yaml.Node {
	var doc yaml.Node
	decoder := yaml.NewDecoder(io.MultiReader(bytes.NewReader(head), bytes.NewReader(items)))
	if decoder.Decode(&doc) != nil || !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil
	}
	if list := field(doc.Content[0], "items"); list == nil || list.Kind != yaml.SequenceNode || list.Line <= headLines {
		return nil
	}
	var shift func(raw *yaml.Node)
	shift = func(raw *yaml.Node) {
		if raw.Line > headLines {
			raw.Line += skippedLines
		}
		for _, child := range raw.Content {
			shift(child)
		}
	}
	shift(&doc)
	return doc.Content[0]
}
