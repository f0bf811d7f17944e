package engine

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// withoutExempt returns the context for a step that sets a namespace, an affix, labels or
// annotations. It passes over what exempt keeps from the step by any of its names, and in place
// over local-config resources, which are the user's settings.
func (l *layer) withoutExempt(names ...spec.ExemptStep) *step.Context {
	if !l.InPlace && len(l.exempt) == 0 {
		return l.Context
	}
	return l.Except(func(r *resource.Resource) bool {
		return l.InPlace && r.LocalConfig() || slices.ContainsFunc(names, func(name spec.ExemptStep) bool { return l.exempt[name][r] })
	})
}

func (l *layer) setNamespace(namespace spec.Text, table *schema.Table, options transform.NamespaceOptions) {
	crossings := transform.FindCrossings(l.Set, l.exempt[spec.FromNamespace], table)
	transform.Namespace(l.withoutExempt(spec.FromNamespace), namespace, table, options)
	for _, crossing := range crossings {
		crossing.Restore(l.Set)
	}
	l.crossings = append(l.crossings, crossings...)
}

// followCrossings runs before the search for references, which would look in the wrong namespace.
func (l *layer) followCrossings() {
	for _, crossing := range l.crossings {
		crossing.Follow(l.Set)
	}
}
