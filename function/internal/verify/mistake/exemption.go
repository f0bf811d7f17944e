package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// Exempted notes a resource that an entry of exempt has selected.
func (c *Checks) Exempted(r *resource.Resource, entry *spec.Exemption) {
	collect.Append(&c.exempt, r, entry)
}

// exemptionOf returns the entry of exempt that keeps a resource from one of some steps, or nil.
func (c *Checks) exemptionOf(r *resource.Resource, steps ...spec.ExemptStep) *spec.Exemption {
	return collect.Find(c.exempt[r], func(entry *spec.Exemption) bool {
		return slices.ContainsFunc(steps, func(step spec.ExemptStep) bool { return slices.Contains(entry.From, step) })
	})
}
