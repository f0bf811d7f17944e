package config

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Schema is the part of JSON Schema that a CustomResourceDefinition can hold too.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	AnyOf       []*Schema          `json:"anyOf,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	// Others is the schema of a map's values, or false for a struct.
	Others any  `json:"additionalProperties,omitempty"`
	Open   bool `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
}

// OverlaySchema describes an Overlay by the types that Decode checks one against.
func OverlaySchema() *Schema {
	schema := schemaOf(reflect.TypeFor[object[Overlay]]())
	schema.Description = "An Overlay tells the laminate function what to render."
	schema.Required = []string{"apiVersion", "kind"}
	schema.Properties["apiVersion"].Enum, schema.Properties["kind"].Enum = []string{APIVersion}, []string{OverlayKind}
	codes := schema.Properties["spec"].Properties["ignore"].Items
	for _, code := range report.Codes() {
		codes.Enum = append(codes.Enum, string(code))
	}
	return schema
}

// KustomizationSchema describes a kustomization file by the types that spec.Parse checks one against.
func KustomizationSchema() *Schema {
	schema := schemaOf(reflect.TypeFor[spec.Kustomization]())
	schema.Description = "A kustomization, with the keys that laminate adds."
	schema.allowValues(spec.Root())
	return schema
}

// allowValues lets a ${name} stand for each field within that takes a value and is not free text.
func (s *Schema) allowValues(at spec.Field) {
	for key, property := range s.Properties {
		if field := at.Get(key); !field.IsSource() {
			property.allowValue(field)
		}
	}
	if s.Items != nil {
		s.Items.allowValue(at.Item())
	}
}

// allowValue adds a string to the types. The other keywords stay, since each concerns one type alone.
func (s *Schema) allowValue(at spec.Field) {
	s.allowValues(at)
	if s.Type != "string" || len(s.Enum) > 0 {
		s.AnyOf = []*Schema{{Type: s.Type, Enum: s.Enum}, {Type: "string", Pattern: `^\$\{.+\}$`}}
		s.Type, s.Enum = "", nil
	}
}

func schemaOf(t reflect.Type) *Schema {
	switch {
	case t == reflect.TypeFor[*node.Node]():
		return &Schema{Type: "object", Open: true}
	case t == reflect.TypeFor[spec.Text]() || t.Kind() == reflect.String:
		return &Schema{Type: "string"}
	case t == reflect.TypeFor[spec.Pairs]():
		return schemaOf(reflect.TypeFor[map[string]string]())
	case t.Kind() == reflect.Int || t.Kind() == reflect.Int64:
		return &Schema{Type: "integer"}
	case t.Kind() == reflect.Pointer:
		return schemaOf(t.Elem())
	case t.Kind() == reflect.Bool:
		return &Schema{Type: "boolean"}
	case t.Kind() == reflect.Slice:
		return &Schema{Type: "array", Items: schemaOf(t.Elem())}
	case t.Kind() == reflect.Map:
		return &Schema{Type: "object", Others: schemaOf(t.Elem())}
	}
	schema := &Schema{Type: "object", Properties: map[string]*Schema{}, Others: false}
	for key, field := range fieldsOf(t) {
		property := schemaOf(field.Type)
		property.Description = describe(key, field)
		if field.Tag.Get("instead") != "" {
			property.Description += " Only laminate knows this key."
		}
		cmp.Or(property.Items, property).Enum = strings.Fields(field.Tag.Get("choices"))
		schema.Properties[key] = property
	}
	return schema
}

// describe makes a sentence of a field's help tag. The fields of package source have none.
func describe(key string, field reflect.StructField) string {
	if help := field.Tag.Get("help"); help != "" {
		return strings.ToUpper(help[:1]) + help[1:] + "."
	}
	return map[string]string{
		"files":       "The text of files, by their paths from the top of the package.",
		"binaryFiles": "The same in base64, for files that are not text.",
		"links":       "Symbolic links among the files. laminate pack writes them.",
		"remotes":     "What was read of git repositories and URLs. laminate pack writes it.",
		"charts":      "What helm printed for each chart. laminate pack writes it.",
	}[key]
}
