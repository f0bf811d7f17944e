package mistake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// reference is a field that looks as if it names a resource.
type reference struct {
	field
	from *resource.Resource
	// namespace is "" if the field gives none.
	name, namespace string
	kind            kindEvidence
	// holder is the map that has the name, beside such keys as namespace and key.
	holder *node.Node
	// inText is set for a name that is a part of the value.
	inText *textSpan

	// target is the resource that is meant, once the reference is bound.
	target *resource.Resource
}

// add keeps a reference for the rules, unless it is plainly right. It copies the reference's path.
func (s *scan) add(ref reference) {
	ref.from = s.resource
	if ref.target = s.names.obviousTarget(&ref); ref.target != nil && !s.keepsAll && !ref.readsKeys() && !awaitsHash(ref.target) {
		s.settled = append(s.settled, ref.target)
		return
	}
	ref.path = slices.Clone(ref.path)
	s.references = append(s.references, ref)
}

// addNamed looks at a map that has a name, and that stands under key. path leads to the name.
func (s *scan) addNamed(path fieldpath.Path, key string, holder *node.Node) {
	evidence, ok := kindBySibling(holder)
	if !ok && mayNameKind(key) {
		evidence, ok = kindByKey(key, s.resource.ID())
	}
	// A name and a key select from a ConfigMap or a Secret, whatever the field is called.
	if dataKey := stringOf(holder.Get("key")); dataKey != "" && evidence.kind == "" {
		if !ok {
			evidence = kindEvidence{}
		}
		evidence.dataKey, ok = dataKey, true
	}
	if name := holder.Get("name"); ok {
		s.add(reference{
			field: field{path, name}, kind: evidence, holder: holder,
			name: name.Text(), namespace: stringOf(holder.Get("namespace")),
		})
	}
}

func kindBySibling(holder *node.Node) (evidence kindEvidence, ok bool) {
	if evidence.kind = stringOf(holder.Get("kind")); evidence.kind == "" {
		return evidence, false
	}
	if apiVersion := stringOf(holder.Get("apiVersion")); apiVersion != "" {
		evidence.group = new(schema.ParseGVK(apiVersion, "").Group)
	} else if group := cmp.Or(stringOf(holder.Get("apiGroup")), stringOf(holder.Get("group"))); strings.Contains(group, ".") {
		evidence.group = &group
	}
	return evidence, true
}

// addResourceNames looks at a rule of a Role or a ClusterRole. path leads to its resourceNames.
func (s *scan) addResourceNames(path fieldpath.Path, rule *node.Node) {
	evidence := kindEvidence{rule: rule}
	for i, name := range rule.Get("resourceNames").Items() {
		if name.Kind() == node.String {
			s.add(reference{field: field{append(path, fieldpath.Item(i)), name}, kind: evidence, name: name.Text()})
		}
	}
}

// addString looks at a string that stands under a key of holder, or else in a list under that key.
func (s *scan) addString(path fieldpath.Path, holder *node.Node, key string, value *node.Node) {
	if s.addServiceHosts(path, value) || key != "host" && !mayNameKind(key) {
		return
	}
	from := s.resource.ID()
	evidence, ok := kindByKey(key, from)
	if key == "host" && from.Group == istioGroup {
		evidence, ok = kindEvidence{kind: "Service"}, true
	}
	if !ok {
		return
	}
	if holder.Len() > mostCandidates {
		holder = nil // a table of names, which would take long to search for each
	}
	if evidence.kind == "Service" && mayBeTitle(holder, key) || key == "gateways" && s.addQualified(path, value, schema.GVK{Group: istioGroup, Kind: "Gateway"}) {
		return
	}
	s.add(reference{
		field: field{path, value}, kind: evidence, holder: holder,
		name: value.Text(), namespace: stringOf(holder.Get(namespaceKey(holder, key))),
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

func stringOf(n *node.Node) string {
	if n.Kind() != node.String {
		return ""
	}
	return n.Text()
}
