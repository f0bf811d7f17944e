package inplace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// undo returns a value as it was before a change, or nil if it was absent. A field that no longer
// holds what the step wrote has been changed by someone else, and stays.
func (t *texts) undo(n *node.Node, c *change) *node.Node {
	switch {
	case c == nil || n == nil:
		return n
	case c.in != nil && n.Kind() >= node.Map:
		undone := t.undoWithin(n, c)
		if undone.IsEmpty() && !n.IsEmpty() && c.was == "" {
			return nil
		}
		return undone
	case c.now == "" || c.now != anyValue && c.now != digest(n):
		return n
	case c.was == "":
		return nil
	}
	return t.parse(c.was).InheritComments(n)
}

// anyValue takes the place of a digest where the value that the step wrote is not known.
const anyValue = "*"

func (t *texts) undoWithin(n *node.Node, c *change) *node.Node {
	if n.Kind() == node.List {
		return t.undoEntries(n, c)
	}
	return t.undoFields(n, c)
}

// comeback is a field, as its key and value, or an entry that returns to its earlier position.
type comeback struct {
	at    int
	nodes []*node.Node
}

func withComebacks(children []*node.Node, comebacks []comeback) []*node.Node {
	slices.SortStableFunc(comebacks, func(a, b comeback) int { return cmp.Compare(a.at, b.at) })
	for _, back := range comebacks {
		size := len(back.nodes)
		children = slices.Insert(children, min(max(back.at, 1)-1, len(children)/size)*size, back.nodes...)
	}
	return children
}

func (t *texts) undoFields(n *node.Node, c *change) *node.Node {
	pairs := make([]*node.Node, 0, 2*n.Len())
	for key, value := range n.Fields() {
		switch inner := c.in[key.Text()]; {
		case inner != nil && inner.isRemoval() && value.IsEmpty(): // as `kpt pkg update` puts it back
			continue
		case inner != nil && inner.isRemoval():
			value = union(t.parse(inner.was).Get(key.Text()), value)
		default:
			value = t.undo(value, inner)
		}
		if value != nil {
			pairs = append(pairs, key, value)
		}
	}
	var comebacks []comeback
	current := fieldsOf(n)
	for _, key := range slices.Sorted(maps.Keys(c.in)) {
		if inner := c.in[key]; inner.isRemoval() && current(key).IsEmpty() {
			if holder := t.parse(inner.was); holder.Get(key) != nil {
				comebacks = append(comebacks, comeback{inner.at, []*node.Node{holder.Key(key), holder.Get(key)}})
			}
		}
	}
	return n.WithChildren(withComebacks(pairs, comebacks))
}

func (t *texts) undoEntries(n *node.Node, c *change) *node.Node {
	current, items := entriesOf(n), slices.Clone(n.Items())
	var comebacks []comeback
	dropped := map[string]int{} // by digest
	for _, key := range slices.Sorted(maps.Keys(c.in)) {
		inner := c.in[key]
		if inner.isRemoval() {
			old := append(slices.Clip(t.parse(inner.was).Items()), nil)[0]
			switch namesakes := current.byName[nameOf(old)]; {
			case old == nil:
			case current.countLike(old) <= inner.twins:
				comebacks = append(comebacks, comeback{inner.at, []*node.Node{old}})
			case len(namesakes) == 1 && items[namesakes[0]] != nil: // an update has put back what it changed
				at := namesakes[0]
				comebacks, items[at] = append(comebacks, comeback{inner.at, []*node.Node{union(old, items[at])}}), nil
			}
			continue
		}
		switch i := current.find(key); {
		case i < 0 || items[i] == nil:
		case inner.isAddition():
			if current.digests[i] == inner.now && len(current.byDigest[inner.now])-dropped[inner.now] > inner.twins {
				items[i] = nil
				dropped[inner.now]++
			}
		default:
			if items[i] = cmp.Or(t.undo(items[i], inner), items[i].WithChildren(nil)); inner.at > 0 {
				comebacks, items[i] = append(comebacks, comeback{inner.at, []*node.Node{items[i]}}), nil
			}
		}
	}
	items = slices.DeleteFunc(items, func(item *node.Node) bool { return item == nil })
	return n.WithChildren(withComebacks(items, comebacks))
}

// union returns a value that a step removed, with what has been put in its place since. An update
// brings only the fields that changed upstream.
func union(removed, current *node.Node) *node.Node {
	switch kind := current.Kind(); {
	case removed.Kind() != kind || kind < node.Map:
		return current
	case kind == node.List:
		return unionOfEntries(removed, current)
	}
	for key, value := range current.Fields() {
		removed = removed.With(key.Text(), union(removed.Get(key.Text()), value))
	}
	return removed
}

// unionOfEntries completes each entry from the removed one that has its name, or else all of its fields.
func unionOfEntries(removed, current *node.Node) *node.Node {
	if current.IsEmpty() {
		return removed
	}
	olds, items := entriesOf(removed), slices.Clone(current.Items())
	for i, item := range items {
		isPartOf := func(old *node.Node) bool { return nameOf(item) == "" && node.Equal(union(old, item), old) }
		if namesakes := olds.byName[nameOf(item)]; len(namesakes) == 1 {
			items[i] = union(olds.items[namesakes[0]], item)
		} else if at := slices.IndexFunc(olds.items, isPartOf); at >= 0 && olds.countLike(item) == 0 {
			items[i] = olds.items[at]
		}
	}
	return removed.WithChildren(items)
}
