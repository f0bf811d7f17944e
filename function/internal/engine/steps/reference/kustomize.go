package reference

import (
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// orAsKustomize returns the referent that the field is to have: ours, or in an imitation kustomize's.
func (res *resolver) orAsKustomize(q query, pool pool, ours *resource.Resource) *resource.Resource {
	if ours != nil && ours.Original().Kind != ours.ID().Kind && res.missesNewKind(q, ours) {
		return nil
	}
	if pool.size() < 2 { // a lone candidate is also the nearest
		return ours
	}
	unfollowed := q.withoutFollowing()
	theirs := res.kustomizeChoice(unfollowed, pool)
	const cure = "give the resources different names in their own files"
	if theirs.ambiguous != nil {
		info := portable.Infof(q.name.Origin(),
			"kustomize fails, as %s of %s names %s, which several resources were called",
			q.field(), q.referrer, q.name.Text())
		res.report(step.NoteEach(info.About(q.referrer.Ref(), q.field()), theirs.ambiguous).Suggestf(cure))
		return ours
	}
	their := unfollowed.outcome(theirs.referent)
	if their == q.outcome(ours) || pool.hasMoved && their == unfollowed.outcome(res.choose(unfollowed, pool).referent) {
		return ours // reportFollowing tells of the second case
	}
	info := portable.Infof(q.name.Origin(),
		"kustomize leaves %s of %s as %s, and laminate points it at %s", q.field(), q.referrer, their, q.outcome(ours))
	if theirs.referent != nil {
		info = portable.Infof(q.name.Origin(),
			"kustomize points %s of %s at %s, and laminate at %s", q.field(), q.referrer, their, q.outcome(ours)).
			Notef(theirs.referent.At(), "kustomize takes the one from %s", theirs.referent.Layer.Chain())
	}
	if res.context.AsKustomize(q.referrer, nil, info.About(q.referrer.Ref(), q.field()).
		Suggestf(cure+", or give each use of the base its own namePrefix, nameSuffix or namespace")) {
		return theirs.referent
	}
	return ours
}

// missesNewKind reports whether the field must stay as written because no step has recorded its
// referent's new kind. kustomize looks only at recorded kinds.
func (res *resolver) missesNewKind(q query, ours *resource.Resource) bool {
	for key := range ours.Recorded() {
		if q.link.target.Selects(key.GVK) {
			return false
		}
	}
	return q.outcome(ours) != q.outcome(nil) && res.context.AsKustomize(q.referrer, nil,
		portable.Infof(q.name.Origin(), "kustomize leaves %s of %s as it is, since %s was a %s when it had that name",
			q.field(), q.referrer, ours, ours.Original().Kind).
			About(q.referrer.Ref(), q.field()).Suggestf("change the kind in one patch, and the name in a later one"))
}

// kustomizeChoice returns what kustomize picks, which knows nothing of layers.
func (res *resolver) kustomizeChoice(q query, pool pool) choice {
	return res.rivalsFor(q, pool).choiceFor(q)
}

// rivals are the candidates of all queries that differ only in the referrer's prefixes and
// suffixes. A base that is used a thousand times has a thousand of each, so they are indexed.
type rivals struct {
	all []*resource.Resource

	mu                 sync.Mutex
	byPrefix, bySuffix affixIndex
	choices            map[[2]string]choice
}

// rivalry is all that decides a query's candidates.
type rivalry struct {
	target                      schema.GVK
	name, namespace             string
	reach                       *reach
	roleGroup, roleKind         string
	hasNamespace, isMap, follow bool
}

func (res *resolver) rivalsFor(q query, pool pool) *rivals {
	key := rivalry{
		target: q.link.target, name: q.name.Text(), namespace: q.namespace.Text(), reach: q.reach,
		hasNamespace: q.namespace != nil, isMap: q.isMap, follow: q.follow,
	}
	if role, ok := q.role(); ok {
		key.roleGroup, key.roleKind = role.Group, role.Kind
	}
	found, _ := res.rivals.Get(key, func() (*rivals, error) {
		return &rivals{all: slices.DeleteFunc(res.candidates(q, pool, nil), func(r *resource.Resource) bool { return !q.rewrites(r) })}, nil
	})
	return found
}

func (rs *rivals) choiceFor(q query) choice {
	const few = 8
	if len(rs.all) <= few {
		return q.breakTie(rs.all)
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.choices == nil {
		rs.choices = map[[2]string]choice{}
		rs.byPrefix = newAffixIndex(rs.all, func(r *resource.Resource) []string { return r.Affixes.Prefixes })
		rs.bySuffix = newAffixIndex(rs.all, func(r *resource.Resource) []string { return r.Affixes.Suffixes })
	}
	own := q.referrer.Affixes
	key := [2]string{joined(own.Prefixes), joined(own.Suffixes)}
	c, known := rs.choices[key]
	if !known {
		// If any have the referrer's very affixes, the tie-break leaves just those.
		alike := slices.Concat(slices.MinFunc([][][]*resource.Resource{rs.byPrefix.endingLike(own.Prefixes), rs.bySuffix.endingLike(own.Suffixes)},
			func(a, b [][]*resource.Resource) int { return sizeOf(a) - sizeOf(b) })...)
		if alike = slices.DeleteFunc(alike, func(r *resource.Resource) bool { return !sameAffixes(r, q.referrer, false) }); len(alike) == 0 {
			alike = rs.all
		}
		c = q.breakTie(alike)
		rs.choices[key] = c
	}
	return c
}

func (q query) breakTie(candidates []*resource.Resource) choice {
	switch left := tieBreak(candidates, q.referrer); {
	case len(left) == 0:
		return choice{}
	case q.agree(left):
		return choice{referent: left[0]}
	default:
		other := slices.IndexFunc(left, func(r *resource.Resource) bool { return q.outcome(r) != q.outcome(left[0]) })
		return choice{ambiguous: []*resource.Resource{left[0], left[other]}, tied: true}
	}
}

// affixIndex finds resources by their whole list of prefixes or suffixes, and by each shorter ending of it.
type affixIndex struct {
	whole, ending map[string][]*resource.Resource
}

func newAffixIndex(resources []*resource.Resource, affixesOf func(*resource.Resource) []string) affixIndex {
	x := affixIndex{map[string][]*resource.Resource{}, map[string][]*resource.Resource{}}
	for _, r := range resources {
		affixes := affixesOf(r)
		x.whole[joined(affixes)] = append(x.whole[joined(affixes)], r)
		for i := 1; i < len(affixes); i++ {
			x.ending[joined(affixes[i:])] = append(x.ending[joined(affixes[i:])], r)
		}
	}
	return x
}

// endingLike returns the resources whose affixes end in the given ones, or are their ending.
func (x affixIndex) endingLike(affixes []string) [][]*resource.Resource {
	lists := [][]*resource.Resource{x.whole[joined(affixes)], x.ending[joined(affixes)]}
	for i := 1; i < len(affixes); i++ {
		lists = append(lists, x.whole[joined(affixes[i:])])
	}
	return lists
}

func sizeOf(lists [][]*resource.Resource) int { return pool{lists: lists}.size() }

func joined(texts []string) string { return strings.Join(texts, "\x00") }
