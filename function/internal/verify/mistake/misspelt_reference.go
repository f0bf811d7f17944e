package mistake

import (
	"iter"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

type qualifiedName struct{ namespace, name string }

// misspeltReference is for a name that is one letter from a generated resource that nothing uses.
func (v *review) misspeltReference(ref *infer.Reference) *report.Result {
	if ref.Kind() != "ConfigMap" && ref.Kind() != "Secret" {
		return nil
	}
	for variant := range withOneLetterLess(ref.Name) {
		candidates := v.unusedGenerated()[qualifiedName{ref.Home(), variant}]
		for _, r := range candidates[:min(len(candidates), mostCandidates)] {
			if meant := r.Original().Name; ref.Admits(r) && isSlipOf(ref.Name, meant) {
				return report.Warnf(report.ReferenceBroken, ref.Value.Origin(),
					"%s names %s %s, which is not in the build", ref.From, ref.Kind(), ref.Name).
					About(ref.From.Ref(), ref.Path.Unescaped()).
					Notef(r.Entry, "%s is generated here, and nothing uses it", meant).Propose(ref.Name, meant)
			}
		}
	}
	return nil
}

// indexUnusedGenerated lists each such resource under every variant of its name. Two names that are
// one slip apart have a variant in common.
func (v *review) indexUnusedGenerated() map[qualifiedName][]*resource.Resource {
	index := map[qualifiedName][]*resource.Resource{}
	for _, r := range v.Deployed {
		if !r.Generated || r.FromChart || v.used()[r] {
			continue
		}
		for variant := range withOneLetterLess(r.Original().Name) {
			key := qualifiedName{infer.NamespaceOf(r), variant}
			index[key] = append(index[key], r)
		}
	}
	return index
}

// withOneLetterLess yields a name, and what is left of it without each of its letters in turn.
func withOneLetterLess(name string) iter.Seq[string] {
	const shortest, longest = 4, 253
	return func(yield func(string) bool) {
		if len(name) < shortest || len(name) > longest || !yield(name) {
			return
		}
		for i := range len(name) {
			if !yield(name[:i] + name[i+1:]) {
				return
			}
		}
	}
}

// isSlipOf reports whether two names differ by one letter, or by two swapped ones. Names such as
// db-1 and db-2, or zone-a and zone-b, are a series and no slip.
func isSlipOf(a, b string) bool {
	start := 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	end := 0
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	x, y := a[start:len(a)-end], b[start:len(b)-end]
	isWholeWord := (start == 0 || a[start-1] == '-') && (end == 0 || a[len(a)-end] == '-')
	if x == y || isWholeWord || strings.ContainsAny(x+y, "0123456789") {
		return false
	}
	return len(x) <= 1 && len(y) <= 1 || len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
}
