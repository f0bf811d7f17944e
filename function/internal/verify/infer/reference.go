package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Reference is a field that looks as if it names a resource.
type Reference struct {
	Field
	From *resource.Resource
	// Namespace is "" if the field gives none.
	Name, Namespace string
	kind            kindEvidence
	// Holder is the map that has the name, beside such keys as namespace and key.
	Holder *node.Node
	// InText is set for a name that is a part of the value.
	InText *TextSpan
	// Target is the resource that is meant, or nil if the build has none.
	Target *resource.Resource
}

// Kind returns the kind that the field spells out, or "".
func (ref *Reference) Kind() string { return ref.kind.kind }

// Admits reports whether a resource is of a kind that the field may name.
func (ref *Reference) Admits(r *resource.Resource) bool { return ref.kind.admits(r) }

// add binds a reference, and keeps it unless it is plainly right. It copies the reference's path.
func (s *Scan) add(ref Reference) {
	ref.From = s.Resource
	if ref.Target = s.names.obviousTarget(&ref); ref.Target != nil && !s.keepsAll && !ref.ReadsKeys() &&
		!ref.Target.AwaitsHash() {
		s.settled = append(s.settled, ref.Target)
		return
	}
	if ref.Target == nil {
		ref.Target = s.names.Nearest(&ref, ref.reaches)
	}
	if ref.Target == nil && !s.keepsAll {
		ref.Target = s.names.secretMaker(&ref)
	}
	ref.Path = slices.Clone(ref.Path)
	s.References = append(s.References, ref)
}

// addNamed looks at a map that has a name, and that stands under key. path leads to the name.
func (s *Scan) addNamed(path fieldpath.Path, key string, holder *node.Node) {
	evidence, ok := kindBySibling(holder)
	if !ok && mayNameKind(key) {
		evidence, ok = kindByKey(key, s.Resource.ID())
	}
	// A name and a key select from a ConfigMap or a Secret, whatever the field is called.
	if dataKey := StringOf(holder.Get("key")); dataKey != "" && evidence.kind == "" {
		if !ok {
			evidence = kindEvidence{}
		}
		evidence.dataKey, ok = dataKey, true
	}
	if name := holder.Get("name"); ok {
		s.add(Reference{
			Field: Field{path, name}, kind: evidence, Holder: holder,
			Name: name.Text(), Namespace: StringOf(holder.Get("namespace")),
		})
	}
}

func kindBySibling(holder *node.Node) (evidence kindEvidence, ok bool) {
	if evidence.kind = StringOf(holder.Get("kind")); evidence.kind == "" {
		return evidence, false
	}
	if apiVersion := StringOf(holder.Get("apiVersion")); apiVersion != "" {
		evidence.group = new(schema.ParseGVK(apiVersion, "").Group)
		return evidence, true
	}
	group := cmp.Or(StringOf(holder.Get("apiGroup")), StringOf(holder.Get("group")))
	if strings.Contains(group, ".") {
		evidence.group = &group
	}
	return evidence, true
}

// addResourceNames looks at a rule of a Role or a ClusterRole. path leads to its resourceNames.
func (s *Scan) addResourceNames(path fieldpath.Path, rule *node.Node) {
	evidence := kindEvidence{rule: rule}
	for i, name := range rule.Get("resourceNames").Items() {
		if name.Kind() == node.String {
			s.add(Reference{Field: Field{append(path, fieldpath.Item(i)), name}, kind: evidence, Name: name.Text()})
		}
	}
}

// addString looks at a string that stands under a key of holder, or else in a list under that key.
func (s *Scan) addString(path fieldpath.Path, holder *node.Node, key string, value *node.Node) {
	if s.addServiceHosts(path, value) || key != "host" && !mayNameKind(key) {
		return
	}
	from := s.Resource.ID()
	evidence, ok := kindByKey(key, from)
	if key == "host" && from.Group == istioGroup {
		evidence, ok = kindEvidence{kind: "Service"}, true
	}
	if !ok {
		return
	}
	if holder.Len() > MostCandidates {
		holder = nil // a table of names, which would take long to search for each
	}
	if evidence.kind == "Service" && mayBeTitle(holder, key) || key == "gateways" && s.addQualified(path, value, schema.GVK{Group: istioGroup, Kind: "Gateway"}) {
		return
	}
	s.add(Reference{
		Field: Field{path, value}, kind: evidence, Holder: holder,
		Name: value.Text(), Namespace: StringOf(holder.Get(namespaceKey(holder, key))),
	})
}

// namespaceKey returns the key that gives the namespace for a name in a map: secretName may have
// secretNamespace beside it.
func namespaceKey(holder *node.Node, nameKey string) string {
	if holder.Get(nameKey+"space") != nil {
		return nameKey + "space"
	}
	return "namespace"
}

// StringOf returns the text of a string, and "" for any other value.
func StringOf(n *node.Node) string {
	if n.Kind() != node.String {
		return ""
	}
	return n.Text()
}

// ReadsKeys reports whether a reference needs its target to have certain keys.
func (ref *Reference) ReadsKeys() bool {
	return (ref.Holder.Get("key") != nil || ref.Holder.Get("valuesKey") != nil || ref.Holder.Get("items") != nil) &&
		ref.Holder.Get("optional").Text() != "true"
}

// IsStale reports whether a bound reference still holds a former name or namespace of its target.
func (ref *Reference) IsStale() bool { return !ref.isSpeltAs(ref.Target) }

// Updated returns the tree of the referrer with the present id of the target in the field.
func (ref *Reference) Updated(root *node.Node) *node.Node {
	put := func(path fieldpath.Path, text string, origin report.Place) {
		if old := path.Get(root); old.Text() != text {
			root = path.Replace(root, resource.Overwrite(old, node.NewString(text, origin)))
		}
	}
	name, namespace := ref.Target.ID().Name, cmp.Or(ref.Target.ID().Namespace, ref.Namespace)
	if span := ref.InText; span != nil {
		text := ref.Path.Get(root).Text()
		put(ref.Path, text[:span.start]+span.spell(namespace, name)+text[span.end:], NameOrigin(ref.Target))
		return root
	}
	put(ref.Path, name, NameOrigin(ref.Target))
	if last := len(ref.Path) - 1; ref.Namespace != "" && NamespaceOf(ref.Target) != resource.NoNamespace {
		key := namespaceKey(ref.Holder, ref.Path[last].Text)
		put(ref.Path[:last].Key(key), namespace, ref.Target.Root().Get("metadata", "namespace").Origin())
	}
	return root
}
