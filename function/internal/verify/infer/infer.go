// Package infer tells from keys and values what the fields of any kind hold, where no table says so:
// references above all, and also images and dates. It changes nothing and reports nothing. A step
// follows the references that it finds, and the package mistake judges them.
package infer

import (
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// Found is what a search of a build finds.
type Found struct {
	// Deployed leaves out the local-config resources. Scans has an entry for each.
	Deployed []*resource.Resource
	Scans    []Scan

	current map[qualifiedName][]*resource.Resource
	// ever lists under each name all that have or had it, in the order of their layers. Most builds
	// need neither it nor madeSecrets.
	ever        func() map[qualifiedName][]*resource.Resource
	madeSecrets func() map[qualifiedName]bool
}

// UsualDepth is the room that a walk makes for its path at the start.
const UsualDepth = 12

// Index knows the resources by their names, and has scanned none.
func Index(set *resource.Set) *Found {
	all := slices.DeleteFunc(slices.Clone(set.All()), (*resource.Resource).LocalConfig)
	x := &Found{Deployed: all, Scans: make([]Scan, len(all)),
		current: make(map[qualifiedName][]*resource.Resource, len(all)/2)}
	x.ever, x.madeSecrets = sync.OnceValue(x.indexEveryName), sync.OnceValue(x.indexMadeSecrets)
	for _, r := range all {
		key := qualifiedName{NamespaceOf(r), r.ID().Name}
		x.current[key] = append(x.current[key], r)
	}
	return x
}

// Search walks each resource once, on all cores, and binds each reference to the resource that it means.
func Search(set *resource.Set, fields *schema.Fields) *Found {
	x, declared := Index(set), declaredReferences(fields)
	all := x.Deployed
	parallel.Each(len(all), resource.Batch, func(i int) bool {
		s := &x.Scans[i]
		s.Resource, s.names = all[i], x
		s.walkResource(make(fieldpath.Path, 0, UsualDepth))
		s.addDeclared(declared)
		s.unbindDeliberate()
		return true
	})
	return x
}

// TargetsOf returns the resources that are named by those that pass a test.
func (x *Found) TargetsOf(test func(*resource.Resource) bool) map[*resource.Resource]bool {
	targets := map[*resource.Resource]bool{}
	for _, s := range x.Scans {
		if !test(s.Resource) {
			continue
		}
		for _, target := range s.settled {
			targets[target] = true
		}
		for i := range s.References {
			targets[s.References[i].Target] = true
		}
	}
	return targets
}
