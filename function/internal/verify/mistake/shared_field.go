package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kindField is a field of every resource of a kind, as a field spec selects it.
type kindField struct{ kind, path string }

// namesOtherKindToo reports whether the reference's field has the same name beside another kind, in
// any resource that a field spec would select. nameReference does not look at that kind.
func (v *review) namesOtherKindToo(ref *reference) bool {
	if !ref.path.HasSuffix("name") {
		return false
	}
	key := kindField{ref.from.ID().Kind, ref.specPath()}
	kindsByName, known := v.kindsNamed[key]
	if !known {
		kindsByName = map[string][]string{}
		holders := ref.keys()
		for _, r := range v.byKind()[key.kind] {
			eachAt(r.Root(), nil, holders[:len(holders)-1], func(name field, holder *node.Node) {
				kinds := kindsByName[name.value.Text()]
				// Two are enough to have one that differs from any.
				if kind := stringOf(holder.Get("kind")); kind != "" && len(kinds) < 2 && !slices.Contains(kinds, kind) {
					kindsByName[name.value.Text()] = append(kinds, kind)
				}
			})
		}
		v.kindsNamed[key] = kindsByName
	}
	return slices.ContainsFunc(kindsByName[ref.name], func(kind string) bool { return kind != ref.target.ID().Kind })
}

func (v *review) indexByKind() map[string][]*resource.Resource {
	index := map[string][]*resource.Resource{}
	for _, r := range v.deployed {
		index[r.ID().Kind] = append(index[r.ID().Kind], r)
	}
	return index
}
