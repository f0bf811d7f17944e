package mistake

import (
	"cmp"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// Output is a build whose names and references are settled.
type Output struct {
	Set    *resource.Set
	Fields *schema.Fields
	// Trace asks for the references that inferReferences follows to be kept in their resources.
	Trace bool
	// KustomizeFinishes means that kustomize goes on from here, and may yet update references.
	KustomizeFinishes bool
}

// review is one run of the rules over a build's output.
type review struct {
	*Checks
	Output
	// deployed leaves out the local-config resources.
	deployed []*resource.Resource
	names    *nameIndex
	scans    []scan
	results  []*report.Result

	// Few builds need these, so they are worked out on first use.
	dataKeys              map[*resource.Resource]map[string]bool
	exempt                map[*spec.Exemption]map[*resource.Resource]bool
	kindsNamed            map[kindField]map[string][]string
	byKind                func() map[string][]*resource.Resource
	madeSecrets           func() map[qualifiedName]bool
	passedOn              func() map[labelKey]bool
	used, bound, canaried func() map[*resource.Resource]bool
	unusedGenerated       func() map[qualifiedName][]*resource.Resource
	namespacesAsRead      func() map[string]bool
	namespacedCustomKinds func() map[schema.GVK]bool
}

func newReview(c *Checks, output Output) *review {
	v := &review{
		Checks: c, Output: output, dataKeys: map[*resource.Resource]map[string]bool{},
		exempt: map[*spec.Exemption]map[*resource.Resource]bool{}, kindsNamed: map[kindField]map[string][]string{},
	}
	v.deployed = slices.DeleteFunc(slices.Clone(output.Set.All()), (*resource.Resource).LocalConfig)
	v.names = newNameIndex(v.deployed)
	v.scans = scanAll(v.names, output.Fields)
	v.used = sync.OnceValue(func() map[*resource.Resource]bool { return v.targetsOf(func(*resource.Resource) bool { return true }) })
	v.bound = sync.OnceValue(func() map[*resource.Resource]bool { return v.targetsOf(isBinding) })
	v.canaried = sync.OnceValue(func() map[*resource.Resource]bool { return v.targetsOf(isCanary) })
	v.passedOn = sync.OnceValue(v.indexPassedOnLabels)
	v.byKind = sync.OnceValue(v.indexByKind)
	v.madeSecrets = sync.OnceValue(v.indexMadeSecrets)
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

// Finish runs the rules that judge the finished resources. Under inferReferences it updates the
// references that it would otherwise report as stale.
func (c *Checks) Finish(output Output) []*report.Result {
	v := newReview(c, output)
	v.checkReferences()
	v.checkSelectors()
	for _, s := range v.scans {
		v.checkImages(s.resource, s.images)
		v.checkAddedContainers(s.resource, s.imageless)
		v.checkDates(s.resource, s.dates)
		v.checkChartNamespace(s.resource)
		v.checkMovedSubjects(s.resource)
		v.checkAPIVersionKey(s.resource)
		v.report(repeatedKey(s.resource.Root().Get("metadata", "annotations")))
	}
	v.checkEnvLines()
	for _, held := range c.held {
		if !held.about.Removed() && held.stillTrue(held.about.Root()) {
			v.report(held.result)
		}
	}
	return v.results
}

// checkReferences binds each reference to the resource that it means, and then judges them, as
// some rules ask whether anything else uses a resource.
func (v *review) checkReferences() {
	for _, s := range v.scans {
		for i := range s.references {
			v.names.bind(&s.references[i])
			v.bindToSecretMaker(&s.references[i])
		}
		v.unbindDeliberate(&s)
	}
	for _, s := range v.scans {
		var followed []*reference
		for i := range s.references {
			switch ref := &s.references[i]; {
			case ref.target == nil:
				v.report(cmp.Or(v.strandedReference(ref), v.strandedSubject(ref), v.misspeltReference(ref)))
			case ref.isStale() && !v.infersReferences(s.resource):
				v.report(v.staleReference(ref))
			case ref.isStale():
				followed = append(followed, ref)
				fallthrough
			default:
				v.checkKeys(ref)
			}
		}
		v.follow(s.resource, followed)
	}
}

// targetsOf returns the resources that are named by those that pass a test.
func (v *review) targetsOf(test func(*resource.Resource) bool) map[*resource.Resource]bool {
	targets := map[*resource.Resource]bool{}
	for _, s := range v.scans {
		if !test(s.resource) {
			continue
		}
		for _, target := range s.settled {
			targets[target] = true
		}
		for i := range s.references {
			targets[s.references[i].target] = true
		}
	}
	return targets
}
