package host

import (
	"slices"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// writeBack returns an item for the reply, with only those changes to its text that lead to after.
// restored is as for [graft.Onto]. Calls for different items may run at once.
func (r *run) writeBack(it *item, after *node.Node, restored func(*node.Node) bool) (_ *yaml.Node, changed bool) {
	before, _ := it.document()
	sent := selfContained(it.raw)
	edited := graft.Onto(sent, before, after, restored)
	if edited == sent {
		return r.asSent(it), false
	}
	if !r.tracks(it) {
		return edited, true
	}
	// An item with a record has been through the host, which has then joined its header to it. So it no
	// longer needs to be tracked, nor the spacers that made tracking safe.
	isWhole := it.annotation(inplace.Annotation) != ""
	if isWhole {
		edited = graft.WithoutSpacers(edited)
	}
	tracking := graft.Track(sent, edited)
	if tracking.Spaced == nil || tracking.Disturbs && isWhole {
		return untracked(edited), true
	}
	return withoutClosingComments(tracking.Spaced), true
}

// tracks reports whether the host will give the returned item the comments and order of the one that it sent.
func (r *run) tracks(it *item) bool {
	return r.caller.writesInPlace() && it.annotation(fn.IDAnnotation) != ""
}

// untracked returns an item without the annotations by which a host knows its earlier version.
func untracked(raw *yaml.Node) *yaml.Node {
	annotations := field(raw, "metadata", "annotations")
	var rebuild func(raw *yaml.Node) *yaml.Node
	rebuild = func(raw *yaml.Node) *yaml.Node {
		edited := *raw
		if edited.Content = mapSlice(raw.Content, rebuild); raw == annotations {
			for i := len(edited.Content) - 2; i >= 0; i -= 2 {
				if key := edited.Content[i].Value; key == fn.IDAnnotation || key == legacyID {
					edited.Content = slices.Delete(edited.Content, i, i+2)
				}
			}
		}
		return &edited
	}
	return rebuild(raw)
}
