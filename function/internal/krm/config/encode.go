package config

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// LocalConfig is the annotation that keeps an object out of the cluster.
const LocalConfig = "config.kubernetes.io/local-config"

// Document returns the whole Overlay, less the fields that are at their defaults.
func (o *Overlay) Document(name string) *node.Node { return document(OverlayKind, name, *o) }

// Document returns the whole Carried.
func (c *Carried) Document(name string) *node.Node { return document(CarriedKind, name, *c) }

func document[Spec any](kind, name string, content Spec) *node.Node {
	metadata := node.NewMap(report.Place{}).With("name", text(name)).Put(text("true"), "annotations", LocalConfig)
	return encode(reflect.ValueOf(object[Spec]{APIVersion: APIVersion, Kind: kind, Metadata: metadata, Spec: content}))
}

// encode is the inverse of spec.Decode.
func encode(value reflect.Value) *node.Node {
	var kids []*node.Node
	switch v := value.Interface().(type) {
	case *node.Node:
		return v
	case string:
		return text(v)
	case report.Code:
		return text(string(v))
	case spec.Text:
		return text(v.Value)
	case bool:
		return node.NewScalar(node.Bool, strconv.FormatBool(v), report.Place{})
	case *bool:
		return encode(value.Elem())
	case map[string]string:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			kids = append(kids, text(key), text(v[key]))
		}
		return node.NewMap(report.Place{}, kids...)
	}
	if value.Kind() == reflect.Slice {
		for i := range value.Len() {
			kids = append(kids, encode(value.Index(i)))
		}
		return node.NewList(report.Place{}, kids...)
	}
	for key, field := range fieldsOf(value.Type()) {
		if v := value.FieldByIndex(field.Index); !v.IsZero() {
			kids = append(kids, text(key), encode(v))
		}
	}
	return node.NewMap(report.Place{}, kids...)
}

// fieldsOf yields a struct's fields by their YAML keys.
func fieldsOf(t reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" && !yield(key, field) {
				return
			}
		}
	}
}

func text(s string) *node.Node { return resource.Text(s, report.Place{}) }
