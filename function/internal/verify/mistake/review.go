package mistake

import (
	"cmp"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

// Output is a build whose names and references are settled.
type Output struct {
	Set    *resource.Set
	Fields *schema.Fields
	// Found is from before inferReferences was applied.
	*infer.Found
	// KustomizeFinishes means that kustomize goes on from here, and may yet update references.
	KustomizeFinishes bool
}

// review is one run of the rules over a build's output.
type review struct {
	*Checks
	Output
	results []*report.Result

	// Few builds need these, so they are worked out on first use.
	dataKeys              map[*resource.Resource]map[string]bool
	kindsNamed            map[kindField]map[string][]string
	byKind                map[string][]*resource.Resource
	passedOn              func() map[labelKey]bool
	used, bound, canaried func() map[*resource.Resource]bool
	unusedGenerated       func() map[qualifiedName][]*resource.Resource
	namespacesAsRead      func() map[string]bool
	namespacedCustomKinds func() map[schema.GVK]bool
}

func newReview(c *Checks, output Output) *review {
	v := &review{Checks: c, Output: output}
	v.used = sync.OnceValue(func() map[*resource.Resource]bool {
		return v.TargetsOf(func(*resource.Resource) bool { return true })
	})
	v.bound = sync.OnceValue(func() map[*resource.Resource]bool { return v.TargetsOf(isBinding) })
	v.canaried = sync.OnceValue(func() map[*resource.Resource]bool { return v.TargetsOf(isCanary) })
	v.passedOn = sync.OnceValue(v.indexPassedOnLabels)
	v.unusedGenerated = sync.OnceValue(v.indexUnusedGenerated)
	v.namespacesAsRead = sync.OnceValue(v.ownNamespaces)
	v.namespacedCustomKinds = sync.OnceValue(v.namespacedKindsOfCRDs)
	return v
}

func (v *review) report(result *report.Result) {
	if result != nil {
		v.results = append(v.results, result)
	}
}

// Finish runs the rules that judge the finished resources. It changes none of them.
func (c *Checks) Finish(output Output) []*report.Result {
	v := newReview(c, output)
	for _, s := range v.Scans {
		for i := range s.References {
			v.checkReference(&s.References[i])
		}
	}
	for _, host := range v.StaleHosts() {
		v.report(v.staleReference(&host))
	}
	v.checkDroppedUses()
	v.checkCopies()
	v.checkSelectors()
	for _, s := range v.Scans {
		v.checkImages(s.Resource, s.Images)
		v.checkAddedContainers(s.Resource, s.Imageless)
		v.checkUnquoted(s.Resource, s.Unquoted)
		v.checkChartNamespace(s.Resource)
		v.checkMovedSubjects(s.Resource)
		v.checkAPIVersionKey(s.Resource)
		v.report(repeatedKey(s.Resource.Root().Get("metadata", "annotations")))
	}
	v.checkEnvLines()
	for _, held := range c.held {
		if !held.about.Removed() && held.stillTrue(held.about.Root()) {
			v.report(held.result)
		}
	}
	return v.results
}

func (v *review) checkReference(ref *infer.Reference) {
	switch {
	case ref.Target == nil:
		v.report(cmp.Or(v.strandedReference(ref), v.strandedSubject(ref), v.misspeltReference(ref)))
	case ref.IsStale() && !ref.From.InfersReferences():
		v.report(v.staleReference(ref))
	default:
		v.checkKeys(ref)
	}
}
