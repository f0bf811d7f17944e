package patch_test

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

// widgetSchema has every way of merging a list that an OpenAPI document can ask for.
const widgetSchema = `
definitions:
  Widget:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Widget}]
    properties:
      spec: {$ref: "#/definitions/Spec"}
  Spec:
    properties:
      byName: {type: array, items: {$ref: "#/definitions/Spec"}, x-kubernetes-patch-strategy: "retainKeys,merge", x-kubernetes-patch-merge-key: name}
      byThree: {type: array, x-kubernetes-patch-strategy: merge, x-kubernetes-list-map-keys: [a, b, c]}
      byValue: {type: array, x-kubernetes-patch-strategy: merge}
      replaced: {type: array, x-kubernetes-patch-merge-key: name}
      groups:
        additionalProperties: {$ref: "#/definitions/Spec/properties/byName"}
`

// drawer draws resources and merge patches from so few names that they often meet. It keeps clear
// of the corrections, which have examples of their own: it never quotes a numeric field, replaces
// a keyed item that exists, repeats a port or spells one port's protocol in two ways.
type drawer struct {
	t *rapid.T
	// round is 0 for the target, and then counts the patches.
	round int
	// bareTCP says which ports leave out their protocol.
	bareTCP map[string]bool
}

type part func() *yaml.Node

// field is a key that a map may have.
type field struct {
	key   string
	value part
}

func (d *drawer) oneIn(n int) bool {
	return rapid.Uint64().Draw(d.t, "chance")*0x9e3779b97f4a7c15>>32%uint64(n) == 1
}

func (d *drawer) pick(texts ...string) string { return rapid.SampledFrom(texts).Draw(d.t, "text") }

func (d *drawer) among(texts ...string) part {
	return func() *yaml.Node { return literal(d.pick(texts...)) }
}

func literal(text string) *yaml.Node {
	var holder yaml.Node
	if err := yaml.Unmarshal([]byte("k: "+text), &holder); err != nil {
		panic(err)
	}
	return holder.Content[0].Content[1]
}

func (d *drawer) scalar() *yaml.Node {
	return literal(d.pick("a", "1", `"1"`, "'b'", "true", "on", `"no"`, "1.50", "0x10", `""`, "2001-02-03", "|\n  c\n", ">-\n  2\n"))
}

// odd now and then gives something else in place of a part.
func (d *drawer) odd(usual part) *yaml.Node {
	switch {
	case d.oneIn(12):
		return literal(d.pick("", "null", "~"))
	case d.oneIn(150):
		return literal(d.pick("{}", "[]", "a", "{k: a}"))
	}
	return usual()
}

func (d *drawer) object(fields ...field) *yaml.Node {
	object := d.entry(fields...)
	if d.round > 0 && d.oneIn(15) {
		put(object, "$patch", literal("replace"))
	}
	return object
}

// entry is an object that never asks to be replaced.
func (d *drawer) entry(fields ...field) *yaml.Node {
	object := d.container(yaml.MappingNode)
	for _, f := range fields {
		if !d.oneIn(3) {
			put(object, f.key, d.odd(f.value))
		}
	}
	if d.round > 0 && d.oneIn(12) {
		put(object, "$patch", d.directive("delete", "merge"))
	} else if d.round > 0 && d.oneIn(40) {
		put(object, "$retainKeys", literal("[a]"))
	}
	return object
}

func (d *drawer) directive(known ...string) *yaml.Node {
	if d.oneIn(20) {
		return literal(d.pick("remove", "null", "[a]"))
	}
	return literal(d.pick(known...))
}

func (d *drawer) container(kind yaml.Kind) *yaml.Node {
	if d.oneIn(10) {
		return &yaml.Node{Kind: kind, Style: yaml.FlowStyle}
	}
	return &yaml.Node{Kind: kind}
}

func put(object *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	for i := 0; i < len(object.Content); i += 2 {
		if object.Content[i].Value == key {
			object.Content[i+1] = value
			return object
		}
	}
	object.Content = append(object.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	return object
}

func (d *drawer) list(item part) part {
	return func() *yaml.Node {
		list := d.container(yaml.SequenceNode)
		for range rapid.IntRange(0, 4).Draw(d.t, "length") {
			switch {
			case d.round > 0 && d.oneIn(12):
				list.Content = append(list.Content, put(literal("{}"), "$patch", d.directive("replace", "delete", "merge")))
			case d.oneIn(25):
				list.Content = append(list.Content, literal(d.pick("null", "", "{}")))
			default:
				list.Content = append(list.Content, item())
			}
		}
		return list
	}
}

// set draws a list of scalars with at most one stray item. kustomize refuses some mixes of two,
// and takes a blank item for a second.
func (d *drawer) set() part {
	return func() *yaml.Node {
		list, strays := d.list(d.among("a", "b", "c", "1", `"1"`, "on"))(), 0
		list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool {
			if item.Kind == yaml.ScalarNode && item.Tag != "!!null" {
				return false
			}
			strays++
			return strays > 1 || item.Kind == yaml.ScalarNode && item.Value == ""
		})
		return list
	}
}

