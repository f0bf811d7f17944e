package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// exemptionOf returns the entry of exempt that keeps a resource from one of some steps, or nil.
func (v *review) exemptionOf(r *resource.Resource, steps ...spec.ExemptStep) *spec.Exemption {
	for k := range v.kustomizationsOver(r) {
		for i := range k.Exempt {
			entry := &k.Exempt[i]
			if slices.ContainsFunc(steps, func(step spec.ExemptStep) bool { return slices.Contains(entry.From, step) }) && v.exemptBy(entry)[r] {
				return entry
			}
		}
	}
	return nil
}

func (v *review) exemptBy(entry *spec.Exemption) map[*resource.Resource]bool {
	selected, known := v.exempt[entry]
	if !known {
		selected = map[*resource.Resource]bool{}
		if matcher, err := entry.Target.Compile(); err == nil {
			for _, r := range v.Set.Targets(matcher) {
				selected[r] = true
			}
		}
		v.exempt[entry] = selected
	}
	return selected
}
