package builtin

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Rules are further checks for the values of struct types, by names such as "core/v1.Container".
type Rules map[string]func(*inspect.Value)

// Check checks a resource of a kind that has a schema. A type's rule runs after those of its
// fields, and only on a value that decodes.
func (k *Kind) Check(root *inspect.Value, rules Rules) {
	walker{rules: rules}.object(root, k.schema)
}

// DecodeMetadata checks the shape of a resource's metadata, which is the same for every kind.
func DecodeMetadata(metadata *inspect.Value) {
	walker{onlyDecoding: true}.value(metadata, &fieldType{named: loadTable().types["meta/v1.ObjectMeta"]})
}

// walker goes through a resource beside its schema. Its methods report whether a value decodes.
type walker struct {
	rules        Rules
	onlyDecoding bool
}

func (w walker) value(v *inspect.Value, t *fieldType) bool {
	w.onlyDecoding = w.onlyDecoding || t.onlyDecoded
	switch {
	case !v.IsSet() && (t.named == nil || t.pointer):
		return true
	case !v.IsSet() && t.isStruct():
		return w.object(v, t.named)
	case v.IsPlaceholder(v.Text()):
		return true
	case t.isStruct():
		return hasKind(v, node.Map) && w.object(v, t.named)
	case t.item != nil:
		return hasKind(v, node.List) && w.each(slices.Values(v.Items()), t.item)
	case t.mapItem != nil:
		return hasKind(v, node.Map) && w.each(v.Fields(), t.mapItem)
	case t.named == nil:
		return decodesAs(v, t.scalar)
	case v.IsSet() && !decodesAs(v, "string"):
		return false
	}
	if !w.onlyDecoding {
		checkEnum(v, t.named.load())
	}
	return true
}

func checkEnum(v *inspect.Value, t *namedType) {
	isServed := func(value string) bool { return t.lifetimes[value].ServedBy(Target(v)) }
	switch {
	case !isServed(v.Text()):
		v.Reject("%s", t.lifetimes[v.Text()].Absence(Target(v)))
	case !v.Is(t.values...):
		v.OneOf(collect.Filter(t.values, isServed)...)
	}
}

// Target returns the minor version of Kubernetes for which a value is inspected.
func Target(v *inspect.Value) int { return cmp.Or(v.Release(), Release) }

func (w walker) each(values iter.Seq[*inspect.Value], t *fieldType) bool {
	decodes := true
	for v := range values {
		decodes = w.value(v, t) && decodes
	}
	return decodes
}

func (w walker) object(v *inspect.Value, t *namedType) bool {
	decodes, fields := true, t.load().fields
	for key, n := range v.Node.Fields() {
		field := fields[key.Text()]
		lifetime, isDated := t.lifetimes[key.Text()]
		if field != nil && field.scalar == "string" && n.Kind() == node.String && !isDated {
			continue // most fields are such, and need no Value
		}
		switch child := v.Field(key.Text(), n); {
		case !lifetime.ServedBy(Target(v)):
			child.RejectField("%s", lifetime.Absence(Target(v))).Undecodable = true
			decodes = false
		case field != nil:
			decodes = w.value(child, field) && decodes
		case isDated: // the target has it, but its type is no longer known
		case Target(v) > Release:
			child.Unknown(slices.Collect(maps.Keys(fields)), t.homeOf(key.Text())).MayBeNewer = true
		default:
			child.Unknown(slices.Collect(maps.Keys(fields)), t.homeOf(key.Text()))
			decodes = false
		}
	}
	if w.onlyDecoding {
		return decodes
	}
	for _, key := range t.implied {
		switch field, n := fields[key], v.Node.Get(key); {
		case field.required && field.lacks(n):
			v.Field(key, n).Missing("")
		case !field.required && n == nil:
			w.object(v.Field(key, n), field.named)
		}
	}
	if rule := w.rules[t.name]; rule != nil && decodes {
		rule(v)
	}
	return decodes
}

// lacks reports whether the server takes a required field for left out.
func (f *fieldType) lacks(n *node.Node) bool {
	if f.isStruct() {
		return n.IsNull()
	}
	return n.IsEmpty() || n.Kind() == node.String && n.Text() == ""
}

// homeOf returns the only field of the type whose own type has a key, or "".
func (t *namedType) homeOf(key string) string {
	var homes []string
	for name, field := range t.fields {
		if field.isStruct() && name != "status" && field.named.load().fields[key] != nil {
			homes = append(homes, name)
		}
	}
	if len(homes) != 1 {
		return ""
	}
	return homes[0]
}

func hasKind(v *inspect.Value, kind node.Kind) bool {
	if v.Node.Kind() != kind {
		v.WrongType(kind.String())
	}
	return v.Node.Kind() == kind
}
