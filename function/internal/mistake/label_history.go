package mistake

import (
	"math"

	"github.com/laminate-fn/laminate/function/internal/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// labelHistory keeps the earlier trees of the resources whose selectors or selectable labels a
// step has changed.
type labelHistory struct {
	changes map[*resource.Resource][]labelChange
	removed []*resource.Resource
	// clock counts the steps that made such a change, of which latest is the last.
	clock  int
	latest resource.Revision
}

type labelChange struct {
	before *node.Node
	clock  int
	step   resource.Revision
}

// Changed hears of each change that a step makes to a resource, and of its removal.
func (c *Checks) Changed(r *resource.Resource, before *node.Node, step resource.Revision) {
	h, kind := &c.labels, r.ID().Kind
	was := labelsAndSelector(kind, before)
	switch {
	case was == [2]*node.Node{}:
		return
	case r.Removed():
		h.removed = append(h.removed, r)
	case was == labelsAndSelector(kind, r.Root()):
		return
	}
	if h.changes == nil {
		h.changes = map[*resource.Resource][]labelChange{}
	}
	if step.At != h.latest.At || step.Layer != h.latest.Layer {
		h.clock, h.latest = h.clock+1, step
	}
	h.changes[r] = append(h.changes[r], labelChange{before, h.clock, step})
}

// labelsAndSelector returns the parts of a resource that decide what selects it and what it selects.
func labelsAndSelector(kind string, root *node.Node) [2]*node.Node {
	body := root.Get("spec")
	if body == nil || kind == "NetworkPolicy" {
		return [2]*node.Node{body}
	}
	return [2]*node.Node{selectableLabels(kind, root).value, mainSelector(kind, body).value}
}

var (
	ownLabelsPath = fieldpath.Of("metadata", "labels")
	podLabelPaths = [...]fieldpath.Path{
		fieldpath.Of("spec", "template", "metadata", "labels"),
		fieldpath.Of("spec", "jobTemplate", "spec", "template", "metadata", "labels"),
		fieldpath.Of("spec", "podTemplate", "metadata", "labels"),
	}
)

// selectableLabels returns the labels of a resource's pods, or those of a Service.
func selectableLabels(kind string, root *node.Node) field {
	if kind == "Pod" || kind == "Service" {
		return field{ownLabelsPath, root.Get("metadata", "labels")}
	}
	body := root.Get("spec")
	for _, path := range podLabelPaths {
		if template := body.Get(path[1].Text); template != nil {
			return field{path, valueAt(template, path[2:])}
		}
	}
	return field{}
}

// version is a resource as it was from one time on the history's clock until another.
type version struct {
	of          *resource.Resource
	root        *node.Node
	from, until int
	// endedBy is the step that made the next version.
	endedBy resource.Revision
}

func presentVersion(r *resource.Resource) version {
	return version{of: r, root: r.Root(), until: math.MaxInt}
}

// versionsOf returns a resource's versions, oldest first. The first counts from the start of the
// build, as the order in which layers run is no part of what their authors meant.
func (h *labelHistory) versionsOf(r *resource.Resource) []version {
	var versions []version
	from := 0
	for _, change := range h.changes[r] {
		if change.clock > from {
			versions = append(versions, version{r, change.before, from, change.clock, change.step})
		}
		from = change.clock
	}
	if r.Removed() {
		return versions
	}
	return append(versions, version{of: r, root: r.Root(), from: from, until: math.MaxInt})
}

func isLabelStep(step resource.Revision) bool {
	return step.Step == "labels" || step.Step == "commonLabels" || step.Step == "LabelTransformer"
}
