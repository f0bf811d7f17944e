package edit

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// keyOf finds a key without regard to case, as kustomize does. It returns nil if there is none.
func keyOf(in *node.Node, key string) (found *node.Node) {
	for candidate := range in.Fields() {
		if strings.EqualFold(candidate.Text(), key) {
			found = candidate
		}
	}
	return found
}

func get(in *node.Node, key string) *node.Node {
	if found := keyOf(in, key); found != nil {
		return in.Get(found.Text())
	}
	return nil
}

// textOf returns a field's text, or "" if it is absent or null.
func textOf(in *node.Node, key string) string { return get(in, key).TextOrEmpty() }

func isTrue(in *node.Node, key string) bool { return node.AsYAML11(get(in, key)).Bool() }

// with sets a field under the spelling that the map has for it. An empty value removes the field.
func with(in *node.Node, key string, value *node.Node) *node.Node {
	old := keyOf(in, key)
	switch {
	case value.IsEmpty():
		return without(in, key)
	case old != nil:
		return in.With(old.Text(), value)
	}
	return in.WithNew(newText(key), value)
}

func without(in *node.Node, key string) *node.Node {
	for old := keyOf(in, key); old != nil; old = keyOf(in, key) {
		in = in.Without(old.Text())
	}
	return in
}

// withText sets a field to a string, or removes it for "".
func withText(in *node.Node, key, text string) *node.Node {
	if text == "" {
		return without(in, key)
	}
	return with(in, key, newText(text))
}

// renamed gives a field another key and value, in the same place.
func renamed(in *node.Node, from, to string, value *node.Node) *node.Node {
	in = without(in, to)
	oldKey := keyOf(in, from)
	var pairs []*node.Node
	for key, old := range in.Fields() {
		if key == oldKey {
			key, old = key.WithText(to), value
		}
		pairs = append(pairs, key, old)
	}
	return in.WithChildren(pairs)
}

func newText(text string) *node.Node { return node.NewString(text, report.Place{}) }

func newTexts(texts []string) []*node.Node { return collect.Map(texts, newText) }

func newTrue() *node.Node { return node.NewScalar(node.Bool, "true", report.Place{}) }

func newInt(digits string) *node.Node { return node.NewScalar(node.Int, digits, report.Place{}) }

func newList(items ...*node.Node) *node.Node { return node.NewList(report.Place{}, items...) }

// newMap makes a map from keys and texts in turn, and leaves out the texts that are empty.
func newMap(keysAndTexts ...string) *node.Node {
	m := node.NewMap(report.Place{})
	for i := 0; i < len(keysAndTexts); i += 2 {
		m = withText(m, keysAndTexts[i], keysAndTexts[i+1])
	}
	return m
}
