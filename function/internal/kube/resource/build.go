package resource

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Build is what all the sets of one build share.
type Build struct {
	Schema *schema.Schema
	// Quirk: kustomize loads the Kubernetes types on first use. Once it has, a layer's own OpenAPI
	// document adds to them; before that, the document replaces them.
	KubernetesTypesLoaded bool
	Work                  Work
	// Warn is told when an edit of one field changes others too. See quirk_shared_labels.go.
	Warn func(*report.Result)
	// Watcher, if set, is told of some changes to resources, and of each removal.
	Watcher Watcher

	Secrets Secrets

	// Step is the step at work.
	Step Revision
	// Trace keeps each resource's revisions and references, and Removals.
	Trace    bool
	Removals []Removal
	// KeepRevisions keeps only the revisions, which costs little.
	KeepRevisions bool

	lastSerial int
}

// Watcher follows the changes that concern it.
type Watcher interface {
	// Concerns is called on any core, while the trees are still in that core's cache.
	Concerns(kind string, before, after *node.Node) bool
	// Changed is called in the order of the resources.
	Changed(r *Resource, before *node.Node, step Revision)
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
	// AddedNodes and AddedBytes count what steps have put into resources, once for each resource.
	AddedNodes, AddedBytes int
	// EmbeddedBytes counts the YAML and JSON inside strings that replacements parsed.
	EmbeddedBytes int
}

func (b *Build) announce(r *Resource, before *node.Node) {
	if b.Watcher != nil {
		b.Watcher.Changed(r, before, b.Step)
	}
}

func (b *Build) revise(r *Resource) {
	b.Work.Updates++
	if b.Trace || b.KeepRevisions {
		revision := b.Step
		revision.Root = r.root
		r.Revisions = append(r.Revisions, revision)
	}
}
