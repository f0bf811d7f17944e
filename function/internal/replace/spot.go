package replace

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// spot is where in a resource a walk has got to, and what the schema says of it.
type spot struct {
	r      *resource.Resource
	keys   []string // of the maps on the way; lists add nothing
	parent *node.Node
	typ    *schema.Type
	// entryKeys identify the list entry that the spot is, and isEntryKey marks one of those fields.
	entryKeys  []string
	isEntryKey bool
}

func spotOf(r *resource.Resource, types *schema.Schema) spot {
	const usualDepth = 8
	return spot{r: r, keys: make([]string, 0, usualDepth), typ: types.TypeOf(r.ID().GVK)}
}

// field steps into a map. The new spot lasts until the next step from the same one.
func (s spot) field(parent *node.Node, key string) spot {
	return spot{r: s.r, keys: append(s.keys, key), parent: parent, typ: s.typ.Field(key), isEntryKey: slices.Contains(s.entryKeys, key)}
}

func (s spot) item() spot {
	keys, _ := s.typ.MergeKeys()
	return spot{r: s.r, keys: s.keys, typ: s.typ.Item(), entryKeys: keys}
}

func (s spot) is(keys ...string) bool { return slices.Equal(s.keys, keys) }

// holdsString reports whether Kubernetes wants a string here, as it does in the metadata of any kind.
func (s spot) holdsString() bool {
	return s.typ.IsString() || s.isAnnotation() || s.isIn("metadata", "labels")
}

func (s spot) isAnnotation() bool { return s.isIn("metadata", "annotations") }

func (s spot) isIn(keys ...string) bool {
	return len(s.keys) == len(keys)+1 && slices.Equal(s.keys[:len(keys)], keys)
}

// editScalars passes each scalar at or below a spot through edit.
func (s spot) editScalars(n *node.Node, edit func(*node.Node, spot) *node.Node) *node.Node {
	if n.IsScalar() {
		return edit(n, s)
	}
	return n.EditChildren(func(key, child *node.Node) *node.Node {
		if key == nil {
			return s.item().editScalars(child, edit)
		}
		return s.field(n, key.Text()).editScalars(child, edit)
	})
}

// follows reports whether a copied name or namespace should stay in step with its source here.
// It should not where it identifies something other than the source.
func (s spot) follows(o origin, fields *schema.Fields) bool {
	if s.isEntryKey || s.is("metadata", "name") || s.is("metadata", "namespace") || s.isLabelOrSelector() || s.isImage(fields) || s.namesAnEntry() {
		return false
	}
	return o.isNamespace || !s.refersToOtherThan(o.source, fields)
}

func (s spot) isLabelOrSelector() bool {
	for _, key := range s.keys {
		if key == "annotations" || key == "data" && s.keys[0] == key {
			return false // the keys below are the user's own words
		}
		if key == "labels" || key == "selector" || key == "matchExpressions" || strings.HasSuffix(key, "Labels") || strings.HasSuffix(key, "Selector") {
			return true
		}
	}
	return false
}

// namesAnEntry reports whether the spot must agree with a merge key or a key of some data, which
// never follow: a mount names its volume, and a keyRef a key.
func (s spot) namesAnEntry() bool {
	endsIn := func(keys ...string) bool { return slices.Equal(s.keys[max(0, len(s.keys)-len(keys)):], keys) }
	return endsIn("volumeMounts", "name") || endsIn("volumeDevices", "name") || endsIn("volumeClaimTemplates", "metadata", "name") ||
		endsIn("secretKeyRef", "key") || endsIn("configMapKeyRef", "key") || endsIn("items", "key")
}

func (s spot) isImage(fields *schema.Fields) bool {
	return len(s.keys) > 0 && s.keys[len(s.keys)-1] == "image" ||
		slices.ContainsFunc(fields.Tables[schema.Images].For(s.r.ID().GVK), func(f schema.Field) bool { return f.Is(s.keys) })
}

// refersToOtherThan reports whether the spot names a resource of another kind than the source's.
func (s spot) refersToOtherThan(source *resource.Resource, fields *schema.Fields) bool {
	last := len(s.keys) - 1
	isName := last > 0 && s.keys[last] == "name"
	if kind := s.parent.Get("kind"); isName && kind.Kind() == node.String {
		return kind.Text() != source.ID().Kind
	}
	refers := false
	for _, to := range fields.References {
		if slices.ContainsFunc(to.From.For(s.r.ID().GVK), func(f schema.Field) bool { return f.Is(s.keys) || isName && f.Is(s.keys[:last]) }) {
			if to.Target.Selects(source.ID().GVK) {
				return false
			}
			refers = true
		}
	}
	return refers
}
