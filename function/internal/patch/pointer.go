package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// pointer is a JSON pointer (RFC 6901).
type pointer struct {
	source   *node.Node
	segments []string
}

// parsePointer ignores whatever stands before the first slash, as kustomize does.
func parsePointer(text *node.Node) pointer {
	segments := strings.Split(text.Text(), "/")[1:]
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(strings.ReplaceAll(segment, "~1", "/"), "~0", "~")
	}
	return pointer{source: text, segments: segments}
}

func formatPointer(segments ...string) string {
	var text strings.Builder
	for _, segment := range segments {
		text.WriteString("/" + strings.ReplaceAll(strings.ReplaceAll(segment, "~", "~0"), "/", "~1"))
	}
	return text.String()
}

// leniency says what the last segment of a pointer may name, besides a value that exists.
type leniency uint8

const (
	mustExist  leniency = iota
	mayLackKey          // a key that the map does not have
	mayAppend           // that, or the end of a list
)

// location is where a pointer leads in a resource, or how far it got.
type location struct {
	operation *operation
	pointer   pointer
	// steps has one entry for each segment followed.
	steps []hop
	// value is nil if nothing is there.
	value *node.Node
}

type hop struct {
	parent *node.Node
	index  int // if the parent is a list
}

func locate(root *node.Node, o *operation, p pointer, last leniency) (*location, error) {
	at := &location{operation: o, pointer: p, value: root, steps: make([]hop, 0, len(p.segments))}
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

func (at *location) descend(segment string, allowed leniency) error {
	parent := at.value
	at.steps, at.value = append(at.steps, hop{parent: parent}), nil
	switch parent.Kind() {
	case node.Map:
		if at.value = parent.Get(segment); at.value == nil && allowed == mustExist {
			return at.missingKey()
		}
	case node.List:
		index, valid := listIndex(segment, parent.Len(), allowed)
		if !valid {
			return at.badIndex(allowed)
		}
		if at.steps[len(at.steps)-1].index = index; index < parent.Len() {
			at.value = parent.Items()[index]
		}
	default:
		return at.belowScalar()
	}
	return nil
}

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

// set returns the root with a value in place of the one at this location.
func (at *location) set(value *node.Node) *node.Node {
	return at.rebuild(len(at.steps), value.Over(at.value))
}

// insert is set, except that in a list it makes room.
func (at *location) insert(value *node.Node) *node.Node {
	last := len(at.steps) - 1
	h := at.steps[last]
	if h.parent.Kind() == node.Map {
		return at.set(value)
	}
	items := h.parent.Items()
	return at.rebuild(last, h.parent.WithChildren(slices.Concat(items[:h.index], []*node.Node{value}, items[h.index:])))
}

// remove returns the root without the value at this location.
func (at *location) remove() *node.Node {
	last := len(at.steps) - 1
	h := at.steps[last]
	if h.parent.Kind() == node.Map {
		return at.rebuild(last, h.parent.Without(at.pointer.segments[last]))
	}
	items := h.parent.Items()
	return at.rebuild(last, h.parent.WithChildren(slices.Concat(items[:h.index], items[h.index+1:])))
}

// rebuild returns the root with another value where the first depth segments lead.
func (at *location) rebuild(depth int, value *node.Node) *node.Node {
	for i, h := range slices.Backward(at.steps[:depth]) {
		value = node.Encoded(value)
		if h.parent.Kind() == node.Map {
			value = h.parent.With(at.pointer.segments[i], value)
			continue
		}
		items := slices.Clone(h.parent.Items())
		items[h.index] = value
		value = h.parent.WithChildren(items)
	}
	return value
}
