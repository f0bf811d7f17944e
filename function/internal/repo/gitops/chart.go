package gitops

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Chart is set for a build that renders a chart, and has no folder.
type Chart struct {
	// Render takes the place of the engine. Builds run at the same time, so it must not call Object.LookUp.
	// If values that are not known keep it from rendering, it gives the result release-skipped and no resources.
	Render func(engine.Options) *engine.Output
	// Objects has what it prints, if that may deploy more.
	Objects []*node.Node
	// Needs are the references to values that were not found. One that is surely wrong fails the build.
	Needs []Reference
	// LacksValues is set if the cluster may give the chart values that the repository does not show.
	LacksValues bool
	// Package is set if the controller keeps a copy of the chart's files.
	Package *Package
}

// Package is a controller's copy of a chart of this repository.
type Package struct {
	// Key must change for the controller to make a new copy.
	Key string
	// Stale is the warning for a change to the chart's files that leaves the key as it is.
	Stale *report.Result
}
