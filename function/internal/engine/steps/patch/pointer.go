package patch

import (
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// pointer is a JSON pointer (RFC 6901).
type pointer struct {
	source   *node.Node
	segments fieldpath.Path
}

// leniency says what the last segment of a pointer may name, besides a value that exists.
type leniency uint8

const (
	mustExist  leniency = iota
	mayLackKey          // a key that the map does not have
	mayAppend           // that, or the end of a list
)

// listIndex reads a segment as a position in a list. A negative one counts from the end.
func listIndex(segment string, length int, allowed leniency) (index int, valid bool) {
	if allowed == mayAppend {
		if segment == "-" {
			return length, true
		}
		length++
	}
	index, err := strconv.Atoi(segment)
	if index < 0 {
		index += length
	}
	return index, err == nil && 0 <= index && index < length
}

// location is where a pointer leads in a resource, or how far it got.
type location struct {
	operation *operation
	pointer   pointer
	root      *node.Node
	// walked is the segments followed so far, with each list index counted from the start.
	walked fieldpath.Path
	// parent holds value, which is nil if nothing is there. index is its position in a list.
	parent, value *node.Node
	index         int
}

func locate(root *node.Node, o *operation, p pointer, last leniency) (*location, error) {
	at := &location{operation: o, pointer: p, root: root, value: root, walked: make(fieldpath.Path, 0, len(p.segments))}
	for i, segment := range p.segments {
		allowed := mustExist
		if i == len(p.segments)-1 {
			allowed = last
		}
		if err := at.descend(segment, allowed); err != nil {
			return nil, err
		}
	}
	return at, nil
}

func (at *location) descend(segment fieldpath.Segment, allowed leniency) error {
	at.parent, at.value = at.value, nil
	segment.IsItem = at.parent.Kind() == node.List
	at.walked = append(at.walked, segment)
	switch at.parent.Kind() {
	case node.Map:
	case node.List:
		if err := at.pickItem(segment, allowed); err != nil {
			return err
		}
		segment = fieldpath.Item(at.index)
		at.walked[len(at.walked)-1] = segment
	default:
		return at.belowScalar()
	}
	if at.value = segment.Child(at.parent); at.value == nil && allowed == mustExist {
		return at.missingKey()
	}
	return nil
}

// pickItem sets the index from a number, or from a selector such as [name=web] that one item matches.
func (at *location) pickItem(segment fieldpath.Segment, allowed leniency) error {
	if _, _, isSelector := segment.Selector(); !isSelector {
		var valid bool
		if at.index, valid = listIndex(segment.Text, at.parent.Len(), allowed); !valid {
			return at.badIndex(allowed)
		}
		return nil
	}
	var matches []int
	for i, item := range at.parent.Items() {
		if segment.Selects(item) {
			matches = append(matches, i)
		}
	}
	if len(matches) != 1 {
		return at.badSelector(matches)
	}
	at.index, at.operation.selectingPath = matches[0], at.pointer.source
	return nil
}

// set returns the root with a value in place of the one at this location.
func (at *location) set(value *node.Node) *node.Node {
	value = value.InheritComments(at.value)
	if len(at.walked) == 0 {
		return value
	}
	if key := at.lastSegment(); at.value == nil && node.Resolve(key) != node.String { // in JSON every key has quotes
		return at.withParent(at.parent.WithNew(node.NewString(key, value.Origin()).WithStyle(node.DoubleQuoted), value))
	}
	return at.withParent(at.walked[len(at.walked)-1:].Replace(at.parent, value))
}

// insert is set, except that in a list it makes room.
func (at *location) insert(value *node.Node) *node.Node {
	if at.parent.Kind() == node.Map {
		return at.set(value)
	}
	items := at.parent.Items()
	return at.withParent(at.parent.WithChildren(slices.Concat(items[:at.index], []*node.Node{value}, items[at.index:])))
}

// remove returns the root without the value at this location.
func (at *location) remove() *node.Node {
	if at.parent.Kind() == node.Map {
		return at.withParent(at.parent.Without(at.lastSegment()))
	}
	items := at.parent.Items()
	return at.withParent(at.parent.WithChildren(slices.Concat(items[:at.index], items[at.index+1:])))
}

// withParent returns the root with another map or list in place of this location's parent.
func (at *location) withParent(parent *node.Node) *node.Node {
	if len(at.walked) == 1 {
		return parent
	}
	return at.walked[:len(at.walked)-1].Replace(at.root, node.Encoded(parent))
}
