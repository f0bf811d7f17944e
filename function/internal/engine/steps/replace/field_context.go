package replace

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// fieldContext is the field that a walk of a resource has reached, and what the schema says of it.
type fieldContext struct {
	r      *resource.Resource
	keys   fieldpath.Path // of the maps on the way; lists add nothing
	parent *node.Node
	typ    *schema.Type
	// entryKeys identify the list entry that the field is, and isEntryKey marks one of those fields.
	entryKeys  []string
	isEntryKey bool
}

func rootContext(r *resource.Resource, types *schema.Schema) fieldContext {
	const usualDepth = 8
	return fieldContext{r: r, keys: make(fieldpath.Path, 0, usualDepth), typ: types.TypeOf(r.ID().GVK)}
}

// field steps into a map. The result shares memory with its siblings, so it is valid only until the next call.
func (s fieldContext) field(parent *node.Node, key string) fieldContext {
	return fieldContext{r: s.r, keys: append(s.keys, fieldpath.Segment{Text: key}), parent: parent, typ: s.typ.Field(key), isEntryKey: slices.Contains(s.entryKeys, key)}
}

func (s fieldContext) item() fieldContext {
	keys, _ := s.typ.MergeKeys()
	return fieldContext{r: s.r, keys: s.keys, typ: s.typ.Item(), entryKeys: keys}
}

// holdsString reports whether Kubernetes wants a string here, as it does in the metadata of any kind.
func (s fieldContext) holdsString() bool {
	return s.typ.IsString() || s.isAnnotation() || s.isIn("metadata", "labels")
}

func (s fieldContext) isAnnotation() bool { return s.isIn("metadata", "annotations") }

func (s fieldContext) isIn(keys ...string) bool {
	return len(s.keys) == len(keys)+1 && s.keys[:len(keys)].Is(keys...)
}

// editScalars passes each scalar at or below a field through edit.
func (s fieldContext) editScalars(n *node.Node, edit func(*node.Node, fieldContext) *node.Node) *node.Node {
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
func (s fieldContext) follows(o origin, fields *schema.Fields) bool {
	if s.isEntryKey || s.keys.Is("metadata", "name") || s.keys.Is("metadata", "namespace") || s.isLabelOrSelector() || s.isImage(fields) || s.namesAnEntry() {
		return false
	}
	return o.isNamespace || !s.refersToOtherThan(o.source, fields)
}

func (s fieldContext) isLabelOrSelector() bool {
	for _, segment := range s.keys {
		key := segment.Text
		if key == "annotations" || key == "data" && s.keys[0] == segment {
			return false // the keys below are the user's own words
		}
		if key == "labels" || key == "selector" || key == "matchExpressions" || strings.HasSuffix(key, "Labels") || strings.HasSuffix(key, "Selector") {
			return true
		}
	}
	return false
}

// namesAnEntry reports whether the field must agree with a merge key or a key of some data, which
// never follow: a mount names its volume, and a keyRef a key.
func (s fieldContext) namesAnEntry() bool {
	endsIn := s.keys.HasSuffix
	return endsIn("volumeMounts", "name") || endsIn("volumeDevices", "name") || endsIn("volumeClaimTemplates", "metadata", "name") ||
		endsIn("secretKeyRef", "key") || endsIn("configMapKeyRef", "key") || endsIn("items", "key")
}

func (s fieldContext) isImage(fields *schema.Fields) bool {
	return s.keys.HasSuffix("image") ||
		slices.ContainsFunc(fields.Tables[schema.Images].For(s.r.ID().GVK), func(f schema.Field) bool { return f.Is(s.keys) })
}

// refersToOtherThan reports whether the field names a resource of another kind than the source's.
func (s fieldContext) refersToOtherThan(source *resource.Resource, fields *schema.Fields) bool {
	last := len(s.keys) - 1
	isName := last > 0 && s.keys.HasSuffix("name")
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
