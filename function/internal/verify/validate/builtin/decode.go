package builtin

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Defaulter completes a value of a struct type, such as "core/v1.Container", after its fields. It
// also gets each "quantity".
type Defaulter func(typeName string, fields *node.Node) *node.Node

// Decode returns a resource of a kind that has a schema as the server's Go types hold it. What they
// cannot tell from an absent field is left out, a struct that is no pointer is always there, and
// quantities are canonical strings. What does not fit the schema stays as it is.
func (k *Kind) Decode(root *node.Node, complete Defaulter) *node.Node {
	return complete.object(root, k.schema)
}

func (d Defaulter) value(n *node.Node, t *fieldType) *node.Node {
	switch {
	case t.isStruct() && n.Kind() == node.Map:
		return d.object(n, t.named)
	case t.item != nil && n.Kind() == node.List:
		return n.EditChildren(func(_, item *node.Node) *node.Node { return d.value(item, t.item) })
	case t.mapItem != nil && n.Kind() == node.Map:
		return n.EditChildren(func(_, item *node.Node) *node.Node { return d.value(item, t.mapItem) })
	case t.scalar == "string" && n.IsNull():
		return node.NewString("", n.Origin())
	case t.scalar == "quantity" && isCheapToParse(n.Text()):
		if amount, err := resource.ParseQuantity(n.Text()); err == nil {
			return d("quantity", node.NewString(amount.String(), n.Origin()).WithSecrets(n.Secrets()))
		}
	}
	return n
}

// isCheapToParse is false for a quantity such as 1e-999999999, whose digits would all be worked out.
func isCheapToParse(quantity string) bool {
	_, exponent, _ := strings.Cut(strings.ToLower(quantity), "e")
	return len(quantity) <= 100 && len(exponent) <= len("-999")
}

func (d Defaulter) object(n *node.Node, t *namedType) *node.Node {
	var pairs []*node.Node
	for key, value := range n.Fields() {
		if field := t.load().fields[key.Text()]; field != nil && !field.omits(value) {
			pairs = append(pairs, key, d.value(value, field))
		}
	}
	var implied []string
	for key, field := range t.load().fields {
		if field.isStruct() && !field.pointer && n.Get(key).IsNull() {
			implied = append(implied, key)
		}
	}
	slices.Sort(implied)
	for _, key := range implied {
		pairs = append(pairs, node.NewString(key, n.Origin()), d.object(node.NewMap(n.Origin()), t.fields[key].named))
	}
	return d(t.name, node.NewMap(n.Origin(), pairs...))
}

// omits reports whether a field with some value is the same as none.
func (f *fieldType) omits(n *node.Node) bool {
	if n.IsNull() || f.pointer || f.required || f.isStruct() {
		return n.IsNull()
	}
	switch n.Kind() {
	case node.Map, node.List:
		return n.Len() == 0
	case node.Bool:
		return !n.Bool()
	case node.Int:
		number, _ := n.Int()
		return number == 0
	}
	return n.Text() == ""
}
