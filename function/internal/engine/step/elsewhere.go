package step

import (
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// openMiss is a reported search that found nothing in its layer.
type openMiss struct {
	result *report.Result
	query  Query
	layer  *resource.Layer
}

// ReviewMisses mends the advice for entries whose resource is in the build, but out of their reach.
// It is for a layer that has run its components, and so has all its resources.
func (c *Context) ReviewMisses() {
	here := c.Set.Layer
	if here.Component {
		return
	}
	c.misses = slices.DeleteFunc(c.misses, func(m openMiss) bool {
		if m.layer.First < here.First {
			return false
		}
		for _, r := range c.Set.All() {
			if cure := m.wayToReach(r, here); cure != "" && m.query.fits(r) {
				found := fmt.Sprintf("%s is in the build, but out of this entry's reach", r)
				c.results.Advise(m.result, cure, report.Note{Place: r.At(), Message: found})
				return true
			}
		}
		return false
	})
}

// wayToReach says how the entry could reach a resource of an outer layer, or "" if their places
// are not what keeps them apart.
func (m openMiss) wayToReach(r *resource.Resource, outer *resource.Layer) string {
	switch asker, holder := entryOf(outer, m.layer), entryOf(outer, r.Layer); {
	case asker == holder:
	case asker == outer:
		if holder.Component {
			return "generators run before components, " +
				"so move this entry into a Component that is listed after " + holder.Path
		}
	case asker == m.layer && !asker.Component:
		return fmt.Sprintf("a folder under resources sees only its own resources: move this entry to %s, "+
			"or give %s kind: Component and apiVersion: kustomize.config.k8s.io/v1alpha1, and list it under components",
			asker.IncludedAt.Path(), asker.Path)
	case m.layer.Owner() != outer:
		return fmt.Sprintf("%s sees only its own resources, so move this entry to %s",
			m.layer.Path, asker.IncludedAt.Path())
	case holder.Component && holder.First > asker.First:
		return fmt.Sprintf("components run in order, so list %s after %s", asker.Path, holder.Path)
	}
	return ""
}

// entryOf returns the base or component of outer that leads to inner, or else outer itself.
func entryOf(outer, inner *resource.Layer) *resource.Layer {
	for ; inner != nil; inner = inner.Parent {
		if inner.Parent == outer {
			return inner
		}
	}
	return outer
}
