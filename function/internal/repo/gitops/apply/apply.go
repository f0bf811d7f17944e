// Package apply knows what happens when a controller sends finished resources to a cluster: what
// each way of applying refuses, and what becomes of a resource that has changed or is gone.
package apply

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Policy is how one Flux or Argo CD object has its resources applied. The caller masks the
// build's secrets in the results.
type Policy interface {
	// Refusals returns an error for each thing that keeps a build's resources from being applied.
	Refusals(resources []*resource.Resource) report.Results
	// WithoutNamespace returns the refusals of resources that have no namespace, though their kinds do.
	// It is for the custom kinds whose scope only the CRDs of other builds can tell.
	WithoutNamespace(resources []*resource.Resource) report.Results
	// Update says how a resource gets from one version to the next, if the API server refuses that.
	Update(before, after *node.Node) Update
	// Prunes reports whether a resource is deleted once the object no longer has it.
	Prunes(doc *node.Node) bool
	// Cascades reports whether a resource is deleted together with the object.
	Cascades(doc *node.Node) bool
}

// Update is a controller's way with a change to an immutable field.
type Update uint8

// The ways.
const (
	Fails Update = iota
	// Recreates deletes the resource, and creates it anew.
	Recreates
	// Skips leaves the resource as it is.
	Skips
)
