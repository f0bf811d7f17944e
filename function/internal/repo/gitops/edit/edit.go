// Package edit changes a kustomization, as both controllers do before they build it. The values
// that it adds keep their origins, so a result about one points into the object that gave it.
package edit

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Text makes a string that stays one, whatever it spells.
func Text(value string, at report.Place) *node.Node {
	return node.NewString(value, at).WithStyle(node.DoubleQuoted)
}

// WithText sets a field, unless the value is empty.
func WithText(doc *node.Node, key string, value spec.Text) *node.Node {
	if value.Value == "" {
		return doc
	}
	return doc.With(key, Text(value.Value, value.At()))
}

// WithAppended adds entries to a list. A field that is no list is left for the build to report.
func WithAppended(doc *node.Node, key string, entries ...*node.Node) *node.Node {
	list := doc.Get(key)
	if len(entries) == 0 || !list.IsNull() && list.Kind() != node.List {
		return doc
	}
	return doc.With(key, node.NewList(entries[0].Origin(), slices.Concat(list.Items(), entries)...))
}

// WithNamedEntry puts an entry in a list in place of the first with that name, or else at its end.
// entry is given the one that it replaces, or nil.
func WithNamedEntry(doc *node.Node, key, name string, entry func(old *node.Node) *node.Node) *node.Node {
	entries := slices.Clone(doc.Get(key).Items())
	i := slices.IndexFunc(entries, func(old *node.Node) bool { return old.Get("name").Text() == name })
	if i < 0 {
		return WithAppended(doc, key, entry(nil))
	}
	entries[i] = entry(entries[i])
	return doc.With(key, doc.Get(key).WithChildren(entries))
}

// Only returns a map with just some of its fields, since a newer controller may know more.
func Only(doc *node.Node, keys ...string) *node.Node {
	if doc.Kind() != node.Map {
		return doc
	}
	var kept []*node.Node
	for key, value := range doc.Fields() {
		if slices.Contains(keys, key.Text()) {
			kept = append(kept, key, value)
		}
	}
	return doc.WithChildren(kept)
}
