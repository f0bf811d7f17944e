package spec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Field describes a place in a kustomization. The zero Field is one of which nothing is known.
type Field struct {
	goType   reflect.Type
	isSource bool
}

// Root describes a whole kustomization.
func Root() Field { return Field{goType: reflect.TypeFor[Kustomization]()} }

// NamesSource reports whether a key of a kustomization, or of a built-in plugin's config, holds
// paths, inline documents or values.
func NamesSource(key string) bool {
	return slices.Contains([]string{
		"resources", "bases", "components", "configurations", "crds", "generators", "transformers", "validators",
		"patchesstrategicmerge", "path", "paths", "patch", "jsonop", "targetfilepath", "files", "envs", "env",
		"valuesfile", "additionalvaluesfiles", "charthome", "confighome", "helmhome", "values", "valuesfrom",
	}, strings.ToLower(key))
}

// IsSource reports whether the field is under a key for which [NamesSource] holds.
func (f Field) IsSource() bool { return f.isSource }

// Kind returns the kind that the field must have, or Null if any will do.
func (f Field) Kind() node.Kind {
	switch t := f.goType; {
	case t == nil:
		return node.Null
	case t == reflect.TypeFor[Text]() || t.Kind() == reflect.String:
		return node.String
	case t.Kind() == reflect.Bool:
		return node.Bool
	case t.Kind() == reflect.Int || t.Kind() == reflect.Int64:
		return node.Int
	case t.Kind() == reflect.Slice && t != reflect.TypeFor[Pairs]():
		return node.List
	}
	return node.Map
}

// Get describes the value of one of the field's keys.
func (f Field) Get(key string) Field {
	switch t := f.goType; {
	case t == reflect.TypeFor[Pairs]():
		return fieldOf(reflect.TypeFor[string]())
	case f.Kind() != node.Map:
		return Field{}
	case t.Kind() == reflect.Map:
		return fieldOf(t.Elem())
	}
	shape := shapeOf(f.goType)
	i := slices.IndexFunc(shape.keys, func(known string) bool { return strings.EqualFold(known, key) })
	if i < 0 {
		return Field{}
	}
	field := fieldOf(f.goType.FieldByIndex(shape.fields[i]).Type)
	field.isSource = NamesSource(key) && f.goType != reflect.TypeFor[schema.FieldSpec]() // that path is a field's
	return field
}

// Item describes the entries of a list.
func (f Field) Item() Field {
	if f.Kind() != node.List {
		return Field{}
	}
	return fieldOf(f.goType.Elem())
}

func fieldOf(t reflect.Type) Field {
	switch {
	case t == reflect.TypeFor[*node.Node]():
		return Field{}
	case t.Kind() == reflect.Pointer:
		return Field{goType: t.Elem()}
	}
	return Field{goType: t}
}
