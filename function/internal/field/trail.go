package field

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// Trail is the exact way to a field of one tree.
type Trail []hop

// hop is a key of a map, or an index of a list.
type hop struct {
	key   string
	index int
}

func (h hop) from(parent *node.Node) *node.Node {
	if parent.Kind() == node.List {
		return parent.Items()[h.index]
	}
	return parent.Get(h.key)
}

// Value returns the field, given the trail's own tree or that tree masked.
func (t Trail) Value(root *node.Node) *node.Node {
	for _, h := range t {
		if root.IsScalar() { // a mask
			break
		}
		root = h.from(root)
	}
	return root
}

// Path spells the trail, given its own tree.
func (t Trail) Path(root *node.Node) Path {
	var path Path
	for _, h := range t {
		if root.Kind() == node.List {
			path = path.Item(h.from(root), Identifier(root), h.index)
		} else {
			path = path.Key(h.key)
		}
		root = h.from(root)
	}
	return path
}

// Follow returns the way to the same field in another version of the trail's tree, if it is there.
func (t Trail) Follow(root, other *node.Node) (Trail, bool) {
	followed := slices.Clone(t)
	for i, h := range t {
		if other.Kind() != root.Kind() {
			return nil, false
		}
		if root.Kind() == node.List {
			if followed[i].index = counterpart(root, other, h.index); followed[i].index < 0 {
				return nil, false
			}
		}
		root, other = h.from(root), followed[i].from(other)
	}
	return followed, other != nil
}

// counterpart returns where an item is in another version of its list, or -1. In a list that kept
// its length, an item that is not found is taken to have been edited in its place.
func counterpart(list, other *node.Node, index int) int {
	item, identifier := list.Items()[index], Identifier(list, other)
	isSame := func(candidate *node.Node) bool {
		return node.Equal(item, candidate) || identifier != "" && node.Equal(item.Get(identifier), candidate.Get(identifier))
	}
	if index < other.Len() && isSame(other.Items()[index]) {
		return index
	}
	if found := slices.IndexFunc(other.Items(), isSame); found >= 0 || list.Len() != other.Len() {
		return found
	}
	return index
}

// Find reads a user's path. Beside the spelling of Path it takes kustomize's, and keys with dots
// need no brackets.
func Find(root *node.Node, path string) (Trail, error) {
	var trail Trail
	for value := root; path != ""; {
		path = strings.TrimPrefix(path, ".")
		next, rest, found := firstHop(value, path)
		if !found {
			step, _ := cutStep(path)
			return nil, missing(trail.Path(root), step, value)
		}
		trail, value, path = append(trail, next), next.from(value), rest
	}
	return trail, nil
}

func firstHop(parent *node.Node, path string) (next hop, rest string, found bool) {
	step, rest := cutStep(path)
	key, want, selects := strings.Cut(step, "=")
	for i, item := range parent.Items() {
		if step == strconv.Itoa(i) || selects && item.Get(key).IsScalar() && item.Get(key).Text() == want {
			return hop{index: i}, rest, true
		}
	}
	rest = path
	for key := range parent.Fields() { // the longest key that the path starts with
		for _, spelling := range []string{key.Text(), "[" + key.Text() + "]"} {
			after, ok := strings.CutPrefix(path, spelling)
			if ok && len(after) < len(rest) && (after == "" || after[0] == '.' || after[0] == '[') {
				next, rest, found = hop{key: key.Text()}, after, true
			}
		}
	}
	return next, rest, found
}

func cutStep(path string) (step, rest string) {
	if inner, ok := strings.CutPrefix(path, "["); ok {
		step, rest, _ = strings.Cut(inner, "]")
		return step, rest
	}
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}

func missing(reached Path, step string, parent *node.Node) error {
	text := fmt.Sprintf("there is no %q", step)
	if reached != "" {
		text += " in " + string(reached)
	}
	if nearest := report.Nearest(step, steps(parent)); nearest != "" {
		text += "; did you mean " + nearest + "?"
	} else if parent.Kind() == node.List && parent.Len() > 0 {
		text += "; pick one of the list's items, as in " + string(reached.Item(parent.Items()[0], Identifier(parent), 0))
	}
	return errors.New(text)
}

// steps lists the steps that lead on from a node.
func steps(parent *node.Node) []string {
	var known []string
	for key := range parent.Fields() {
		known = append(known, key.Text())
	}
	if identifier := Identifier(parent); identifier != "" {
		for _, item := range parent.Items() {
			known = append(known, identifier+"="+item.Get(identifier).Text())
		}
	}
	return known
}
