package mistake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// checkSelectors looks into the history of each selector that matches nothing in the output.
func (v *review) checkSelectors() {
	if len(v.labels.changes) == 0 {
		return
	}
	pods := sync.OnceValue(func() labelIndex { return v.indexPresentLabels(false, namespaceOf) })
	services := sync.OnceValue(func() labelIndex { return v.indexPresentLabels(true, namespaceOf) })
	everywhere := sync.OnceValue(func() labelIndex {
		return v.indexPresentLabels(false, func(*resource.Resource) string { return anyNamespace })
	})
	past := sync.OnceValue(v.indexPastLabels)
	for _, r := range v.deployed {
		kind := r.ID().Kind
		for _, s := range selectorsOf(r) {
			// A ServiceMonitor, and its likes in other APIs, select Services.
			scope := labelScope{namespaceOf(r), strings.Contains(kind, "ServiceMonitor") || strings.Contains(kind, "ServiceScrape")}
			switch own := selectableLabels(kind, r.Root()).value; {
			case s.value.Kind() != node.Map || s.value.IsEmpty():
			case kind != "Service" && own != nil && selects(s.value, own):
			case s.crossesNamespaces:
				if !everywhere().maySelect(labelScope{namespace: anyNamespace}, s.value) {
					v.report(v.narrowedPeer(r, s))
				}
			case scope.services && !services().maySelect(scope, s.value), !scope.services && !pods().maySelect(scope, s.value):
				v.report(cmp.Or(v.brokenSelector(r, s, past(), scope), v.narrowedPeer(r, s)))
			}
		}
	}
}

func (v *review) indexPresentLabels(services bool, namespace func(*resource.Resource) string) labelIndex {
	index := labelIndex{}
	for _, r := range v.deployed {
		if selectableLabels(r.ID().Kind, r.Root()).value != nil && (r.ID().Kind == "Service") == services {
			index.add(presentVersion(r), namespace(r))
		}
	}
	return index
}

func (v *review) indexPastLabels() labelIndex {
	index := labelIndex{}
	for _, r := range slices.Concat(v.deployed, v.labels.removed) {
		for _, version := range v.labels.versionsOf(r) {
			index.add(version, namespaceOf(r))
		}
	}
	return index
}

// brokenSelector finds the last time at which a selector matched, and blames the step that ended it.
func (v *review) brokenSelector(r *resource.Resource, s selector, past labelIndex, scope labelScope) *report.Result {
	for _, own := range slices.Backward(v.labels.versionsOf(r)) {
		was := valueAt(own.root, s.path)
		candidates := past.candidates(scope, was)
		if was.IsEmpty() || len(candidates) > mostCandidates {
			continue
		}
		var last *version
		for _, other := range candidates {
			// A policy for pods that are gone does no harm, but a Service without pods does.
			counts := !other.of.Removed() || r.ID().Kind == "Service"
			if counts && other.from < own.until && own.from < other.until && selects(was, other.labels().value) && (last == nil || other.until > last.until) {
				last = other
			}
		}
		switch {
		case last == nil:
		case last.until < own.until:
			return describeBreak(r, s, last.of, last.endedBy, true)
		default:
			return describeBreak(r, s, last.of, own.endedBy, false)
		}
	}
	return nil
}

// describeBreak words the result. byLabels says that the step changed the labels, and not the selector.
func describeBreak(r *resource.Resource, s selector, selected *resource.Resource, step resource.Revision, byLabels bool) *report.Result {
	what, labels := "the pods of "+selected.String(), selectableLabels(selected.ID().Kind, selected.Root())
	if labels.path.Is("metadata", "labels") {
		what = selected.String()
	}
	result := report.Warnf(report.SelectorBroken, s.value.Origin(), "%s selected %s, and now selects nothing", r, what).About(r.Ref(), s.path.Unescaped())
	if selected.Removed() {
		return result.Notef(step.At, "this step deletes %s", selected).Suggestf("delete the Service too, or point it at other pods")
	}
	result.Suggestf("change the selector and the labels together")
	if key := firstUnmet(s.value, labels.value); key != nil {
		wanted, has := requiredLabels(s.value).Get(key.Text()), labels.value.Get(key.Text())
		result.Message += fmt.Sprintf(", as it asks for %s=%s", key.Text(), wanted.Text())
		switch {
		case isLabelStep(step) && has == nil:
			result.Suggestf("add {kind: %s, path: %s, create: true} to commonLabels in a configurations file, or keep the label out of selectors",
				selected.ID().Kind, labels.specPath())
		case isLabelStep(step):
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
	return result.Notef(cmp.Or(labels.value, selected.Root()).Origin(), "the labels are here")
}
