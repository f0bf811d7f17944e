package gitops

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Both controllers edit the folder's kustomization before they build it. The values that they add
// keep their origins here, so a result about one points into the object.

func kustomizationOf(dir *source.Dir) (*node.Node, error) {
	file, err := dir.Kustomization()
	switch {
	case err != nil:
		return nil, err
	case len(file.Documents) == 0:
		return node.NewMap(report.Place{File: file.Source, Line: 1}), nil
	case file.Documents[0].Kind() != node.Map:
		return nil, report.Errorf(report.SpecInvalid, file.Documents[0].Origin(), "this document is %s, but must be a map", file.Documents[0].Kind())
	}
	return file.Documents[0], nil
}

// text makes a string that stays one, whatever it spells.
func text(value string, at report.Place) *node.Node {
	return node.NewString(value, at).WithStyle(node.DoubleQuoted)
}

// withText sets a field, unless the value is empty.
func withText(doc *node.Node, key string, value spec.Text) *node.Node {
	if value.Value == "" {
		return doc
	}
	return doc.With(key, text(value.Value, value.At()))
}

// withAppended adds entries to a list. A field that is no list is left for the build to report.
func withAppended(doc *node.Node, key string, entries ...*node.Node) *node.Node {
	list := doc.Get(key)
	if len(entries) == 0 || !list.IsNull() && list.Kind() != node.List {
		return doc
	}
	return doc.With(key, node.NewList(entries[0].Origin(), slices.Concat(list.Items(), entries)...))
}

// withNamedEntry puts an entry in a list in place of the first with that name, or else at its end.
// entry is given the one that it replaces, or nil.
func withNamedEntry(doc *node.Node, key, name string, entry func(old *node.Node) *node.Node) *node.Node {
	entries := slices.Clone(doc.Get(key).Items())
	i := slices.IndexFunc(entries, func(old *node.Node) bool { return old.Get("name").Text() == name })
	if i < 0 {
		return withAppended(doc, key, entry(nil))
	}
	entries[i] = entry(entries[i])
	return doc.With(key, doc.Get(key).WithChildren(entries))
}

// only returns a map with just some of its fields, since a newer controller may know more.
func only(doc *node.Node, keys ...string) *node.Node {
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
