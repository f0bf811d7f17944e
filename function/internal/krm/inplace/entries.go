package inplace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// entries finds the entries of a list again after others have come, gone or moved.
type entries struct {
	items   []*node.Node
	digests []string
	// byName and byDigest hold indexes.
	byName, byDigest map[string][]int
}

const namedEntry = "name="

func entriesOf(list *node.Node) *entries {
	e := &entries{items: list.Items(), byName: map[string][]int{}, byDigest: map[string][]int{}}
	for i, item := range e.items {
		sum := digest(item)
		e.digests, e.byDigest[sum] = append(e.digests, sum), append(e.byDigest[sum], i)
		if name := nameOf(item); name != "" {
			e.byName[name] = append(e.byName[name], i)
		}
	}
	return e
}

func nameOf(entry *node.Node) string { return entry.Get("name").Text() }

// key returns "name=main" for an entry that alone has its name, and otherwise its index and digest.
func (e *entries) key(i int) string {
	if name := nameOf(e.items[i]); len(e.byName[name]) == 1 {
		return namedEntry + name
	}
	return strconv.Itoa(i) + "~" + e.digests[i]
}

// find returns the index of the entry that a key means, or -1. An entry that has no name and has
// changed is taken to be where it was.
func (e *entries) find(key string) int {
	if name, isNamed := strings.CutPrefix(key, namedEntry); isNamed {
		return append(slices.Clip(e.byName[name]), -1)[0]
	}
	number, sum, _ := strings.Cut(key, "~")
	i, err := strconv.Atoi(number)
	if equal := e.byDigest[sum]; len(equal) > 0 {
		nearest, _ := slices.BinarySearch(equal, i)
		return equal[min(nearest, len(equal)-1)]
	}
	if err != nil || i < 0 || i >= len(e.items) {
		return -1
	}
	return i
}

// countLike counts the entries with the name of another, or with its value if it has no name.
func (e *entries) countLike(entry *node.Node) int {
	if name := nameOf(entry); name != "" {
		return len(e.byName[name])
	}
	return len(e.byDigest[digest(entry)])
}

// editAt passes the value at a path of keys through edit, if the document has one there.
func editAt(n *node.Node, path []string, edit func(*node.Node) *node.Node) *node.Node {
	switch {
	case n == nil:
		return nil
	case len(path) == 0:
		return edit(n)
	case n.Kind() == node.List:
		if i := entriesOf(n).find(path[0]); i >= 0 {
			items := slices.Clone(n.Items())
			items[i] = editAt(items[i], path[1:], edit)
			return n.WithChildren(items)
		}
	case n.Get(path[0]) != nil:
		return n.With(path[0], editAt(n.Get(path[0]), path[1:], edit))
	}
	return n
}

func valueAt(doc *node.Node, path []string) (value *node.Node) {
	editAt(doc, path, func(found *node.Node) *node.Node {
		value = found
		return found
	})
	return value
}

// editScalars passes each scalar value through edit.
func editScalars(n *node.Node, edit func(*node.Node) *node.Node) *node.Node {
	if n.IsScalar() {
		return edit(n)
	}
	return n.EditChildren(func(_, child *node.Node) *node.Node { return editScalars(child, edit) })
}

func hasScalar(n *node.Node, test func(*node.Node) bool) (found bool) {
	editScalars(n, func(scalar *node.Node) *node.Node {
		found = found || test(scalar)
		return scalar
	})
	return found
}
