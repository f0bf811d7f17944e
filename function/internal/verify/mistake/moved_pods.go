package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// podsMovedAway is for a Service that was written beside its pods, and is now in another namespace.
func (v *review) podsMovedAway(r *resource.Resource, s selector, present func(labelScope) labelIndex) *report.Result {
	if r.ID().Kind != "Service" || r.ID().Namespace == "" {
		return nil
	}
	everywhere := labelScope{namespace: anyNamespace}
	candidates, written := present(everywhere).candidates(everywhere, s.Value), resource.IDOf(r.AsRead).Namespace
	for _, pods := range candidates[:min(len(candidates), mostCandidates)] {
		other := pods.of
		wasBeside := other.Layer.Owner() == r.Layer.Owner() && resource.IDOf(other.AsRead).Namespace == written
		if !wasBeside || other.ID().Namespace == "" || !object.Selects(s.Value, pods.labels().Value) {
			continue
		}
		moved := other
		if other.ID().Namespace == written {
			moved = r
		}
		return report.Warnf(report.SelectorBroken, moved.Root().Get("metadata", "namespace").Origin(),
			"%s selected the pods of %s, which are now in another namespace", r, other).
			About(r.Ref(), s.Path.Unescaped()).
			Notef(s.Value.Origin(), "the selector is here").
			Suggestf("move both to one namespace")
	}
	return nil
}
