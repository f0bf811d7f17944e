package patch

import (
	"cmp"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mergePatches returns the patches in some documents, and warns of each key that one repeats.
func (s Step) mergePatches(docs []*node.Node) []*node.Node {
	for _, doc := range docs {
		s.ReportAll(mistake.RepeatedKeys(doc))
	}
	return s.Objects(docs)
}

func (s Step) applyMerges(entry spec.Patch, docs []*node.Node) {
	switch {
	case len(docs) == 0 && !s.Skipped.Any():
		s.Report(report.Warnf(report.SpecInvalid, cmp.Or(entry.Path.At(), entry.At), "this patch is empty").Suggestf("write the patch, or remove the entry"))
	case entry.Target == nil:
		for _, doc := range docs {
			r := s.find(doc, entry.Path.At())
			if r == nil {
				continue
			}
			if doc = s.filled(doc, r.ID().GVK); entry.Options != (spec.PatchOptions{}) {
				doc = resource.TidyMetadata(doc, "annotations")
			}
			s.merge(r, doc, entry)
		}
	case len(docs) > 1:
		s.refuse(docs, report.Errorf(report.SpecInvalid, entry.At, "an entry with a target takes one merge patch, and this has %d", len(docs)).
			Suggestf("give each patch its own entry, or remove the target"))
	case len(docs) == 1:
		filled := s.Fill(docs[0], nil)
		doc := s.retarget(filled)
		for _, r := range s.targets(entry, doc) {
			if own := s.filled(docs[0], r.ID().GVK); own != filled {
				filled, doc = own, s.retarget(own)
			}
			s.merge(r, doc, entry)
		}
		s.InfoOnNamesakes(s.Set.NewNamesakes()...)
	}
}

// find returns the resource that a patch names. listedAt is the line that names the patch's file.
func (s Step) find(doc *node.Node, listedAt report.Place) *resource.Resource {
	doc = s.Fill(doc, nil)
	if s.InPlace && len(s.Set.Find(resource.IDOf(doc), s.NextNamespace)) == 0 && s.warnOfNothingToDelete(doc) {
		return nil
	}
	if !s.mayApply(doc, 1) {
		return nil
	}
	r := s.Find(step.Request{
		Doc: doc, NextNamespace: s.NextNamespace, Asker: "patch",
		At: doc.Get("metadata", "name").Origin(), ListedAt: listedAt,
		Otherwise: "add the resource to resources, or remove the patch",
	})
	if r == nil {
		s.markSkipped(doc)
	}
	return r
}

// retarget prepares a patch as kustomize does for a target and for patchesStrategicMerge. Its
// labels and annotations become strings, so a null there does not delete.
//
// Quirk: without a target, the same null deletes the key.
func (s Step) retarget(doc *node.Node) *node.Node {
	for _, field := range []string{"labels", "annotations"} {
		for key, value := range doc.Get("metadata", field).Fields() {
			if value.IsNull() && value.Text() != "" {
				s.Report(report.Warnf(report.NullLeaked, value.Origin(), "%s is set to the text %q rather than deleted", key.Text(), value.Text()).
					About(resource.IDOf(doc).Ref(), "metadata."+field).
					Suggestf("null deletes one of the %s only under patches, in a patch without a target", field))
			}
		}
		doc = resource.TidyMetadata(doc, field)
	}
	return doc
}

func (s Step) merge(r *resource.Resource, doc *node.Node, entry spec.Patch) {
	if s.Dir.Interrupted() {
		return
	}
	options := entry.Options
	allows := func(annotation string) bool { return resource.Annotation(doc, annotation).Text() == resource.Enabled }
	options.AllowNameChange = options.AllowNameChange || allows(resource.AllowNameChangeAnnotation)
	options.AllowKindChange = options.AllowKindChange || allows(resource.AllowKindChangeAnnotation)

	old := r.Root()
	if r.NeedsHash {
		// Quirk: in kustomize the need for a hash is an annotation, so a patch that clears them drops the hash.
		// Annotate would rewrite the other annotations, which a merge patch does not do.
		old = old.Put(node.NewString(resource.Enabled, r.At()), "metadata", "annotations", resource.NeedsHashAnnotation)
	}
	s.Build.KubernetesTypesLoaded = true
	s.Checks.BeforeMerge(mistake.Merge{Resource: r, Patch: doc, Options: options, MergeBy: entry.MergeBy, Schema: s.Build.Schema})
	merger := Merger{Kinds: s.Build.Schema, MergeBy: entry.MergeBy}
	merger.Warn = func(warning *report.Result) { s.Report(warning.About(r.Ref(), warning.Field)) }
	merger.AsKustomize = func(ours *node.Node, info *report.Result) bool { return s.AsKustomize(r, ours, info) }
	merged, err := s.Merges.Merge(merger, old, doc)
	if err != nil {
		s.fail(r, doc, err)
		s.markSkipped(doc)
		return
	}
	if merged.IsEmpty() {
		s.Set.Remove(r)
		return
	}
	r.NeedsHash = resource.Annotation(merged, resource.NeedsHashAnnotation).Text() == resource.Enabled
	if options != (spec.PatchOptions{}) {
		s.Set.RecordID(r)
	}
	s.Build.Step.Patch = doc
	if clearing := clearsAnnotations(doc); clearing != nil {
		merged = s.AsKustomizeKeepsHistory(r, merged, clearing.Origin())
	}
	s.Set.Update(r, keepIdentity(resource.Unannotate(merged, resource.NeedsHashAnnotation), old, options))
}

// keepIdentity undoes what a patch did to a resource merely by naming it.
func keepIdentity(merged, old *node.Node, options spec.PatchOptions) *node.Node {
	if !options.AllowKindChange {
		merged = restore(merged, old, "kind")
	}
	metadata := cmp.Or(merged.Get("metadata"), node.NewMap(old.Origin()))
	if !options.AllowNameChange {
		metadata = restore(metadata, old.Get("metadata"), "name")
	}
	if resource.IDOf(old).Namespace == "" {
		return merged.With("metadata", metadata.Without("namespace"))
	}
	return merged.With("metadata", restore(metadata, old.Get("metadata"), "namespace"))
}

// restore gives a map the value that another has for a key.
func restore(to, from *node.Node, key string) *node.Node {
	if value := from.Get(key); value != nil {
		return to.With(key, value)
	}
	return to.Without(key)
}
