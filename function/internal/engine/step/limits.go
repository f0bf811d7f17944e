package step

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// The most that the patches, labels, annotations and affixes of one build may add. Each is small
// by itself, but applies to any number of resources.
const (
	MaxAddedNodes = 50_000_000
	MaxAddedBytes = 1 << 30
)

// MayAdd counts what a step is about to put into each of some resources. If that passes a limit it
// reports so, and the step must not run.
func (c *Context) MayAdd(nodes, bytes, resources int, at report.Place) bool {
	work := &c.Build.Work
	work.AddedNodes, work.AddedBytes = work.AddedNodes+nodes*resources, work.AddedBytes+bytes*resources
	if work.AddedNodes <= MaxAddedNodes && work.AddedBytes <= MaxAddedBytes {
		return true
	}
	if !c.OverLimit {
		c.Report(report.Errorf(report.LimitExceeded, at, "the build's steps add more than %d values or %d MiB to its resources", MaxAddedNodes, MaxAddedBytes>>20).
			Suggestf("a patch counts once for each resource that it applies to, with its aliases written out"))
	}
	return false
}
