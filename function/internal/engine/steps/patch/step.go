// Package patch applies strategic merge patches and JSON patches: step*.go find the resources
// that an entry means, and the other files are the two algorithms, which know only trees.
package patch

import (
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Step applies the patches of one layer.
type Step struct {
	step.Folder
	// NextNamespace is the namespace that the layer is about to set, which a patch may name already.
	NextNamespace string
	// InPlace means that the resources and the patch files are the items of a package.
	InPlace bool
	// Merges is shared by the layers of a build.
	Merges MergeMemo
	// Fill returns a patch with the layer's values in it, for resources of a type that may be nil.
	Fill func(patch *node.Node, of *schema.Type) *node.Node
}

// filled returns a patch with its values in the types that a kind's fields want.
func (s Step) filled(patch *node.Node, kind schema.GVK) *node.Node {
	return s.Fill(patch, s.Build.Schema.TypeOf(kind))
}

// Apply applies an entry of patches, which may be of either kind.
func (s Step) Apply(entry spec.Patch) {
	docs, ok := s.read(entry, true)
	switch {
	case !ok:
	case len(docs) > 0 && docs[0].Kind() == node.List && !docs[0].IsEmpty():
		s.applyOperations(entry, docs[0], true)
	case len(docs) > 0 && docs[0].Get("op") != nil && docs[0].Get("kind") == nil:
		s.refuse(docs, report.Errorf(report.SpecInvalid, docs[0].Origin(), "a JSON patch must be a list of operations").
			Suggestf("start each operation with a dash"))
	case len(docs) == 1 && docs[0].Kind() == node.String && entry.Path.Value == "":
		s.refuse(nil, report.Errorf(report.SpecInvalid, entry.Patch.At(), "this patch is only a string").Suggestf("to name a file, write path: in place of patch:"))
	default:
		s.applyMerges(entry, s.mergePatches(docs))
	}
}

// ApplyJSON applies an entry of patchesJson6902.
func (s Step) ApplyJSON(entry spec.Patch) {
	docs, ok := s.read(entry, false)
	switch {
	case !ok:
	case entry.Target == nil || entry.Target.Name == "":
		s.refuse(docs, report.Errorf(report.SpecInvalid, entry.At, "a patchesJson6902 entry needs a target with a name").
			Suggestf("to select without a name, move the entry to patches"))
	case len(docs) == 0 || docs[0].IsEmpty():
		s.refuse(docs, report.Errorf(report.SpecInvalid, entry.At, "this JSON patch has no operations"))
	default:
		s.applyOperations(entry, docs[0], false)
	}
}

// ApplyMerges applies the entries of patchesStrategicMerge, each a path or a patch.
func (s Step) ApplyMerges(entries []spec.Text, at report.Place) {
	empty := true
	for _, entry := range entries {
		var docs []*node.Node
		var ok bool
		if entry.IsInline() {
			docs, ok = s.Inline(entry, false)
		} else {
			docs, ok = s.YAML(entry)
			docs = s.withoutFileMarks(docs)
		}
		for _, doc := range docs {
			empty = empty && doc.IsEmpty()
		}
		empty = empty && ok
		for _, doc := range s.mergePatches(docs) {
			if r := s.find(doc, entry.At()); r != nil {
				s.merge(r, s.retarget(s.filled(doc, r.ID().GVK)), spec.Patch{})
				s.InfoOnNamesakes(s.Set.NewNamesakes()...)
			}
		}
	}
	if empty {
		s.Report(report.Errorf(report.SpecInvalid, at, "there is no patch in these entries"))
	}
}

func (s Step) read(entry spec.Patch, trim bool) (docs []*node.Node, ok bool) {
	switch inline := strings.TrimSpace(entry.Patch.Value) != ""; {
	case inline && entry.Path.Value != "":
		s.refuse(nil, report.Errorf(report.SpecInvalid, entry.At, "this entry has both a path and an inline patch").Suggestf("give each its own entry"))
	case inline:
		docs, ok = s.Inline(entry.Patch, trim)
	case entry.Path.Value == "":
		s.refuse(nil, report.Errorf(report.SpecInvalid, entry.At, "this entry has neither a path nor an inline patch"))
	default:
		docs, ok = s.YAML(entry.Path)
		docs = s.withoutFileMarks(docs)
		isBroken := len(docs) == 0 || docs[0].Kind() != node.List && docs[0].Get("kind") == nil
		if target := entry.Target; target != nil && (strings.Contains(target.Kind, "Secret") || target.Kind == "" && isBroken) {
			s.concealFile(entry)
		}
	}
	return docs, ok
}

// concealFile keeps a patch of a Secret out of excerpts, since nothing in the file need say what it is for.
func (s Step) concealFile(entry spec.Patch) {
	if file, _ := s.Dir.YAML(entry.Path.Value); file != nil { // it has been read already
		file.Source.Conceal(1, math.MaxInt)
	}
}

// refuse reports a patch that cannot be applied at all.
func (s Step) refuse(docs []*node.Node, problem *report.Result) {
	s.Report(problem)
	s.Skipped.AddKeys()
	for _, doc := range docs {
		s.markSkipped(doc)
	}
}

// markSkipped notes what a patch would have written, which is not the id that it is addressed to.
func (s Step) markSkipped(doc *node.Node) {
	if metadata := doc.Get("metadata"); metadata != nil {
		doc = doc.Without("kind").With("metadata", metadata.Without("name").Without("namespace"))
	}
	s.Skipped.AddKeys(step.WordsIn(doc)...)
	for _, operation := range doc.Items() {
		if operation.Get("path").Text() == "/metadata/name" {
			s.Skipped.AddNames(operation.Get("value").Text())
		}
	}
}

// targets returns what an entry's target selects, and says so if that is nothing.
func (s Step) targets(entry spec.Patch, doc *node.Node) []*resource.Resource {
	matcher, err := entry.Target.Compile()
	if err != nil {
		s.Report(report.From(err, report.SpecInvalid, entry.Target.At))
		s.Skipped.AddKeys()
		return nil
	}
	targets := s.Set.Targets(matcher)
	if entry.Path.Value != "" && slices.ContainsFunc(targets, func(r *resource.Resource) bool { return r.ID().Kind == "Secret" }) {
		s.concealFile(entry)
	}
	if len(targets) == 0 {
		result := report.Warnf(report.PatchUnmatched, entry.Target.At, "the patch's target %s selects no resource", entry.Target)
		if s.NextNamespace != "" && entry.Target.Namespace == s.NextNamespace {
			result.Suggestf("patches run before this layer sets namespace %s, so leave the namespace out of the target", s.NextNamespace)
		}
		s.ReportUnmatched(result, matcher, "correct the target, or remove the patch")
	}
	if !s.mayApply(doc, len(targets)) {
		return nil
	}
	return targets
}

func (s Step) mayApply(doc *node.Node, resources int) bool {
	return s.MayAdd(doc.Size(), doc.TextSize(), resources, doc.Origin())
}

// fail reports a patch that does not fit a resource, unless an earlier error explains it.
func (s Step) fail(r *resource.Resource, doc *node.Node, err error) {
	if key := MissingKey(err); key == "" || !s.Skipped.ExplainsMissingKey(r, key) {
		result := report.From(err, report.PatchFailed, doc.Origin())
		result.Resource = r.Ref()
		if result.Code != report.SpecInvalid {
			result.Notef(r.At(), "while patching %s", r)
		}
		s.Report(result)
	}
}
