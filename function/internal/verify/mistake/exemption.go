package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// Exempted notes a resource that an entry of exempt has selected.
func (c *Checks) Exempted(r *resource.Resource, entry *spec.Exemption) {
	if c.exempt == nil {
		c.exempt = map[*resource.Resource][]*spec.Exemption{}
	}
	c.exempt[r] = append(c.exempt[r], entry)
}

// exemptionOf returns the entry of exempt that keeps a resource from one of some steps, or nil.
func (c *Checks) exemptionOf(r *resource.Resource, steps ...spec.ExemptStep) *spec.Exemption {
	for _, entry := range c.exempt[r] {
		if slices.ContainsFunc(steps, func(step spec.ExemptStep) bool { return slices.Contains(entry.From, step) }) {
			return entry
		}
	}
	return nil
}
