package node

import (
	"slices"
	"strconv"
	"strings"
)

// Equal reports whether two nodes hold the same value, however it is spelt and whatever the order
// of keys. An absent node equals null, and 1 equals 1.0.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a.Kind() < Map && b.Kind() < Map:
		return equalScalars(a, b)
	case a.Kind() != b.Kind() || len(a.kids()) != len(b.kids()):
		return false
	case a.kind == Map:
		return equalFields(a, b)
	}
	return slices.EqualFunc(a.kids(), b.kids(), Equal)
}

func equalScalars(a, b *Node) bool {
	if a.Kind() == b.Kind() && a.Text() == b.Text() {
		return true
	}
	kindA, textA := a.canonical()
	kindB, textB := b.canonical()
	return textA == textB && (kindA == String) == (kindB == String)
}

func equalFields(a, b *Node) bool {
	var index keyIndex
	for i := 0; i < len(a.kids()); i += 2 {
		j := i
		if key := a.kids()[i].text(); b.kids()[j].text() != key {
			j = index.find(b.kids(), key)
		}
		if j < 0 || !Equal(a.kids()[i+1], b.kids()[j+1]) {
			return false
		}
	}
	return true
}

// keyIndex finds keys among pairs that only grow, without quadratic work on a large map.
type keyIndex struct {
	at      map[string]int
	indexed int
}

func (x *keyIndex) find(pairs []*Node, key string) int {
	const worthIndexing = 64
	if len(pairs) < worthIndexing {
		return indexOf(pairs, key)
	}
	if x.at == nil {
		x.at = make(map[string]int, cap(pairs)/2)
	}
	for ; x.indexed < len(pairs); x.indexed += 2 {
		x.at[pairs[x.indexed].text()] = x.indexed
	}
	if i, ok := x.at[key]; ok {
		return i
	}
	return -1
}

// Contains reports whether the node or anything below it, keys included, passes a test.
func (n *Node) Contains(test func(*Node) bool) bool {
	return !n.each(func(part *Node) bool { return !test(part) })
}

// Size counts the nodes of the tree, keys included, and a shared one each time that it appears.
func (n *Node) Size() int {
	if n == nil {
		return 0
	}
	size := 1
	for _, kid := range n.kids() {
		size += kid.Size()
	}
	return size
}

// TextSize counts the bytes of the tree's keys and scalars, as Size counts nodes.
func (n *Node) TextSize() int {
	if n == nil {
		return 0
	}
	size := len(n.text())
	for _, kid := range n.kids() {
		size += kid.TextSize()
	}
	return size
}

// Depth counts the maps and lists on the longest way down the tree; a scalar has none.
func (n *Node) Depth() int {
	if n.Kind() < Map {
		return 0
	}
	below := 0
	for _, kid := range n.kids() {
		below = max(below, kid.Depth())
	}
	return below + 1
}

// PathTo returns the field path, such as patches[0].path, of the node or key that starts at a
// position, or "" if there is none. A block map starts where its first key does; the key wins.
func (n *Node) PathTo(line, column int) string {
	return n.pathWhere(func(found *Node) bool { return int(found.origin.Line) == line && int(found.origin.Column) == column })
}

// PathToBlock returns the field path of the literal block, such as an inline patch, that holds a line.
func (n *Node) PathToBlock(line int) string {
	return n.pathWhere(func(found *Node) bool {
		first := int(found.origin.Line)
		return found.indent > 0 && first < line && line <= first+strings.Count(found.text(), "\n")+1
	})
}

// PathOf returns the field path of a node within the tree, or "" if it is not there.
func (n *Node) PathOf(inner *Node) string {
	return n.pathWhere(func(found *Node) bool { return found == inner })
}

func (n *Node) pathWhere(match func(*Node) bool) string {
	path, _ := n.search(match)
	return strings.TrimPrefix(path, ".")
}

func (n *Node) search(match func(*Node) bool) (path string, found bool) {
	for key, value := range n.Fields() {
		if below, ok := value.search(match); ok || match(key) {
			return "." + key.text() + below, true
		}
	}
	for i, item := range n.Items() {
		if below, ok := item.search(match); ok {
			return "[" + strconv.Itoa(i) + "]" + below, true
		}
	}
	return "", n != nil && match(n)
}
