// Package node is the YAML tree that everything else works on, with its reader and writers.
//
// A node never changes once made. An edit returns a new node that shares all that it did not
// touch, so a base is parsed once however many layers use it, and pointer equality means
// "unchanged". A nil *Node is an absent value, and every reading method accepts it.
package node

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Kind is the type of a node's value.
type Kind uint8

// The kinds. Those before Map are scalars.
const (
	Null Kind = iota
	String
	Int
	Float
	Bool
	Timestamp
	Map
	List
)

func (k Kind) String() string {
	return [...]string{"null", "a string", "an integer", "a number", "a boolean", "a timestamp", "a map", "a list"}[k]
}

// Admits reports whether a text that spells one kind may stand in a field of this kind.
func (k Kind) Admits(spelt Kind) bool { return k == spelt || k == Float && spelt == Int }

// Style is how a node was written. kustomize lets a value inherit the style of the one that it
// overwrites, and quotes make a string, so style can decide a type.
type Style uint8

// The styles.
const (
	Plain Style = iota
	// Inferred is a plain scalar that a step made from bare text: its kind follows its text.
	Inferred
	SingleQuoted
	DoubleQuoted
	Literal
	Folded
	Flow
	// FlowAsBlock is flow style to kustomize, but not by the author's wish, so it is written as a
	// block. A {} that a step has added to is one.
	FlowAsBlock
)

func (s Style) isFlow() bool { return s >= Flow }

// Quoted reports whether the style makes any text a string.
func (s Style) Quoted() bool { return SingleQuoted <= s && s <= Folded }

// Node is a scalar, a map or a list, and knows where it was written.
type Node struct {
	kind   Kind
	style  Style
	indent uint16 // how far a literal block's lines are indented in its file, or 0 if that is unknown
	// length is that of the text, or minus the number of children. See content.go.
	length  int32
	content unsafe.Pointer
	origin  report.Place
	notes   *notes
}

// notes holds what few nodes have.
type notes struct {
	head, line, foot string // comments
	tag              string // as written, such as !secret
	links            []Link
	secrets          []string // see secret.go
	repeatedKey      *Node    // the earlier of two equal keys in this map's text
	repeatedValue    *Node    // and its value
	asWritten        *Node    // see AsWritten
	reading          Reading  // of a document
	formerKind       Kind
}

// NewString makes a string.
func NewString(text string, origin report.Place) *Node {
	return NewScalar(String, text, origin)
}

// NewScalar makes a scalar of a given kind. The text must be a spelling of that kind.
func NewScalar(kind Kind, text string, origin report.Place) *Node {
	return (&Node{kind: kind, origin: origin}).setText(text)
}

// NewMap makes a map from keys and values in turn, and keeps the slice.
func NewMap(origin report.Place, pairs ...*Node) *Node {
	return (&Node{kind: Map, origin: origin}).setKids(pairs)
}

// NewList makes a list, and keeps the slice.
func NewList(origin report.Place, items ...*Node) *Node {
	return (&Node{kind: List, origin: origin}).setKids(items)
}

// Kind returns the node's kind; an absent node is Null.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// IsNull reports whether the node is absent or null.
func (n *Node) IsNull() bool { return n.Kind() == Null }

// IsScalar reports whether the node is present and neither a map nor a list.
func (n *Node) IsScalar() bool { return n != nil && n.kind < Map }

// IsEmpty reports whether the node is absent, null, {} or [].
func (n *Node) IsEmpty() bool { return n.IsNull() || n.kind >= Map && len(n.kids()) == 0 }

// Style returns how the node was written.
func (n *Node) Style() Style {
	if n == nil {
		return Plain
	}
	return n.style
}

// Tag returns the tag that the value was written with, or "". A resource loses its tags, as in
// kustomize, so neither Equal nor a writer of this package looks at them.
func (n *Node) Tag() string {
	if n == nil || n.notes == nil {
		return ""
	}
	return n.notes.tag
}

// LineComment returns the comment after the node on its line, with its #.
func (n *Node) LineComment() string { return n.noted().line }

// Origin returns the place that set this value.
func (n *Node) Origin() report.Place {
	if n == nil {
		return report.Place{}
	}
	return n.origin
}

// Text returns a scalar as it was spelt, without quotes, so a null may be "", "~" or "null".
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text()
}

// TextOrEmpty is Text, but "" for a null however it is spelt.
func (n *Node) TextOrEmpty() string {
	if n.IsNull() {
		return ""
	}
	return n.Text()
}

// Len counts a map's fields or a list's items.
func (n *Node) Len() int {
	switch n.Kind() {
	case Map:
		return len(n.kids()) / 2
	case List:
		return len(n.kids())
	default:
		return 0
	}
}

// Items returns a list's items, which the caller must not change.
func (n *Node) Items() []*Node {
	if n.Kind() != List {
		return nil
	}
	return n.kids()
}

// Fields yields a map's keys and values in their order.
func (n *Node) Fields() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		if n.Kind() != Map {
			return
		}
		for pairs := n.kids(); len(pairs) >= 2; pairs = pairs[2:] {
			if !yield(pairs[0], pairs[1]) {
				return
			}
		}
	}
}

// FieldMap returns a map's values by their keys, for many look-ups.
func (n *Node) FieldMap() map[string]*Node {
	fields := map[string]*Node{}
	for key, value := range n.Fields() {
		fields[key.Text()] = value
	}
	return fields
}

// All yields the node and everything below it, keys included, in the order of the text.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.each(yield) }
}

func (n *Node) each(yield func(*Node) bool) bool {
	return n == nil || yield(n) && !slices.ContainsFunc(n.kids(), func(kid *Node) bool { return !kid.each(yield) })
}

// Keys returns a map's keys in their order.
func (n *Node) Keys() []string {
	keys := make([]string, 0, n.Len())
	for key := range n.Fields() {
		keys = append(keys, key.text())
	}
	return keys
}

// Get follows keys through nested maps, and returns nil where there is no such field.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := n.indexOf(key)
		if i < 0 {
			return nil
		}
		n = n.kids()[i+1]
	}
	return n
}

// Key returns the node of a map's key, whose origin is the line that a field starts on.
func (n *Node) Key(key string) *Node {
	if i := n.indexOf(key); i >= 0 {
		return n.kids()[i]
	}
	return nil
}

func (n *Node) indexOf(key string) int {
	if n.Kind() != Map {
		return -1
	}
	return indexOf(n.kids(), key)
}

func indexOf(pairs []*Node, key string) int {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i].text() == key {
			return i
		}
	}
	return -1
}
