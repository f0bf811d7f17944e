package mistake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkSelectors looks into the history of each selector that a label has overwritten, or that
// matches nothing in the output.
func (v *review) checkSelectors() {
	hasMoved := func(r *resource.Resource) bool { return r.Key().Namespace != r.Original().Namespace }
	if len(v.labels.changes) == 0 && !slices.ContainsFunc(v.Deployed, hasMoved) {
		return
	}
	present, past := lazyIndex(v.presentVersions), lazyIndex(v.pastVersions)
	for _, r := range v.Deployed {
		kind := r.ID().Kind
		for _, s := range selectorsOf(r) {
			if s.Value.Kind() != node.Map || s.Value.IsEmpty() {
				continue
			}
			if overwritten := v.overwrittenSelector(r, s, present); overwritten != nil {
				v.report(overwritten)
				continue
			}
			own := selectableLabels(kind, r.Root()).Value
			if kind != "Service" && own != nil && object.Selects(s.Value, own) {
				continue
			}
			scopes := scopesOf(r, s)
			switch {
			case slices.ContainsFunc(scopes, func(scope labelScope) bool {
				return present(scope).maySelect(scope, s.Value)
			}):
			case asksForRuntimeLabel(s.Value):
			case s.crossesNamespaces:
				v.report(v.narrowedPeer(r, s))
			default:
				var broken *report.Result
				for _, scope := range scopes {
					broken = cmp.Or(broken, v.brokenSelector(r, s, past(scope), scope))
				}
				v.report(cmp.Or(broken, v.narrowedPeer(r, s), v.podsMovedAway(r, s, present)))
			}
		}
	}
}

func (v *review) presentVersions(services bool) (versions []version) {
	for _, r := range v.Deployed {
		if (r.ID().Kind == "Service") == services && selectableLabels(r.ID().Kind, r.Root()).Value != nil {
			versions = append(versions, presentVersion(r))
		}
	}
	return versions
}

func (v *review) pastVersions(services bool) (versions []version) {
	for _, r := range slices.Concat(v.Deployed, v.labels.removed) {
		if (r.ID().Kind == "Service") == services {
			versions = append(versions, v.labels.versionsOf(r)...)
		}
	}
	return versions
}

// brokenSelector finds the last time at which a selector matched, and blames the step that ended it.
func (v *review) brokenSelector(r *resource.Resource, s selector, past labelIndex, scope labelScope) *report.Result {
	for _, own := range slices.Backward(v.labels.versionsOf(r)) {
		was := s.Path.Get(own.root)
		candidates := past.candidates(scope, was)
		if was.IsEmpty() || len(candidates) > mostCandidates {
			continue
		}
		var last *version
		for _, other := range candidates {
			// A policy for pods that are gone does no harm, but a Service without pods does.
			counts := !other.of.Removed() || r.ID().Kind == "Service"
			if counts && other.from < own.until && own.from < other.until &&
				object.Selects(was, other.labels().Value) && (last == nil || other.until > last.until) {
				last = other
			}
		}
		switch {
		case last == nil:
		case !scope.services && v.operatorMayMakePods(scope.namespace, s.Value, last.of):
			return nil
		case last.until < own.until:
			return v.describeBreak(r, s, last.of, last.endedBy, true)
		default:
			return v.describeBreak(r, s, last.of, own.endedBy, false)
		}
	}
	return nil
}

// describeBreak words the result. byLabels says that the step changed the labels, and not the selector.
func (v *review) describeBreak(r *resource.Resource, s selector, selected *resource.Resource, step resource.Revision, byLabels bool) *report.Result {
	what, labels := "the pods of "+selected.String(), selectableLabels(selected.ID().Kind, selected.Root())
	if labels.Path.Is("metadata", "labels") {
		what = selected.String()
	}
	result := report.Warnf(report.SelectorBroken, s.Value.Origin(),
		"%s selected %s, and now selects nothing", r, what).About(r.Ref(), s.Path.Unescaped())
	if selected.Removed() {
		return result.Notef(step.At, "this step deletes %s", selected).Suggestf("delete the Service too, or point it at other pods")
	}
	result.Suggestf("change the selector and the labels together")
	if key := object.FirstUnmet(s.Value, labels.Value); key != nil {
		wanted, has := object.RequiredLabels(s.Value).Get(key.Text()), labels.Value.Get(key.Text())
		result.Message += fmt.Sprintf(", as it asks for %s=%s", key.Text(), wanted.Text())
		own := v.exemptionOf(r, spec.FromLabels, spec.FromCommonLabels)
		other := v.exemptionOf(selected, spec.FromLabels, spec.FromCommonLabels)
		switch {
		case step.Effect == resource.SetsLabels && (own == nil) != (other == nil):
			result.Notef(cmp.Or(own, other).At, "this keeps only one of the two from the label").
				Suggestf("exempt both %s and %s from labels, or neither", r, selected)
		case step.Effect == resource.SetsLabels && has == nil:
			result.Suggestf("add {kind: %s, path: %s, create: true} to commonLabels in a configurations file, or keep the label out of selectors",
				selected.ID().Kind, labels.Path.Slashed())
		case step.Effect == resource.SetsLabels:
			result.Suggestf("give the label another key, or let the step change both the selector and the labels")
		case byLabels:
			result.Place = cmp.Or(has.Origin(), step.Patch.Origin(), step.At)
			result.Notef(wanted.Origin(), "the selector is here")
		default:
			result.Place = wanted.Origin()
		}
	}
	if step.At.File != nil {
		result.Notef(step.At, "it matched until this step")
	}
	return result.Notef(cmp.Or(labels.Value, selected.Root()).Origin(), "the labels are here")
}
