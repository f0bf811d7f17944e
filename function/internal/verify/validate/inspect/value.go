// Package inspect is the vocabulary of validation: a value that knows its way from the root of a
// resource, the findings made about it, and the checks that schemas and rules share.
package inspect

import (
	"iter"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Value is a field of a resource, whether it is present or not.
type Value struct {
	// Node is nil if the field is absent.
	Node   *node.Node
	Parent *Value
	// Key is the field's key in its parent map, and Index is -1. A list's item has only an Index.
	Key   string
	Index int

	findings *[]*Finding
	document *Document
}

// Document is a resource to inspect.
type Document struct {
	Root *node.Node
	// Literal is set if a ${variable} in it reaches the cluster as it is.
	Literal bool
	// Release is the minor version of Kubernetes that is to accept it, or 0 for the default.
	Release int
}

// New starts the inspection of a resource.
func New(doc Document) *Value {
	return &Value{Node: doc.Root, Index: -1, findings: new([]*Finding), document: &doc}
}

// Release returns that of the document.
func (v *Value) Release() int { return v.document.Release }

// Get follows keys through nested maps.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		v = v.Field(key, v.Node.Get(key))
	}
	return v
}

// Field is Get for a caller that has the field's node already.
func (v *Value) Field(key string, n *node.Node) *Value {
	return &Value{Node: n, Parent: v, Key: key, Index: -1, findings: v.findings, document: v.document}
}

// Fields yields the fields of a map.
func (v *Value) Fields() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for key, n := range v.Node.Fields() {
			if !yield(v.Field(key.Text(), n)) {
				return
			}
		}
	}
}

// Items returns the items of a list.
func (v *Value) Items() []*Value {
	items := make([]*Value, len(v.Node.Items()))
	for i, n := range v.Node.Items() {
		items[i] = &Value{Node: n, Parent: v, Index: i, findings: v.findings, document: v.document}
	}
	return items
}

// Each returns one field of each item of a list.
func (v *Value) Each(keys ...string) []*Value {
	items := v.Items()
	for i, item := range items {
		items[i] = item.Get(keys...)
	}
	return items
}

// Lineage returns the values from below the root down to this one.
func (v *Value) Lineage() []*Value {
	var lineage []*Value
	for ; v.Parent != nil; v = v.Parent {
		lineage = append(lineage, v)
	}
	slices.Reverse(lineage)
	return lineage
}

// Root returns the value of the whole resource.
func (v *Value) Root() *Value {
	for v.Parent != nil {
		v = v.Parent
	}
	return v
}

// IsItem reports whether the value stands in a list.
func (v *Value) IsItem() bool { return v.Index >= 0 }

// IsSet reports whether the field is present and not null.
func (v *Value) IsSet() bool { return !v.Node.IsNull() }

// IsZero reports whether the server reads the field as Go's zero value, and so as left out.
func (v *Value) IsZero() bool {
	switch v.Node.Kind() {
	case node.String:
		return v.Node.Text() == ""
	case node.Int, node.Float:
		number, _ := v.Node.Float()
		return number == 0
	case node.Bool:
		return !v.Node.Bool()
	case node.Timestamp:
		return false
	default:
		return v.Node.IsEmpty()
	}
}

// Text returns a scalar's text, which is empty for null.
func (v *Value) Text() string {
	if v.Node.IsNull() {
		return ""
	}
	return v.Node.Text()
}

// Is reports whether a scalar's text is one of those given.
func (v *Value) Is(texts ...string) bool { return slices.Contains(texts, v.Text()) }

// IsString reports whether the value is a string in JSON.
func (v *Value) IsString() bool {
	return v.Node.Kind() == node.String || v.Node.Kind() == node.Timestamp
}

// Int returns an integer's value, and 0 for anything else.
func (v *Value) Int() int64 {
	i, _ := v.Node.Int()
	return i
}

// IsPlaceholder reports whether a deployer still has to fill in a text of the resource: it holds a
// ${variable}, or SOPS has encrypted it. Nothing can be said about its value or its type.
func (v *Value) IsPlaceholder(text string) bool {
	_, rest, found := strings.Cut(text, "${")
	return !v.document.Literal && found && strings.Contains(rest, "}") || strings.Contains(text, "ENC[AES256_GCM,")
}

func (v *Value) holdsPlaceholder(n *node.Node) bool {
	for key, value := range n.Fields() {
		if v.IsPlaceholder(key.Text()) || v.holdsPlaceholder(value) {
			return true
		}
	}
	return v.IsPlaceholder(n.Text()) || slices.ContainsFunc(n.Items(), v.holdsPlaceholder)
}

// Quantity returns the value of a quantity such as 500m or 2Gi, if the server can read it.
func (v *Value) Quantity() (float64, bool) { return object.Quantity(v.Node) }
