package reference

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

// FollowInferred gives each stale reference its target's present id, in the resources under inferReferences.
func FollowInferred(c *step.Context, found *infer.Found) {
	for _, s := range found.Scans {
		r := s.Resource
		if len(s.References) == 0 || !r.InfersReferences() {
			continue
		}
		root := r.Root()
		for _, ref := range slices.Backward(s.References) { // so that the spans within one text stay in place
			if ref.Target == nil || !ref.IsStale() {
				continue
			}
			if root = ref.Updated(root); c.Build.Trace {
				r.References = append(r.References, resource.Reference{Field: ref.Path.Unescaped(), To: ref.Target})
			}
		}
		c.Set.Update(r, root)
	}
}

// AwaitedHashes returns the resources that are yet to be hashed, and that inferReferences makes
// some field follow which Resolve does not know.
func AwaitedHashes(set *resource.Set, fields *schema.Fields) map[*resource.Resource]bool {
	if !slices.ContainsFunc(set.All(), (*resource.Resource).InfersReferences) {
		return nil
	}
	awaited := map[*resource.Resource]bool{}
	for _, s := range infer.Search(set, fields).Scans {
		for _, ref := range s.References {
			if ref.Target != nil && ref.Target.AwaitsHash() && ref.From.InfersReferences() && !ref.IsListed(fields) {
				awaited[ref.Target] = true
			}
		}
	}
	return awaited
}
