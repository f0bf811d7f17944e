package schema

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const kindExtension = "x-kubernetes-group-version-kind"

// FromOpenAPI returns the schema that `openapi: {path: ...}` gives a build. As in kustomize, the
// document takes the place of the Kubernetes types, so lists merge only where it says so, while
// the built-in kinds keep their scopes.
func FromOpenAPI(doc *node.Node) (*Schema, error) {
	return readOpenAPI(doc, &Schema{dropsBuiltin: true})
}

// ExtendBuiltin returns the built-in schema with the other kinds of an OpenAPI document, which
// may refer to built-in definitions. It is what kustomize ends up with when an inner layer names
// the document after the build has met a custom kind or applied a merge patch.
//
// Quirk: see resource.Build.KubernetesTypesLoaded.
func ExtendBuiltin(doc *node.Node) (*Schema, error) {
	return readOpenAPI(doc, &Schema{})
}

func readOpenAPI(doc *node.Node, s *Schema) (*Schema, error) {
	r := &openAPIReader{doc: doc, seesBuiltin: !s.dropsBuiltin, types: map[*node.Node]*Type{}}
	r.expect(doc, node.Map, "an OpenAPI document")
	s.kinds, s.namespaced = r.kinds(), r.scopes()
	if r.err != nil {
		return nil, r.err
	}
	return s, nil
}

// openAPIReader reads an OpenAPI v2 document, and keeps the first fault that it meets.
type openAPIReader struct {
	doc         *node.Node
	seesBuiltin bool
	definitions map[string]*node.Node
	types       map[*node.Node]*Type
	err         *report.Result
}

// expect returns n if it is of the given kind, and otherwise nil.
func (r *openAPIReader) expect(n *node.Node, kind node.Kind, what string) *node.Node {
	if n.Kind() == kind {
		return n
	}
	if !n.IsNull() && r.err == nil {
		r.err = report.Errorf(report.SpecInvalid, n.Origin(), "%s must be %s, not %s", what, kind, n.Kind()).
			Suggestf("give an OpenAPI v2 document, such as `kubectl get --raw /openapi/v2` prints")
	}
	return nil
}

func (r *openAPIReader) get(n *node.Node, key string, kind node.Kind) *node.Node {
	return r.expect(n.Get(key), kind, key)
}

func (r *openAPIReader) kinds() map[GVK]*Type {
	definitions := r.get(r.doc, "definitions", node.Map)
	r.definitions = make(map[string]*node.Node, definitions.Len())
	for name, definition := range definitions.Fields() {
		r.definitions[name.Text()] = r.expect(definition, node.Map, "a definition")
	}
	kinds := map[GVK]*Type{}
	for _, definition := range definitions.Fields() {
		for _, kind := range definition.Get(kindExtension).Items() {
			kinds[r.kind(kind)] = r.inline(definition)
		}
	}
	return kinds
}

func (r *openAPIReader) kind(n *node.Node) GVK {
	return GVK{
		Group:   n.Get("group").Text(),
		Version: r.get(n, "version", node.String).Text(),
		Kind:    r.get(n, "kind", node.String).Text(),
	}
}

// scopes tells for each kind that can be fetched whether one of its paths has a namespace.
func (r *openAPIReader) scopes() map[GVK]bool {
	namespaced := map[GVK]bool{}
	for path, item := range r.get(r.doc, "paths", node.Map).Fields() {
		if n := item.Get("get", kindExtension); n.Kind() == node.Map && strings.HasPrefix(path.Text(), "/") {
			kind := r.kind(n)
			namespaced[kind] = namespaced[kind] || strings.Contains(path.Text(), "namespaces/{namespace}")
		}
	}
	return namespaced
}

// typeOf follows references. Whatever stands beside one is ignored, and one that leads nowhere,
// or in a circle, gives no type.
func (r *openAPIReader) typeOf(n *node.Node) *Type {
	if t, seen := r.types[n]; seen || n.Kind() != node.Map {
		return t
	}
	ref := r.get(n, "$ref", node.String).Text()
	if ref == "" {
		return r.inline(n)
	}
	_, pointer, _ := strings.Cut(ref, "#/definitions/")
	name, below, _ := strings.Cut(pointer, "/")
	if t := r.builtin(name); t != nil && below == "" {
		return t
	}
	target := r.definitions[name]
	if below != "" {
		target = target.Get(strings.Split(below, "/")...)
	}
	if strings.HasSuffix(pointer, ".resource.Quantity") && target != nil {
		return &Type{} // declared a string, though numbers are welcome
	}
	if target.Get("$ref") != nil {
		r.types[n] = nil
	}
	r.types[n] = r.typeOf(target)
	return r.types[n]
}

func (r *openAPIReader) builtin(definition string) *Type {
	if name, found := strings.CutPrefix(definition, definitionPrefix); found && r.seesBuiltin {
		return builtinTypes().named[qualify(name, "")]
	}
	return nil
}

func (r *openAPIReader) inline(n *node.Node) *Type {
	if t := r.types[n]; t != nil {
		return t
	}
	fields := map[string]*Type{}
	t := &Type{scalar: scalarOf(n), fields: func() map[string]*Type { return fields }}
	r.types[n] = t // before its fields, which may lead back here
	t.keys, t.merged = r.mergeKeys(n)
	for name, field := range r.get(n, "properties", node.Map).Fields() {
		fields[name.Text()] = r.typeOf(r.expect(field, node.Map, "a property"))
	}
	t.values = r.typeOf(n.Get("additionalProperties"))
	if n.Get("type").Text() == "array" {
		t.item = r.typeOf(n.Get("items"))
	}
	return t
}

func scalarOf(n *node.Node) scalar {
	switch name := n.Get("type").Text(); {
	case name == "integer", name == "number",
		n.Get("format").Text() == "int-or-string", n.Get("x-kubernetes-int-or-string").Text() == "true":
		return numericScalar
	case name == "string":
		return stringScalar
	default:
		return otherScalar
	}
}

func (r *openAPIReader) mergeKeys(n *node.Node) (keys []string, merged bool) {
	strategy := r.get(n, "x-kubernetes-patch-strategy", node.String).Text()
	if !slices.Contains(strings.Split(strategy, ","), "merge") {
		return nil, false
	}
	if list := r.get(n, "x-kubernetes-list-map-keys", node.List); list != nil {
		for _, key := range list.Items() {
			keys = append(keys, r.expect(key, node.String, "a list's key").Text())
		}
	} else if key := r.get(n, "x-kubernetes-patch-merge-key", node.String).Text(); key != "" {
		keys = []string{key}
	}
	return keys, true
}
