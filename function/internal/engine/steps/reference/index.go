package reference

import (
	"cmp"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// index finds the resources that have or had a name. Each of its lists is in the order of the
// layers, so the resources within one layer are a run that a binary search finds.
type index struct {
	sameName map[kindAndName]*sameName
	// nowIn has, for each namespace, the ones that the resources which started in it are in now.
	nowIn map[string]map[string]bool
}

type kindAndName struct{ kind, name string }

type sameName struct {
	// moved are those with a rename that kustomize keeps no record of.
	others, moved []*resource.Resource
	// A name that many resources share, as in a base used once for each tenant, is indexed further.
	byNamespace, byOrigin map[string][]*resource.Resource
	indexed               sync.Once
}

func newIndex(all []*resource.Resource, references []schema.References, follow bool) *index {
	x := &index{sameName: map[kindAndName]*sameName{}, nowIn: map[string]map[string]bool{}}
	isTarget := collect.Set(references, func(to schema.References) string { return to.Target.Kind })
	byPosition := func(a, b *resource.Resource) int { return cmp.Compare(a.Position(), b.Position()) }
	for _, r := range slices.SortedStableFunc(slices.Values(all), byPosition) {
		origin := r.Original()
		if x.nowIn[origin.Namespace] == nil {
			x.nowIn[origin.Namespace] = map[string]bool{}
		}
		x.nowIn[origin.Namespace][r.Key().Namespace] = true

		moved := follow && slices.ContainsFunc(r.Former(), func(f resource.Former) bool { return f.RenamedAt != nil })
		for _, kind := range [...]string{r.ID().Kind, origin.Kind, ""} {
			if isTarget[kind] {
				x.file(kindAndName{kind, r.ID().Name}, r, moved)
				for i, former := range r.Former() {
					if i == 0 || former.Name != r.Former()[i-1].Name {
						x.file(kindAndName{kind, former.Name}, r, moved)
					}
				}
			}
			if origin.Kind == r.ID().Kind && !isTarget[""] {
				break
			}
		}
	}
	return x
}

func (x *index) file(key kindAndName, r *resource.Resource, moved bool) {
	group := x.sameName[key]
	if group == nil {
		group = &sameName{}
		x.sameName[key] = group
	}
	list := &group.others
	if moved {
		list = &group.moved
	}
	if len(*list) == 0 || (*list)[len(*list)-1] != r {
		*list = append(*list, r)
	}
}

// pool holds every candidate for a query, and perhaps a few more.
type pool struct {
	lists    [][]*resource.Resource
	hasMoved bool
}

// poolFor also settles how the query's namespace is read. As in kustomize, it is where a resource
// started if any resource within reach started there.
func (x *index) poolFor(q *query) pool {
	group := x.sameName[kindAndName{q.link.target.Kind, q.name.Text()}]
	if group == nil {
		return pool{}
	}
	if q.namespace != nil {
		q.byOrigin = q.reach.includesAny(x.nowIn[q.namespace.Text()])
	}
	return pool{lists: append(group.narrowedFor(q), group.moved), hasMoved: len(group.moved) > 0}
}

func (g *sameName) narrowedFor(q *query) [][]*resource.Resource {
	const few = 4
	if len(g.others) <= few || q.reach == nil && q.namespace == nil {
		return [][]*resource.Resource{g.others}
	}
	g.indexed.Do(func() {
		g.byNamespace, g.byOrigin = map[string][]*resource.Resource{}, map[string][]*resource.Resource{}
		for _, r := range g.others {
			now, origin := r.Key().Namespace, r.Original().Namespace
			g.byNamespace[now], g.byOrigin[origin] = append(g.byNamespace[now], r), append(g.byOrigin[origin], r)
		}
	})
	switch {
	case q.namespace != nil && !q.byOrigin:
		return [][]*resource.Resource{g.byNamespace[q.namespace.Text()]}
	case q.reach == nil, q.byOrigin && len(g.byOrigin[q.namespace.Text()]) < len(q.reach.namespaces):
		return [][]*resource.Resource{g.byOrigin[q.namespace.Text()]}
	}
	lists := make([][]*resource.Resource, len(q.reach.namespaces), len(q.reach.namespaces)+1)
	for i, namespace := range q.reach.namespaces {
		lists[i] = g.byNamespace[namespace]
	}
	return lists
}

func (p pool) size() (n int) {
	for _, list := range p.lists {
		n += len(list)
	}
	return n
}
