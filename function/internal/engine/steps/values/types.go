package values

import (
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// slot is what is known of a place in a tree.
type slot interface {
	field(key string) slot
	item() slot
	// wants returns the kind that the place needs, or Null if it is not known. Float is any number.
	wants() node.Kind
	// isVerbatim reports whether all that is written there stays as it is.
	isVerbatim() bool
}

// specSlot is a place in a kustomization.
type specSlot struct{ spec.Field }

func (s specSlot) field(key string) slot { return specSlot{s.Get(key)} }
func (s specSlot) item() slot            { return specSlot{s.Item()} }
func (s specSlot) wants() node.Kind      { return s.Kind() }
func (s specSlot) isVerbatim() bool      { return s.IsSource() }

// configSlot is a place in a plugin's config.
type configSlot struct{ key string }

func (configSlot) field(key string) slot { return configSlot{key} }
func (s configSlot) item() slot          { return s }
func (configSlot) wants() node.Kind      { return node.Null }

func (s configSlot) isVerbatim() bool {
	return spec.NamesSource(s.key) || s.key == "config.kubernetes.io/function"
}

// resourceSlot is a place in a resource.
type resourceSlot struct{ *schema.Type }

func (s resourceSlot) field(key string) slot { return resourceSlot{s.Field(key)} }
func (s resourceSlot) item() slot            { return resourceSlot{s.Item()} }
func (resourceSlot) isVerbatim() bool        { return false }

func (s resourceSlot) wants() node.Kind {
	switch {
	case s.Type == nil:
		return node.Null
	case s.IsString():
		return node.String
	case s.IsNumeric():
		return node.Float
	case s.Item() != nil:
		return node.List
	case s.IsMap():
		return node.Map
	}
	return node.Bool // or a quantity, which no text that spells a boolean is meant for
}

// rootSlot is a whole resource. Its metadata is known even if its kind is not.
type rootSlot struct{ resourceSlot }

func (s rootSlot) field(key string) slot {
	if key == "metadata" {
		return resourceSlot{schema.Builtin().TypeOf(schema.GVK{Version: "v1", Kind: "ConfigMap"}).Field(key)}
	}
	return s.resourceSlot.field(key)
}

// readAs returns a string as a value of some kind, or as it is if it spells none.
func readAs(kind node.Kind, text *node.Node) *node.Node {
	switch spelt := node.Resolve(text.Text()); {
	case kind == node.List && text.Text() == "":
		return node.NewList(text.Origin())
	case kind >= node.Map:
		docs, err := node.ParseEmbedded(text)
		if err == nil && len(docs) == 1 && docs[0].Kind() == kind {
			return docs[0].WithOrigin(text.Origin())
		}
	case kind != node.Null && kind != node.String && kind.Admits(spelt):
		return node.NewScalar(spelt, text.Text(), text.Origin()).WithSecrets(text.Secrets())
	}
	return text
}

// convert returns a value with the types that a place wants, as far as it spells them. It has none
// of its file's comments, and no string in it can be mistaken for another type.
func convert(n *node.Node, to slot) *node.Node {
	wanted := to.wants()
	if n.Kind() == node.String {
		n = readAs(wanted, n)
	}
	switch kind := n.Kind(); {
	case kind >= node.Map:
		kids := make([]*node.Node, 0, n.Len())
		for _, item := range n.Items() {
			kids = append(kids, convert(item, to.item()))
		}
		for key, child := range n.Fields() {
			kids = append(kids, textLike(key), convert(child, to.field(key.Text())))
		}
		if kind == node.List {
			return node.NewList(n.Origin(), kids...)
		}
		return node.NewMap(n.Origin(), kids...)
	case kind == node.String || wanted == node.String && kind != node.Null:
		return textLike(n)
	}
	return node.NewScalar(n.Kind(), n.Text(), n.Origin()).WithSecrets(n.Secrets())
}

func textLike(n *node.Node) *node.Node {
	return resource.Text(n.Text(), n.Origin()).WithSecrets(n.Secrets())
}
