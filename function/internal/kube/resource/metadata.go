package resource

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Text makes a string for a new field, in quotes if it would otherwise read as another type.
func Text(text string, origin report.Place) *node.Node {
	value := node.NewString(text, origin)
	if text != "" && node.AsYAML11(node.Infer(text, origin)).Kind() != node.String || mayBeSyntax(text) && yaml.IsValueNonString(text) {
		return value.WithStyle(node.DoubleQuoted)
	}
	return value
}

// mayBeSyntax spares most texts a run of the parser. The quotes of a long one decide nothing.
func mayBeSyntax(text string) bool {
	const long = 1024
	return len(text) < long && (strings.ContainsAny(text, " [{#!&") || strings.HasSuffix(text, ":") || text == "-")
}

// Overwrite returns a value as it ends up in place of old, whose quotes it inherits.
//
// Quirk: a number over a quoted string becomes a string.
func Overwrite(old, value *node.Node) *node.Node {
	switch {
	case old.Style().Quoted():
		value = value.WithStyle(old.Style())
	case old != nil && value.Kind() == node.String && value.Style().Quoted():
		value = value.WithStyle(node.Plain)
	}
	return value.InheritComments(old)
}

// stringify returns a map with its values as strings, spelt as they were written.
func stringify(values *node.Node) *node.Node {
	return values.EditChildren(func(_, value *node.Node) *node.Node {
		if value.Kind() == node.String {
			return value.Unfolded().WithFormerKind(node.Null)
		}
		return Text(value.Text(), value.Origin()).InheritComments(value).WithLinks(value.Links())
	})
}

// TidyMetadata returns a document whose labels or annotations are strings, and gone if there are
// none. kustomize does this each time it handles them as a whole.
//
// Quirk: an empty map of labels or annotations disappears.
func TidyMetadata(doc *node.Node, field string) *node.Node {
	metadata := doc.Get("metadata")
	switch values := metadata.Get(field); {
	case values == nil:
		return doc
	case values.Kind() != node.Map || values.IsEmpty():
		return doc.With("metadata", metadata.Without(field))
	default:
		return doc.Put(node.WithPlainKeys(stringify(values)), "metadata", field)
	}
}

// Annotate returns a document with an annotation set, and the others as strings.
func Annotate(doc *node.Node, key, value string, origin report.Place) *node.Node {
	annotations := stringify(doc.Get("metadata", "annotations"))
	return doc.Put(annotations.With(key, Text(value, origin)), "metadata", "annotations")
}

// Annotation returns a document's annotation, or nil.
func Annotation(doc *node.Node, key string) *node.Node {
	return doc.Get("metadata", "annotations", key)
}

// Unannotate returns a document without some annotations, and without the map if that empties it.
func Unannotate(doc *node.Node, keys ...string) *node.Node {
	annotations := doc.Get("metadata", "annotations")
	left := annotations
	for _, key := range keys {
		left = left.Without(key)
	}
	switch {
	case left == annotations:
		return doc
	case left.IsEmpty():
		return doc.With("metadata", doc.Get("metadata").Without("annotations"))
	}
	return doc.Put(left, "metadata", "annotations")
}
