package patch

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// condition asks for an item that has a field with the given text, or with any if open is set.
type condition struct {
	key, text string
	open      bool
}

// pairKeys asks for each value under the key at its position. A gap matches any value.
func pairKeys(keys []string, values identity) []condition {
	conditions := make([]condition, len(values))
	for i, value := range values {
		conditions[i] = condition{key: keys[i], text: value, open: value == ""}
	}
	return conditions
}

// givenKeys asks for the values that an identity has, or if it has none, for empty ones.
func givenKeys(keys []string, id identity) []condition {
	var conditions []condition
	allGaps := slices.Max(id) == ""
	for i, value := range id {
		if value != "" || allGaps {
			conditions = append(conditions, condition{key: keys[i], text: value})
		}
	}
	return conditions
}

// keyedList is a list under edit whose items can be found by their merge keys.
type keyedList struct {
	keys []string
	// items keeps a nil where one was removed, so that positions hold.
	items []*node.Node
	// index gives the positions that meet a condition, and some that once did.
	index map[condition][]int
	// hollow gives the positions of nulls and empty maps, which go at the next set.
	hollow []int
}

func newKeyedList(keys []string, items []*node.Node) *keyedList {
	l := &keyedList{keys: keys, items: make([]*node.Node, 0, len(items)), index: make(map[condition][]int, len(items))}
	for _, item := range items {
		l.add(item)
	}
	return l
}

func (l *keyedList) add(item *node.Node) {
	l.items = append(l.items, nil)
	l.replace([]int{len(l.items) - 1}, item)
}

// replace puts an item at each position, or with nil removes those there.
func (l *keyedList) replace(positions []int, item *node.Node) {
	for _, at := range positions {
		old := l.items[at]
		l.items[at] = item
		if item != nil && isNullOrEmptyMap(item) {
			l.hollow = append(l.hollow, at)
		}
		for _, key := range l.keys {
			c := condition{key: key, text: item.Get(key).Text()}
			if item.Get(key) != nil && !c.holds(old) {
				l.index[c] = append(l.index[c], at)
			}
		}
	}
}

// update changes an item that meets the conditions, wherever it stands: kustomize edits in place,
// and can list one item several times.
func (l *keyedList) update(conditions []condition, old, item *node.Node) {
	if item != old {
		l.replace(slices.DeleteFunc(l.find(conditions), func(at int) bool { return l.items[at] != old }), item)
	}
}

// set puts an item in place of all that meet the conditions, or last if none does.
func (l *keyedList) set(conditions []condition, item *node.Node) {
	for _, at := range l.hollow {
		if isNullOrEmptyMap(l.items[at]) {
			l.items[at] = nil
		}
	}
	l.hollow = nil
	positions := l.find(conditions)
	l.replace(positions, item)
	if len(positions) == 0 && item != nil {
		l.add(item)
	}
}

// find returns the positions of the items that meet all conditions.
func (l *keyedList) find(conditions []condition) []int {
	return collect.Filter(l.candidates(conditions), func(at int) bool {
		return !slices.ContainsFunc(conditions, func(c condition) bool { return !c.holds(l.items[at]) })
	})
}

// candidates returns the positions that meet the most telling of the conditions.
func (l *keyedList) candidates(conditions []condition) []int {
	best := conditions[0]
	for _, c := range conditions[1:] {
		if best.open || !c.open && len(l.index[c]) < len(l.index[best]) {
			best = c
		}
	}
	if best.open {
		all := make([]int, len(l.items))
		for i := range all {
			all[i] = i
		}
		return all
	}
	l.index[best] = slices.DeleteFunc(l.index[best], func(at int) bool { return !best.holds(l.items[at]) })
	return l.index[best]
}

func (c condition) holds(item *node.Node) bool {
	value := item.Get(c.key)
	return value != nil && (c.open || value.Text() == c.text)
}

// first returns the item at the first of the positions, if there is one.
func (l *keyedList) first(positions []int) *node.Node {
	if len(positions) == 0 {
		return nil
	}
	return l.items[positions[0]]
}

func (l *keyedList) remaining() []*node.Node {
	return slices.DeleteFunc(slices.Clone(l.items), func(item *node.Node) bool { return item == nil })
}
