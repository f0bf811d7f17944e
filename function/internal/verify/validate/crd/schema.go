package crd

import (
	"errors"
	"math"
	"regexp"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// schema is one level of an OpenAPI schema. Its fields are set by load. A nil schema says nothing.
type schema struct {
	source *node.Node
	once   sync.Once

	kind, format                                      string
	nullable, intOrString, preservesUnknown, embedded bool
	fallback                                          *node.Node // the default
	pattern                                           *regexp.Regexp
	patternSize                                       int
	enum                                              map[scalar]bool

	properties map[string]*schema
	// defaulted lists the properties that have a default.
	defaulted []string
	// additional is for the other keys of a map. It is nil for additionalProperties: true.
	additional       *schema
	allowsAdditional bool
	items            *schema
	listType         string
	listKeys         []string

	allOf, anyOf, oneOf []*schema
	not                 *schema

	// creation has the CEL rules for a new object, and transitions those that compare it with an earlier one.
	creation, transitions ruleSet
	celType               *structuralschema.Structural
	typeOnce              sync.Once
}

// scalar is a value as it is spelt.
type scalar struct {
	kind node.Kind
	text string
}

func newSchema(source *node.Node) *schema {
	if source.Kind() != node.Map {
		return nil
	}
	return &schema{source: source}
}

func newSchemas(list *node.Node) []*schema {
	var schemas []*schema
	for _, item := range list.Items() {
		schemas = append(schemas, newSchema(item))
	}
	return schemas
}

func (s *schema) load() *schema {
	s.once.Do(func() {
		get := s.source.Get
		s.kind, s.format = get("type").Text(), get("format").Text()
		s.nullable, s.intOrString = get("nullable").Bool(), get("x-kubernetes-int-or-string").Bool()
		s.preservesUnknown, s.embedded = get("x-kubernetes-preserve-unknown-fields").Bool(), get("x-kubernetes-embedded-resource").Bool()
		if !get("default").IsNull() {
			s.fallback = get("default")
		}
		if text := get("pattern").TextOrEmpty(); text != "" {
			var err error // a bad pattern is the definition's fault
			if s.pattern, err = pattern.Regexp(text); errors.Is(err, pattern.ErrTooLarge) {
				s.patternSize = math.MaxInt32
			} else {
				s.patternSize = pattern.Size(text)
			}
		}
		s.enum = map[scalar]bool{}
		for _, value := range get("enum").Items() {
			s.enum[scalar{value.Kind(), value.Text()}] = value.IsScalar()
		}
		s.properties = make(map[string]*schema, get("properties").Len())
		for key, property := range get("properties").Fields() {
			s.properties[key.Text()] = &schema{source: property}
			if !property.Get("default").IsNull() {
				s.defaulted = append(s.defaulted, key.Text())
			}
		}
		s.additional, s.allowsAdditional = newSchema(get("additionalProperties")), !get("additionalProperties").IsNull()
		s.items, s.not = newSchema(get("items")), newSchema(get("not"))
		s.allOf, s.anyOf, s.oneOf = newSchemas(get("allOf")), newSchemas(get("anyOf")), newSchemas(get("oneOf"))
		s.listType = get("x-kubernetes-list-type").Text()
		s.listKeys = collect.Map(get("x-kubernetes-list-map-keys").Items(), (*node.Node).Text)
		s.loadRules()
	})
	return s
}

// of returns the schema of a map's field.
func (s *schema) of(key string) *schema {
	if property := s.load().properties[key]; property != nil {
		return property
	}
	return s.additional
}

// withDefaults returns a value as the server goes on to check it. A null that the schema does not
// allow counts as left out.
func (s *schema) withDefaults(n *node.Node, b *budget) *node.Node {
	if s == nil {
		return n
	}
	if s.load(); n.IsNull() && !s.nullable && s.fallback != nil {
		n = placed(s.fallback, n.Origin(), b)
	}
	if !b.spend(1 + n.Len() + lookUps(len(s.defaulted), n)) {
		return n
	}
	if n.Kind() != node.Map {
		return n.EditChildren(func(_, item *node.Node) *node.Node { return s.items.withDefaults(item, b) })
	}
	pairs := make([]*node.Node, 0, 2*n.Len())
	for key, value := range n.Fields() {
		field := s.of(key.Text())
		if value = field.withDefaults(value, b); !value.IsNull() || field == nil || field.nullable {
			pairs = append(pairs, key, value)
		}
	}
	for _, key := range s.defaulted {
		if n.Key(key) == nil {
			field := s.properties[key].load()
			value := field.withDefaults(placed(field.fallback, n.Origin(), b), b)
			pairs = append(pairs, node.NewString(key, n.Origin()), value)
		}
	}
	return n.WithChildren(pairs)
}

// placed gives a default the origin of the entry that lacks the field, so that no result points into the CRD.
func placed(n *node.Node, origin report.Place, b *budget) *node.Node {
	if !b.spend(1) {
		return n
	}
	return n.EditChildren(func(_, child *node.Node) *node.Node { return placed(child, origin, b) }).WithOrigin(origin)
}