// named draws a list whose items mostly have a name, and do not always have their own.
func (d *drawer) named(fields ...field) part {
	return d.list(func() *yaml.Node {
		item := d.entry(fields...)
		switch {
		case d.oneIn(200):
			return literal("a")
		case d.oneIn(25):
			return item
		case d.oneIn(24):
			return put(item, "name", literal(d.pick(`""`, "", "null")))
		case d.round > 0 && d.oneIn(15):
			return put(put(item, "$patch", literal("replace")), "name", literal(fmt.Sprint("new", d.round)))
		}
		return put(item, "name", literal(d.pick("a", "b", "c", "d", "1", `"1"`, "on")))
	})
}

// keyedBy draws a list whose items have most of several keys. Their other field is never quoted:
// kustomize can visit such an item twice, and the quotes that its first visit leaves in the patch
// itself are not reproduced.
func (d *drawer) keyedBy(keys ...string) part {
	return d.list(func() *yaml.Node {
		item := put(d.entry(), "x", literal(d.pick("1", "2", "3", "null")))
		for i, key := range keys {
			if i == 0 && !d.oneIn(20) || !d.oneIn(4) {
				put(item, key, literal(d.pick("a", "b", "c")))
			}
		}
		return item
	})
}

func (d *drawer) ports(numberKey string) part {
	return func() *yaml.Node {
		list := d.container(yaml.SequenceNode)
		ids := rapid.SampledFrom([]string{"80/TCP", "81/TCP", "53/TCP", "53/UDP"})
		for _, id := range rapid.SliceOfDistinct(ids, rapid.ID).Draw(d.t, "ports") {
			number, protocol, _ := strings.Cut(id, "/")
			port := put(literal("{}"), "name", d.odd(d.scalar))
			if !d.bareTCP[number] {
				port = put(d.entry(field{"name", d.scalar}), "protocol", literal(protocol))
			}
			list.Content = append(list.Content, put(port, numberKey, literal(number)))
		}
		return list
	}
}

func (d *drawer) free(depth int) part {
	return func() *yaml.Node {
		fields := []field{{"a", d.scalar}, {"b", d.scalar}}
		if depth > 0 {
			fields = append(fields, field{"map", d.free(depth - 1)}, field{"list", d.named(field{"a", d.scalar})})
		}
		return d.object(fields...)
	}
}

func (d *drawer) objectOf(fields ...field) part {
	return func() *yaml.Node { return d.object(fields...) }
}

func (d *drawer) podSpec() part {
	spec := d.objectOf(
		field{"containers", d.named(
			field{"image", d.scalar},
			field{"args", d.list(d.scalar)},
			field{"env", d.named(field{"value", d.scalar})},
			field{"ports", d.ports("containerPort")},
		)},
		field{"topologySpreadConstraints", d.keyedBy("topologyKey", "whenUnsatisfiable")},
	)
	return func() *yaml.Node { return put(spec(), "priority", literal(d.pick("1", "2", "null"))) }
}

func (d *drawer) widgetSpec() part {
	return d.objectOf(
		field{"byName", d.named(field{"x", d.scalar}, field{"byValue", d.set()})},
		field{"byThree", d.keyedBy("a", "b", "c")},
		field{"byValue", d.set()},
		field{"replaced", d.named(field{"x", d.scalar})},
		field{"groups", d.objectOf(field{"g", d.named(field{"x", d.scalar})})},
	)
}

func (d *drawer) resource(kind string) *yaml.Node {
	apiVersion, spec := "v1", d.podSpec()
	switch kind {
	case "Service":
		spec = d.objectOf(field{"ports", d.ports("port")}, field{"selector", d.free(0)})
	case "Widget":
		apiVersion, spec = "example.com/v1", d.widgetSpec()
	case "Unknown":
		spec = d.objectOf(field{"free", d.free(2)}, field{"embedded", func() *yaml.Node { return d.resource("Pod") }})
	}
	root := d.object(field{"metadata", d.objectOf(field{"labels", d.free(0)}, field{"finalizers", d.set()})})
	return put(put(put(root, "spec", spec()), "apiVersion", literal(apiVersion)), "kind", literal(kind))
}

// drawMerge returns a resource and the patches to apply to it in turn. It takes two to show the
// styles that the first leaves behind.
func drawMerge(t *rapid.T, kind string) (target string, patches []string) {
	d := &drawer{t: t}
	d.bareTCP = map[string]bool{"80": !d.oneIn(3), "81": !d.oneIn(3)}
	target = asYAML(d.resource(kind))
	for range rapid.IntRange(1, 2).Draw(t, "patches") {
		d.round++
		patches = append(patches, asYAML(d.resource(kind)))
	}
	return target, patches
}

func asYAML(n *yaml.Node) string {
	text, err := yaml.Marshal(n)
	if err != nil {
		panic(err)
	}
	return string(text)
}
