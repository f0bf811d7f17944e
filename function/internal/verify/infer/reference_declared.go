package infer

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// declaredReferences returns the fields that configurations and crds list as references. The
// built-in ones need no listing, as their keys give them away.
func declaredReferences(fields *schema.Fields) []schema.References {
	var declared []schema.References
	for _, to := range fields.References {
		own := slices.DeleteFunc(slices.Clone(to.From.Specs()), func(f schema.FieldSpec) bool { return f.At.File == nil })
		if len(own) > 0 && to.Target.Kind != "" {
			declared = append(declared, schema.References{Target: to.Target, From: schema.NewTable(own...)})
		}
	}
	return declared
}

// addDeclared adds the declared references that the walk did not take for any.
func (s *Scan) addDeclared(declared []schema.References) {
	var known map[*node.Node]bool
	for _, to := range declared {
		for _, f := range to.From.For(s.Resource.ID().GVK) {
			if known == nil {
				known = map[*node.Node]bool{}
				for i := range s.References {
					known[s.References[i].Value] = true
				}
			}
			EachAt(s.Resource.Root(), nil, fieldpath.ParseSlashed(f.Path), func(name Field, holder *node.Node) {
				if !known[name.Value] {
					s.add(Reference{
						Field: name, kind: kindEvidence{kind: to.Target.Kind}, Holder: holder,
						Name: name.Value.Text(), Namespace: StringOf(holder.Get("namespace")),
					})
				}
			})
		}
	}
}

// EachAt visits the names that the keys of a field spec lead to, each with the map that has it
// under the key name, or nil.
func EachAt(n *node.Node, path, keys fieldpath.Path, visit func(name Field, holder *node.Node)) {
	switch {
	case n.Kind() == node.List:
		for i, item := range n.Items() {
			EachAt(item, path.Index(i), keys, visit)
		}
	case n.Kind() == node.Map && len(keys) > 0:
		key := strings.TrimSuffix(keys[0].Text, "[]")
		EachAt(n.Get(key), path.Key(key), keys[1:], visit)
	case n.Get("name").Kind() == node.String:
		visit(Field{path.Key("name"), n.Get("name")}, n)
	case n.Kind() == node.String && len(keys) == 0:
		visit(Field{path, n}, nil)
	}
}

// IsListed reports whether the references step knows the field as one that names the kind of its target.
func (ref *Reference) IsListed(fields *schema.Fields) bool {
	keys := ref.Path.Keys()
	return slices.ContainsFunc(fields.References, func(to schema.References) bool {
		return to.Target.Selects(ref.Target.ID().GVK) &&
			slices.ContainsFunc(to.From.For(ref.From.ID().GVK), func(f schema.Field) bool {
				return f.Is(keys) || keys.HasSuffix("name") && f.Is(keys[:len(keys)-1])
			})
	})
}
