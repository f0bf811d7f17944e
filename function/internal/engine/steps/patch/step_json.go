package patch

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// applyOperations applies a JSON patch. kustomize records a resource's id beforehand under
// patches, but not under patchesJson6902.
func (s Step) applyOperations(entry spec.Patch, written *node.Node, record bool) {
	s.ReportAll(mistake.RepeatedKeys(written))
	doc := s.Fill(written, nil)
	operations, err := ParseOperations(node.AsYAML11(doc))
	if err == nil && entry.Target == nil {
		err = report.Errorf(report.SpecInvalid, entry.At, "a JSON patch needs a target").Suggestf("add target: {kind: KIND, name: NAME}")
	}
	if err == nil && len(entry.MergeBy) > 0 {
		err = report.Errorf(report.SpecInvalid, entry.At, "mergeBy is for a merge patch, and this is a JSON patch").
			Suggestf("remove it; a step such as [name=web] in a path picks an entry by its key")
	}
	if err != nil {
		s.refuse([]*node.Node{doc}, report.From(err, report.SpecInvalid, doc.Origin()))
		return
	}
	annotates := slices.ContainsFunc(doc.Items(), func(operation *node.Node) bool {
		return strings.Contains(operation.Get("path").Text()+operation.Get("from").Text(), "/annotations")
	})
	targets, asJSON := s.targets(entry, doc), s.textAsJSON(entry, record)
	if s.infoOnSyntax(doc, asJSON); len(targets) > 0 {
		s.infoOnTests(operations, asJSON)
	}
	failed := false
	for _, r := range targets {
		if own := s.filled(written, r.ID().GVK); own != doc {
			doc = own
			operations, _ = ParseOperations(node.AsYAML11(doc)) // only the types of its values are new
		}
		if record {
			s.Set.RecordID(r)
		}
		s.ReportAll(r.PendingResults())
		s.ReportAll(portable.FailuresInJSON(r))
		root := r.Root()
		if annotates {
			root = r.WithAnnotationsMap()
		}
		if s.showsHistory(r, operations) {
			root = r.WithHistory()
		}
		patched, err := operations.Apply(root, Hooks{
			OnAdd:       func(add mistake.Add) { s.Checks.Added(r, add) },
			Interrupted: s.Dir.Interrupted,
		})
		if err != nil {
			s.fail(r, doc, err)
			failed = true
			continue
		}
		r.Unshare()
		s.Build.Step.Patch = doc
		s.Set.Update(r, resource.TidyMetadata(patched, "annotations"))
	}
	s.infoOnSelectors(operations)
	if failed {
		s.markSkipped(doc)
	}
}
