package mistake

import (
	"math"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// labelHistory keeps the earlier trees of the resources whose selectors, selectable labels or
// subjects a step has changed.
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

// Changed hears of each change that Concerns accepts, and of each removal.
func (c *Checks) Changed(r *resource.Resource, before *node.Node, step resource.Revision) {
	h := &c.labels
	if r.Removed() {
		h.removed = append(h.removed, r)
	}
	if step.At != h.latest.At || step.Layer != h.latest.Layer {
		h.clock, h.latest = h.clock+1, step
	}
	collect.Append(&h.changes, r, labelChange{before, h.clock, step})
}

// Concerns reports whether two trees may differ in what selects them or in what they select.
func (*Checks) Concerns(kind string, before, after *node.Node) bool {
	if hasOwnLabels(kind) && before.Get("metadata", "labels") != after.Get("metadata", "labels") {
		return true
	}
	if strings.HasSuffix(kind, "RoleBinding") {
		return before.Get("subjects") != after.Get("subjects")
	}
	was, is := before.Get("spec"), after.Get("spec")
	if was == is || kind == "NetworkPolicy" {
		return was != is
	}
	return podLabels(was).Value != podLabels(is).Value ||
		was.Get(mainSelector(kind, was)) != is.Get(mainSelector(kind, is))
}

func hasOwnLabels(kind string) bool { return kind == "Pod" || kind == "Service" }

var ownLabelsPath = fieldpath.Of("metadata", "labels")

// selectableLabels returns the labels of a resource's pods, or those of a Service.
func selectableLabels(kind string, root *node.Node) infer.Field {
	if hasOwnLabels(kind) {
		return infer.Field{Path: ownLabelsPath, Value: root.Get("metadata", "labels")}
	}
	return podLabels(root.Get("spec"))
}

func podLabels(body *node.Node) infer.Field {
	path, labels := object.PodLabels(body)
	return infer.Field{Path: path, Value: labels}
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

// versionBefore returns a resource as it was just before a time.
func (h *labelHistory) versionBefore(r *resource.Resource, clock int) version {
	for _, change := range h.changes[r] {
		if change.clock >= clock {
			return version{of: r, root: change.before, until: change.clock}
		}
	}
	return presentVersion(r)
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
