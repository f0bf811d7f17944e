// Package fieldpath is the way from the root of a resource to one of its fields: one type, the
// syntaxes that users write it in, and the walker that follows it.
package fieldpath

import (
	"slices"
	"strconv"
	"strings"
)

// Path leads to a field. The empty Path is the root.
type Path []Segment

// Segment is one step of a path. On a map its text is a key. On a list it is an index, "-" for the
// last item, or a selector: [name=main], or [=text] for a list of scalars.
type Segment struct {
	Text string
	// IsItem is set where the segment is known to step into a list. It only affects printing.
	IsItem bool
}

// Of makes a path from the texts of its segments.
func Of(texts ...string) Path {
	path := make(Path, len(texts))
	for i, text := range texts {
		path[i].Text = text
	}
	return path
}

// Key returns the path of a field of the map that p leads to.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Segment{Text: key}) }

// Index returns the path of an item of the list that p leads to.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Item(i)) }

// Select returns the path of the item that has a value under a key.
func (p Path) Select(key, value string) Path {
	return append(slices.Clip(p), Segment{Text: "[" + key + "=" + value + "]", IsItem: true})
}

// Is reports whether the path has exactly these segments.
func (p Path) Is(texts ...string) bool {
	return slices.EqualFunc(p, texts, func(s Segment, text string) bool { return s.Text == text })
}

// HasSuffix reports whether the path ends in these segments.
func (p Path) HasSuffix(texts ...string) bool { return p[max(0, len(p)-len(texts)):].Is(texts...) }

// Item returns the segment for a position in a list.
func Item(i int) Segment { return Segment{Text: strconv.Itoa(i), IsItem: true} }

func (s Segment) String() string { return s.Text }

// Index reads a segment that is a number.
func (s Segment) Index() (int, bool) {
	if s.Text == "" || s.Text[0] > '9' {
		return 0, false // spares Atoi's error for the usual key
	}
	i, err := strconv.Atoi(s.Text)
	return i, err == nil && i >= 0
}

// Selector takes a segment such as [name=main] apart.
func (s Segment) Selector() (key, value string, ok bool) {
	if len(s.Text) < 2 || s.Text[0] != '[' || s.Text[len(s.Text)-1] != ']' {
		return "", "", false
	}
	return strings.Cut(s.Text[1:len(s.Text)-1], "=")
}

// IsWildcard reports whether the segment stands for every item of a list, as in a replacement's target.
func (s Segment) IsWildcard() bool { return s.Text == "*" }
