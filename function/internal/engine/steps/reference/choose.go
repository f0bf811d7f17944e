package reference

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// choice is the answer to a query: one referent, several that are ambiguous, or none.
type choice struct {
	referent  *resource.Resource
	ambiguous []*resource.Resource
	// tied is set if the ambiguous ones all passed the tie-break, rather than all failing it.
	tied bool
}

// decide returns the resource whose name the field is to have, or nil to leave it as written.
func (res *resolver) decide(q query) *resource.Resource {
	q.follow = res.FollowRenames
	pool := res.index.poolFor(&q)
	c := res.choose(q, pool)
	if c.ambiguous != nil && pool.hasMoved {
		// A name that a rename has freed may be in use again, and then means its new owner.
		if unfollowed := res.choose(q.withoutFollowing(), pool); unfollowed.referent != nil {
			c = unfollowed
		}
	}
	if c.ambiguous != nil && !isCopy(q.name) {
		res.reportAmbiguity(q, c)
	}
	if pool.hasMoved {
		res.reportFollowing(q, c.referent, pool)
	}
	c.referent = res.orAsKustomize(q, pool, c.referent)
	if res.KustomizeFinishes {
		res.findMisleading(q, c.referent)
	}
	if c.referent != nil && res.context.Build.Trace {
		q.referrer.References = append(q.referrer.References, resource.Reference{Field: q.field(), To: c.referent})
	}
	if c.referent == nil || !q.rewrites(c.referent) {
		return nil
	}
	return c.referent
}

// choose prefers the nearest layer around the referrer that has a candidate.
func (res *resolver) choose(q query, pool pool) choice {
	var nearest []*resource.Resource
	for layer := q.referrer.Layer.Owner(); len(nearest) == 0 && layer != nil && pool.size() > 0; layer = layer.Parent {
		if !layer.Component || layer.Parent == nil {
			nearest = res.candidates(q, pool, layer)
		}
	}
	if len(nearest) == 0 {
		return choice{}
	}
	hasSameAffixes := func(r *resource.Resource) bool { return sameAffixes(r, q.referrer, false) }
	if !slices.ContainsFunc(nearest, hasSameAffixes) && pool.size() > len(nearest) {
		if theirs := res.kustomizeChoice(q, pool).referent; theirs != nil && hasSameAffixes(theirs) {
			return choice{referent: theirs}
		}
	}
	left := tieBreak(nearest, q.referrer)
	if !q.agree(left) {
		if earlier := slices.DeleteFunc(slices.Clone(left), q.namedSoOnlyLater); len(earlier) > 0 {
			left = earlier
		}
	}
	switch {
	case len(left) > 0 && q.agree(left):
		return choice{referent: left[0]}
	case len(left) > 0:
		return choice{ambiguous: left, tied: true}
	case slices.ContainsFunc(nearest, func(r *resource.Resource) bool { return q.outcome(r) != q.outcome(nil) }):
		return choice{ambiguous: nearest}
	}
	return choice{}
}

// candidates returns those within a layer, or all for a nil one.
func (res *resolver) candidates(q query, pool pool, layer *resource.Layer) []*resource.Resource {
	var found []*resource.Resource
	for _, list := range pool.lists {
		if layer != nil {
			list = layer.Within(list)
		}
		res.examined += len(list)
		for _, r := range list {
			if q.admits(r) {
				found = append(found, r)
			}
		}
	}
	return found
}

// tieBreak keeps the candidates that got the same prefixes and suffixes as the referrer.
func tieBreak(candidates []*resource.Resource, referrer *resource.Resource) []*resource.Resource {
	for _, lenient := range []bool{true, false} {
		if len(candidates) > 1 {
			candidates = slices.DeleteFunc(slices.Clone(candidates), func(r *resource.Resource) bool { return !sameAffixes(r, referrer, lenient) })
		}
	}
	return candidates
}

// sameAffixes reports whether the outer layers gave two resources the same prefixes and suffixes.
// To be lenient is to let having none agree with having any.
func sameAffixes(a, b *resource.Resource, lenient bool) bool {
	sameEnding := func(a, b []string) bool {
		n := min(len(a), len(b))
		if n == 0 {
			return lenient || len(a) == len(b)
		}
		return slices.Equal(a[len(a)-n:], b[len(b)-n:])
	}
	return sameEnding(a.Affixes.Prefixes, b.Affixes.Prefixes) && sameEnding(a.Affixes.Suffixes, b.Affixes.Suffixes)
}

func (res *resolver) reportAmbiguity(q query, c choice) {
	field := q.field()
	result := report.Errorf(report.ReferenceAmbiguous, q.name.Origin(), "%s of %s names %s, which fits %d resources",
		field, q.referrer, q.name.Text(), len(c.ambiguous))
	if !c.tied {
		result.Severity, result.Message = report.Warning, result.Message+", so it stays as written"
	}
	res.report(step.NoteEach(result.About(q.referrer.Ref(), field), c.ambiguous).
		Suggestf("write the name that only one of them has had, or move the reference into that one's layer"))
}

// reportFollowing says so if a rename that kustomize would have missed changes the field.
func (res *resolver) reportFollowing(q query, referent *resource.Resource, pool pool) {
	unfollowed := q.withoutFollowing()
	if q.referrer.LocalConfig() || q.outcome(referent) == unfollowed.outcome(res.choose(unfollowed, pool).referent) {
		return
	}
	at, field := q.name.Origin(), q.field()
	result := report.Infof(report.ReplacementFollowed, at, "%s of %s stays %s, as a rename has made it ambiguous", field, q.referrer, q.name.Text())
	if referent != nil {
		result = report.Infof(report.ReplacementFollowed, at, "%s of %s follows %s to %s", field, q.referrer, q.name.Text(), referent.ID().QualifiedName())
		for _, former := range referent.Former() {
			if former.RenamedAt != nil {
				result.Notef(*former.RenamedAt, "renamed here")
			}
		}
	}
	res.report(result.About(q.referrer.Ref(), field))
}

// findMisleading notes the name by which kustomize, going over the field again, would point it at
// another resource than the one chosen here.
func (res *resolver) findMisleading(q query, referent *resource.Resource) {
	if referent == nil {
		return
	}
	q.name = renamed(q.name, referent)
	for _, r := range res.candidates(q, res.index.poolFor(&q), nil) {
		if r != referent && q.rewrites(r) && q.outcome(r) != q.outcome(nil) && (!q.rewrites(referent) || sameAffixes(r, q.referrer, false)) {
			res.misleading = append(res.misleading, formerName{r, q.name.Text()})
		}
	}
}
