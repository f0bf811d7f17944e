package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kindField is a field of every resource of a kind, as a field spec selects it.
type kindField struct{ kind, path string }

// namesOtherKindToo reports whether the reference's field has the same name beside another kind, in
// any resource that a field spec would select. nameReference does not look at that kind.
func (v *review) namesOtherKindToo(ref *infer.Reference) bool {
	if !ref.Path.HasSuffix("name") {
		return false
	}
	key := kindField{ref.From.ID().Kind, ref.Path.Slashed()}
	kindsByName, known := v.kindsNamed[key]
	if !known {
		kindsByName = map[string][]string{}
		holders := ref.Path.Keys()
		for _, r := range v.ofKind(key.kind) {
			infer.EachAt(r.Root(), nil, holders[:len(holders)-1], func(name infer.Field, holder *node.Node) {
				kinds := kindsByName[name.Value.Text()]
				kind := infer.StringOf(holder.Get("kind"))
				// Two are enough to have one that differs from any.
				if kind != "" && len(kinds) < 2 && !slices.Contains(kinds, kind) {
					kindsByName[name.Value.Text()] = append(kinds, kind)
				}
			})
		}
		collect.Put(&v.kindsNamed, key, kindsByName)
	}
	return slices.ContainsFunc(kindsByName[ref.Name], func(kind string) bool { return kind != ref.Target.ID().Kind })
}

func (v *review) ofKind(kind string) []*resource.Resource {
	if v.byKind == nil {
		v.byKind = collect.Group(v.Deployed, func(r *resource.Resource) string { return r.ID().Kind })
	}
	return v.byKind[kind]
}
