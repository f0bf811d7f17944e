package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// labelIndexes returns the index that serves a scope.
type labelIndexes = func(labelScope) labelIndex

// overwrittenSelector is for a selector in which a label has taken the place of another value, so
// that it selects pods which it told apart before.
func (v *review) overwrittenSelector(r *resource.Resource, s selector, present labelIndexes) *report.Result {
	final := object.RequiredLabels(s.Value)
	for _, change := range v.labels.changes[r] {
		if change.step.Effect != resource.SetsLabels {
			continue
		}
		was := s.Path.Get(change.before)
		for key, old := range object.RequiredLabels(was).Fields() {
			now := final.Get(key.Text())
			if now == nil || now.Text() == old.Text() || isStandIn(old.Text()) {
				continue
			}
			gained := v.gainedPods(r, s, was, change.clock, present)
			if gained == nil {
				break
			}
			return report.Warnf(report.SelectorBroken, old.Origin(),
				"%s asked for %s=%s here, and now selects the pods of %s, as it asks for %s=%s",
				r, key.Text(), old.Text(), gained, key.Text(), now.Text()).
				About(r.Ref(), s.Path.Unescaped()).
				Notef(now.Origin(), "this label overwrites the value in selectors too").
				Suggestf("give the label another key; " +
					"if the pods meant are outside this build, keep it out of selectors")
		}
	}
	return nil
}

// gainedPods returns a workload that a selector matches now, and did not match just before a time.
// A resource's own selector counts only if it matched others, since the label may be meant to fill it in.
func (v *review) gainedPods(
	r *resource.Resource, s selector, was *node.Node, clock int, present labelIndexes,
) (gained *resource.Resource) {
	wasMeant := s.isPeer
	for _, scope := range scopesOf(r, s) {
		candidates := present(scope).candidates(scope, s.Value)
		if scope.services || len(candidates) > mostCandidates {
			continue
		}
		for _, other := range candidates {
			then := v.labels.versionBefore(other.of, clock)
			switch {
			case !object.Selects(s.Value, other.labels().Value):
			case object.Selects(was, then.labels().Value):
				wasMeant = true
			case gained == nil && then.until == clock: // the same step has labelled it
				gained = other.of
			}
		}
	}
	if !wasMeant {
		return nil
	}
	return gained
}
