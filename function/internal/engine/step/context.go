// Package step holds what a step of a layer works with: the layer's resources, the build's log,
// and the files of its folder. It also words the results that several steps share, such as a
// target that matches nothing.
package step

import (
	"cmp"
	"errors"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Context is all that a step may touch.
type Context struct {
	*Log
	// Build has the schema, the work counters and the trace, which all layers share.
	Build *resource.Build
	// Set holds the layer's resources.
	Set *resource.Set
	// Skipped is what earlier errors have kept out of Set.
	Skipped *Skipped
	// MergeIdentical makes one resource of two equal copies, where that would be an error.
	MergeIdentical bool

	exempt func(*resource.Resource) bool
}

// NewContext returns the context of a layer that has no resources yet.
func NewContext(build *resource.Build, log *Log, layer *resource.Layer) *Context {
	return &Context{Log: log, Build: build, Set: resource.NewSet(build, layer), Skipped: &Skipped{}}
}

// Except returns a context whose EditAll passes over some resources.
func (c *Context) Except(exempt func(*resource.Resource) bool) *Context {
	narrowed := *c
	narrowed.exempt = exempt
	return &narrowed
}

// Absorb takes over the resources of a finished inner layer.
func (c *Context) Absorb(inner *Context) {
	c.Set.Absorb(inner.Set)
	c.Skipped.absorb(inner.Skipped)
}

// UnmatchedSeverity is the severity of an entry that matches nothing. A component is written for
// many overlays, so there it is only an info.
func (c *Context) UnmatchedSeverity() report.Severity {
	if c.Set.Layer.Component {
		return report.Info
	}
	return report.Warning
}

// Edit passes each resource's tree through edit. at is the line that asks for the step.
func (c *Context) Edit(resources []*resource.Resource, at report.Place, edit func(*resource.Resource) (*node.Node, error)) {
	c.reportFailures(c.Set.Edit(resources, edit), at)
}

// EditAll is Edit for the whole layer, on all cores: edit may touch only the resource that it is given.
func (c *Context) EditAll(at report.Place, edit func(*resource.Resource) (*node.Node, error)) {
	c.reportFailures(c.Set.EditAll(func(r *resource.Resource) (*node.Node, error) {
		if c.exempt != nil && c.exempt(r) {
			return r.Root(), nil
		}
		return edit(r)
	}), at)
}

func (c *Context) reportFailures(failures []resource.EditFailure, at report.Place) {
	for _, failure := range failures {
		r, err := failure.Resource, failure.Err
		r.Incomplete = true
		c.Skipped.AddKeys()
		if mismatch, ok := errors.AsType[*fieldpath.TypeMismatch](err); ok {
			field := r.Root().PathOf(mismatch.Value)
			result := report.Errorf(report.ResourceInvalid, mismatch.Value.Origin(), "%s of %s is %s, but the step %s needs %s",
				cmp.Or(field, "a field"), r, mismatch.Value.Kind(), c.Build.Step.Step, mismatch.Needed).About(r.Ref(), field)
			if at.File != nil {
				result.Notef(at, "the step is here")
			}
			err = result
		}
		c.ReportAbout(r, err, report.ResourceInvalid, at)
	}
}
