package node

import (
	"math"
	"unsafe"
)

// A node has either a text or children, so one pointer and one length hold both, as in slog.Value.
// That nearly halves a tree. Only this file touches the two fields.

// text returns a scalar's text, and "" for a map or a list.
func (n *Node) text() string {
	if n.length <= 0 {
		return ""
	}
	return unsafe.String((*byte)(n.content), n.length)
}

// kids returns a list's items, or a map's keys and values in turn.
func (n *Node) kids() []*Node {
	if n.length >= 0 {
		return nil
	}
	return unsafe.Slice((**Node)(n.content), -n.length)
}

// setText is for a node that is being made, and has its kind. A map or a list takes no text.
func (n *Node) setText(text string) *Node {
	if n.kind < Map {
		n.content, n.length = unsafe.Pointer(unsafe.StringData(text)), narrow(len(text))
	}
	return n
}

// setKids is like setText, and keeps the slice. A scalar takes no children.
func (n *Node) setKids(kids []*Node) *Node {
	if n.kind >= Map {
		n.content, n.length = unsafe.Pointer(unsafe.SliceData(kids)), -narrow(len(kids))
	}
	return n
}

// narrow never panics within the limits on input and output.
func narrow(length int) int32 {
	if length > math.MaxInt32 {
		panic("a node's content is too long")
	}
	return int32(length)
}
