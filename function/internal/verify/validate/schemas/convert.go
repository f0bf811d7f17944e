package schemas

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	preservesUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString      = "x-kubernetes-int-or-string"
	additional       = "additionalProperties"
)

var (
	junctors = []string{"allOf", "anyOf", "oneOf", "not"}
	// foreignKeywords are those of JSON Schema that a CRD cannot have.
	foreignKeywords = []string{
		"$ref", "$schema", "$id", "$defs", "definitions", "const", "if", "then", "else", "contains",
		"dependencies", "propertyNames", "patternProperties", "additionalItems", "uniqueItems",
	}
)

// converter undoes what catalogues do to a CRD's schema. Where it is in doubt, it accepts more.
type converter struct {
	// openByDefault is set for a true JSON schema, in which a map takes any key unless it says otherwise.
	openByDefault bool
}

func (c converter) convert(s *node.Node) *node.Node {
	if s.Kind() != node.Map || s.Get("$ref") != nil {
		return node.NewMap(report.Place{}, scalar(preservesUnknown), boolean(true), scalar("nullable"), boolean(true))
	}
	s = withOneType(s)
	s = c.withUnknownFields(s)
	s = withoutForeignKeywords(s)
	return s.Without("description").EditChildren(func(key, value *node.Node) *node.Node {
		switch key.Text() {
		case "properties":
			return editProperties(value, c.convert)
		case "items":
			return c.convert(value)
		case additional:
			if value.Kind() == node.Map {
				return c.convert(value)
			}
		case "allOf", "anyOf", "oneOf", "not":
			return withoutClosedMaps(value)
		}
		return value
	})
}

// withOneType rewrites the two ways to allow several types: a list, and oneOf.
func withOneType(s *node.Node) *node.Node {
	types := collect.Map(s.Get("type").Items(), (*node.Node).Text)
	if slices.Contains(types, "null") {
		s = s.With("nullable", boolean(true))
		types = slices.DeleteFunc(types, func(name string) bool { return name == "null" })
	}
	if s.Get("type").Kind() == node.List {
		s = s.Without("type")
	}
	choices := collect.Map(s.Get("oneOf").Items(), func(choice *node.Node) string { return choice.Get("type").Text() })
	switch {
	case len(types) == 1:
		return s.With("type", scalar(types[0]))
	case isIntOrString(types), s.Get("format").Text() == "int-or-string":
		return s.Without("type").Without("format").With(intOrString, boolean(true))
	case isIntOrString(choices):
		return s.Without("type").Without("oneOf").With(intOrString, boolean(true))
	}
	return s
}

func isIntOrString(types []string) bool {
	return len(types) == 2 && slices.Contains(types, "integer") && slices.Contains(types, "string")
}

// withUnknownFields says in a CRD's way whether a map takes keys other than its properties.
func (c converter) withUnknownFields(s *node.Node) *node.Node {
	others, kind := s.Get(additional), s.Get("type").TextOrEmpty()
	isClosed := others.Kind() == node.Bool && !others.Bool()
	var isOpen bool
	switch {
	case kind == "":
		isOpen = !s.Get(intOrString).Bool()
	case kind == "array" && s.Get("items") == nil:
		return s.With("items", c.convert(nil))
	case kind != "object":
	case s.Get("patternProperties") != nil:
		isOpen = true
	case isClosed:
	case s.Get("properties").Len() > 0:
		isOpen = others != nil || c.openByDefault
	case others != nil:
		return s
	default: // catalogues also have old CRDs, which pruned nothing, and so listed only some fields
		isOpen = true
	}
	if isOpen {
		s = s.With(preservesUnknown, boolean(true))
	}
	return s.Without(additional)
}

// withoutForeignKeywords also drops a choice that depends on one, since it would match the wrong values.
func withoutForeignKeywords(s *node.Node) *node.Node {
	for _, junctor := range junctors {
		for part := range s.Get(junctor).All() {
			if part.Get("type").Kind() == node.List || slices.ContainsFunc(part.Keys(), isForeign) {
				s = s.Without(junctor)
			}
		}
	}
	for _, key := range s.Keys() {
		isBound := key == "exclusiveMinimum" || key == "exclusiveMaximum"
		if isForeign(key) || isBound && s.Get(key).Kind() != node.Bool {
			s = s.Without(key)
		}
	}
	return s
}

func isForeign(key string) bool { return slices.Contains(foreignKeywords, key) }

// editProperties first drops the additionalProperties that catalogues add by mistake beside a field
// named "properties".
func editProperties(properties *node.Node, edit func(*node.Node) *node.Node) *node.Node {
	if properties.Get(additional).Kind() == node.Bool {
		properties = properties.Without(additional)
	}
	return properties.EditChildren(func(_, property *node.Node) *node.Node { return edit(property) })
}

// withoutClosedMaps removes additionalProperties: false from a choice, which lists only some of the fields.
func withoutClosedMaps(n *node.Node) *node.Node {
	if n.Get(additional).Kind() == node.Bool {
		n = n.Without(additional)
	}
	return n.EditChildren(func(_, child *node.Node) *node.Node { return withoutClosedMaps(child) })
}
