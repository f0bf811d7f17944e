package replace

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// ConfigTargets are the objects of the package context that a target can select by name: the configs
// of a pipeline's other steps.
type ConfigTargets struct {
	// Writable has their files.
	Writable map[*report.File]bool
	// Written are those that a target has selected.
	Written []*resource.Resource

	sets map[*resource.Set]bool
}

// contextOf returns the layer's context, or one with a set of configs if only that has the target.
func (s Step) contextOf(target spec.Target) *step.Context {
	if s.Configs == nil || len(s.Configs.Writable) == 0 || target.Select == nil || target.Select.Name == "" {
		return s.Context
	}
	matcher, err := target.Select.Compile()
	if err != nil || len(s.Set.Selection(matcher)) > 0 {
		return s.Context
	}
	for _, set := range s.PackageContext() {
		if slices.ContainsFunc(set.Selection(matcher), s.Configs.isWritable) {
			if s.Configs.sets == nil {
				s.Configs.sets = map[*resource.Set]bool{}
			}
			context := *s.Context
			context.Set, s.Configs.sets[set] = set, true
			return &context
		}
	}
	return s.Context
}

func (c *ConfigTargets) isWritable(r *resource.Resource) bool { return c.Writable[r.Entry.File] }

// narrow leaves of a selection among the package context only the configs, and notes them.
func (c *ConfigTargets) narrow(set *resource.Set, selected []*resource.Resource) []*resource.Resource {
	if c == nil || !c.sets[set] {
		return selected
	}
	selected = slices.DeleteFunc(selected, func(r *resource.Resource) bool { return !c.isWritable(r) })
	for _, r := range selected {
		if !slices.Contains(c.Written, r) {
			c.Written = append(c.Written, r)
		}
	}
	return selected
}
