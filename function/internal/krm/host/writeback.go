package host

import (
	"slices"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// writeBack returns an item for the reply, with only those changes to its text that lead to an edit.
// Calls for different items may run at once.
func (r *run) writeBack(it *item, edit inplace.Edited) *yaml.Node {
	before, _ := it.document()
	sent, closing := selfContained(it.raw), ""
	if r.tracks(it) { // or what the edit appends would follow them
		sent, closing = cutClosingComments(sent)
	}
	edited := edit.Onto(sent, before)
	if edited == sent {
		return r.asSent(it)
	}
	if !r.tracks(it) {
		return edited
	}
	edited = graft.QuoteFolded(edited) // or the next render would
	// An item with a record has been through the host, which has then joined its header to it. So it no
	// longer needs to be tracked, nor the spacers that made tracking safe.
	isWhole := it.hasRecord()
	if isWhole {
		edited = graft.WithoutSpacers(edited)
	}
	tracking := graft.Track(sent, edited)
	if tracking.Disturbs {
		saved := r.savedVersion(it)
		isJoined := isWhole || it.annotation(UpstreamIdentifier) != "" // `kpt pkg get` joins it too
		if saved != nil || isJoined || tracking.Spaced == nil {
			return withOuterComments(untracked(edited), saved, closing)
		}
	}
	return withoutClosingComments(tracking.Spaced)
}

// savedVersion returns the item as its file on disk has it, or nil.
func (r *run) savedVersion(it *item) *node.Node {
	if docs := r.files.disk.documents(it.path); it.index < len(docs) && docs[it.index].Get("kind").Text() == it.kind() {
		return docs[it.index]
	}
	return nil
}

// unsentHeader returns the comment lines above an item that only its file on disk has.
func (r *run) unsentHeader(it *item) string {
	saved := r.savedVersion(it)
	if saved == nil {
		return ""
	}
	header, isAbove := strings.CutSuffix(headComment(saved.YAML()), headComment(resolved(it.raw)))
	if header == "" || !isAbove {
		return ""
	}
	return strings.TrimSuffix(header, "\n") + "\n"
}

// withOuterComments gives an item, in place, its closing comments, and those before and after it that
// only its saved version has. That may be nil.
func withOuterComments(raw *yaml.Node, saved *node.Node, closing string) *yaml.Node {
	if saved != nil {
		whole := saved.YAML()
		if head := headComment(whole); whole.HeadComment != "" && strings.HasSuffix(head, headComment(raw)) {
			raw.HeadComment, raw.Content[0].HeadComment = "", head
		}
		closing = strings.TrimSuffix(closing, whole.FootComment) + "\n" + whole.FootComment
	}
	last := raw.Content[len(raw.Content)-2]
	last.FootComment = strings.TrimSpace(last.FootComment + "\n" + strings.TrimSpace(closing))
	return raw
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
		if edited.Content = collect.Map(raw.Content, rebuild); raw == annotations {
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
