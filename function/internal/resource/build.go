package resource

import (
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// Build is what all the sets of one build share.
type Build struct {
	Schema *schema.Schema
	// SchemaLoaded is set once kustomize would have loaded the Kubernetes types. From then on,
	// a layer's own OpenAPI document adds to them rather than taking their place.
	SchemaLoaded bool

	Log  report.Log
	Work Work
	// OverLimit is set once a limit is exceeded, after which no further step should run.
	OverLimit bool

	// Trace asks for each resource's revisions and references; Step then names the step at work.
	Trace bool
	Step  Revision
	// Removals are kept only in a traced build.
	Removals []Removal

	resources int
	diagnoses int
}

// Removal is a resource that is not in the output, and the step that took it out.
type Removal struct {
	Resource *Resource
	By       Revision
}

// Work counts what a build did, so that a test can fail a quadratic step on any hardware.
type Work struct {
	Layers int
	// Examined counts the resources that were looked at to find a target, source or referent.
	Examined int
	// Updates counts the changes made to resources.
	Updates int
	// Generated counts the bytes that generators took from files.
	Generated int
}

// Report records a result.
func (b *Build) Report(result *report.Result) {
	b.OverLimit = b.OverLimit || result.Code == report.LimitExceeded
	b.Log.Add(result)
}

// ReportAll records results, and says whether none is an error.
func (b *Build) ReportAll(results []*report.Result) (ok bool) {
	ok = true
	for _, result := range results {
		b.Report(result)
		ok = ok && result.Severity != report.Error
	}
	return ok
}

// Fail records an error that came up while working on a resource.
func (b *Build) Fail(r *Resource, err error, code report.Code, at report.Place) {
	result := report.From(err, code, at)
	result.Resource = r.Ref()
	b.Report(result)
}

func (b *Build) revise(r *Resource) {
	b.Work.Updates++
	if b.Trace {
		revision := b.Step
		revision.Root = r.root
		r.Revisions = append(r.Revisions, revision)
	}
}
