package spec

import (
	"reflect"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// shape is what reflection says about a struct, worked out once.
type shape struct {
	keys    []string
	fields  [][]int
	places  [][]int
	nodes   [][]int
	lenient [][]int
	choices [][]string // for each key, the values that it may have, or nil for any
	instead []string   // for each key that kustomize does not know, how to do without it
}

var shapes sync.Map // reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape) //nolint:forcetypeassert // nothing else is stored
	}
	s := &shape{}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch only := t.Field(field.Index[0]).Tag.Get("only"); {
		case only != "" && field.Tag.Get(only) == "":
		case field.Type == reflect.TypeFor[report.Place]():
			s.places = append(s.places, field.Index)
		case field.Type == reflect.TypeFor[*node.Node]() && key == "":
			s.nodes = append(s.nodes, field.Index)
		case field.Type == reflect.TypeFor[Lenient]():
			s.lenient = append(s.lenient, field.Index)
		case key != "" && key != "-":
			s.keys, s.fields = append(s.keys, key), append(s.fields, field.Index)
			s.choices = append(s.choices, strings.Fields(field.Tag.Get("choices")))
			s.instead = append(s.instead, field.Tag.Get("instead"))
		}
	}
	shapes.Store(t, s)
	return s
}
