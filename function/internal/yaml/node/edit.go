package node

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// With returns the map with a field set. A new field goes last, and a null becomes a map.
func (n *Node) With(key string, value *Node) *Node {
	i := n.indexOf(key)
	switch {
	case i >= 0 && n.kids()[i+1] == value:
		return n
	case i >= 0:
		edited := n.withOwnChildren(0)
		edited.kids()[i+1] = value
		return edited
	}
	return n.WithNew(NewString(key, value.origin), value)
}

// WithNew is With for a key that the map does not have.
func (n *Node) WithNew(key, value *Node) *Node {
	if n.Kind() != Map {
		return NewMap(value.origin, key, value)
	}
	edited := n.withOwnChildren(2)
	pairs := edited.kids()
	pairs[len(pairs)-2], pairs[len(pairs)-1] = key, value
	return edited
}

// Put returns the map with a value set below nested keys, making the maps on the way.
func (n *Node) Put(value *Node, keys ...string) *Node {
	if len(keys) == 0 {
		return value
	}
	return n.With(keys[0], n.Get(keys[0]).Put(value, keys[1:]...))
}

// Without returns the map less a field.
func (n *Node) Without(key string) *Node {
	i := n.indexOf(key)
	if i < 0 {
		return n
	}
	return n.WithChildren(slices.Concat(n.kids()[:i], n.kids()[i+2:]))
}

// Children returns a copy of a list's items, or of a map's keys and values in turn.
func (n *Node) Children() []*Node { return slices.Clone(n.kids()) }

// WithChildren returns the list with other items, or the map with other keys and values in
// turn. It keeps the slice.
func (n *Node) WithChildren(kids []*Node) *Node {
	return n.copyInto(new(Node), kids)
}

func (n *Node) copyInto(edited *Node, kids []*Node) *Node {
	*edited = *n
	edited.setKids(kids)
	if len(n.kids()) == 0 && n.style == Flow {
		edited.style = FlowAsBlock
	}
	return edited
}

// withOwnChildren returns a copy of n whose children the caller may set, and some more after them.
// Every edit makes one for each level of its path, so a small one takes a single allocation.
func (n *Node) withOwnChildren(more int) *Node {
	var edited *Node
	var kids []*Node
	switch size := len(n.kids()) + more; {
	case size <= 5:
		both := new(nodeAnd[[5]*Node])
		edited, kids = &both.node, both.kids[:size]
	case size <= 9:
		both := new(nodeAnd[[9]*Node])
		edited, kids = &both.node, both.kids[:size]
	default:
		edited, kids = new(Node), make([]*Node, size)
	}
	copy(kids, n.kids())
	return n.copyInto(edited, kids)
}

type nodeAnd[Array any] struct {
	node Node
	kids Array
}

// EditChildren passes each value of a map or item of a list through edit, and returns n itself
// if none changed. The key is nil for an item.
func (n *Node) EditChildren(edit func(key, child *Node) *Node) *Node {
	if n.Kind() < Map {
		return n
	}
	first, stride := 0, 1
	if n.kind == Map {
		first, stride = 1, 2
	}
	edited, kids := n, n.kids()
	for i := first; i < len(kids); i += stride {
		var key *Node
		if n.kind == Map {
			key = kids[i-1]
		}
		if child := edit(key, kids[i]); child != kids[i] {
			if edited == n {
				edited = n.withOwnChildren(0)
			}
			edited.kids()[i] = child
		}
	}
	return edited
}

// WithOrigin returns the node as set by another place. Its children keep their origins.
func (n *Node) WithOrigin(origin report.Place) *Node {
	edited := *n
	edited.origin, edited.indent = origin, 0
	return &edited
}

// WithText returns the string with another text, as if that had been written in its place.
func (n *Node) WithText(text string) *Node {
	edited := n.respelt(n.kind, text, n.style)
	if edited != n && n.AsWritten() != n {
		edited = edited.withOwnNotes()
		edited.notes.asWritten = nil
	}
	return edited
}

// WithStyle returns the node in another style. Quotes make a scalar a string.
func (n *Node) WithStyle(style Style) *Node {
	if n.style == style {
		return n
	}
	edited := *n
	edited.style = style
	if style.Quoted() && n.kind < Map {
		if edited.kind = String; n.kind != String && n.style != Inferred {
			return edited.WithFormerKind(n.kind)
		}
	}
	return &edited
}

// Unfolded returns a folded block as a quoted string, which is printed as it is. See refolded.
func (n *Node) Unfolded() *Node {
	if n.Style() == Folded {
		return n.WithStyle(DoubleQuoted)
	}
	return n
}

// InheritComments returns n with the comments of old, the value that it replaces, unless n has its own.
func (n *Node) InheritComments(old *Node) *Node {
	if old == nil || old.notes == nil || old.notes.head == "" && old.notes.line == "" && old.notes.foot == "" {
		return n
	}
	edited := n.withOwnNotes()
	if own := edited.notes; own.head == "" && own.line == "" && own.foot == "" {
		own.head, own.line, own.foot = old.notes.head, old.notes.line, old.notes.foot
	}
	return edited
}

// withOwnNotes returns a copy of n whose notes the caller may set.
func (n *Node) withOwnNotes() *Node {
	edited := *n
	edited.notes = new(*n.noted())
	return &edited
}

var noNotes notes

// noted returns a node's notes for reading, even if it has none.
func (n *Node) noted() *notes {
	if n == nil || n.notes == nil {
		return &noNotes
	}
	return n.notes
}
