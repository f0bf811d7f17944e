// Package replace copies values between resources, for replacements and vars, and keeps a copied
// name in step with the resource that it came from.
package replace

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Step applies the replacements of one layer.
type Step struct {
	step.Folder
	Fields *schema.Fields
	Copies *Copies
	// PackageContext, if set, returns the sets in which to look for a source that the layer lacks.
	PackageContext func() []*resource.Set
	Configs        *ConfigTargets

	batches *batches
	sources *sourceCache
}

// Apply applies the entries of replacements in order.
func (s Step) Apply(entries []spec.ReplacementEntry) {
	s.batches, s.sources = &batches{}, &sourceCache{}
	defer s.batches.flushAll()
	for _, entry := range entries {
		for _, replacement := range s.read(entry) {
			if !s.OverLimit && !s.Dir.Interrupted() {
				s.replace(replacement)
			}
		}
	}
}

func (s Step) read(entry spec.ReplacementEntry) []spec.Replacement {
	if entry.Path.Value == "" {
		return []spec.Replacement{entry.Replacement}
	}
	if entry.Source != nil || len(entry.Targets) > 0 {
		s.refuse(entry.At, "this entry has both a path and a source or targets")
		return nil
	}
	doc, ok := s.Document(entry.Path)
	if !ok {
		return nil
	}
	if doc.Kind() < node.Map {
		s.refuse(entry.Path.At(), "this file holds neither a replacement nor a list of them")
		return nil
	}
	if doc.Kind() == node.Map {
		doc = node.NewList(doc.Origin(), doc)
	}
	var replacements []spec.Replacement
	if !s.ReportAll(spec.DecodeLoosely(doc, &replacements)) {
		s.Skipped.AddKeys()
	}
	return replacements
}

func (s Step) refuse(at report.Place, message string) {
	s.Report(report.Errorf(report.SpecInvalid, at, "%s", message))
	s.Skipped.AddKeys()
}

func (s Step) replace(r spec.Replacement) {
	var copied copiedValue
	switch {
	case r.Source == nil && r.SourceValue == nil:
		s.refuse(r.At, "this replacement has no source or sourceValue")
		return
	case r.Source != nil && r.SourceValue != nil:
		s.refuse(r.At, "this replacement has both a source and a sourceValue")
		return
	case len(r.Targets) == 0:
		s.refuse(r.At, "this replacement has no targets")
		return
	case r.Source != nil:
		copied = s.sourceValue(*r.Source)
	default:
		copied.value, copied.origin = node.NewString(r.SourceValue.Value, r.SourceValue.At()).WithStyle(node.Inferred), r.SourceValue.At()
	}
	for _, target := range r.Targets {
		if copied.value == nil || s.Dir.Interrupted() {
			s.markSkipped(target)
		} else {
			s.copyTo(target, copied)
		}
	}
}

// markSkipped notes the fields that a target would have had.
func (s Step) markSkipped(target spec.Target) {
	s.Skipped.AddKeys()
	if target.Options.Create {
		for _, path := range target.FieldPaths {
			for _, segment := range fieldpath.ParseDotted(path.Value) {
				s.Skipped.AddKeys(segment.Text)
			}
		}
	}
}

func (s Step) copyTo(target spec.Target, copied copiedValue) {
	s.Context = s.contextOf(target)
	resources, err := s.targets(target)
	if err != nil {
		s.Report(report.From(err, report.SpecInvalid, target.At))
		s.markSkipped(target)
		return
	}
	paths := target.FieldPaths
	if len(paths) == 0 {
		paths = []spec.Text{{Value: defaultPath, Node: node.NewString(defaultPath, target.At)}}
	}
	for _, path := range paths {
		s.ReportAll(mistake.InTargetPath(path, target.Options.FieldOptions))
		if len(resources) > 0 {
			infoOnBrackets(s.Context, path.Value, path.At())
		}
		w := newWriter(s, path, target.Options, copied)
		for _, r := range resources {
			if s.Dir.Interrupted() {
				return
			}
			if s.Build.Trace {
				r.Copies = append(r.Copies, copied.trace(path.At()))
			}
			if r.ID().Kind == "Secret" {
				r.CopiedIn = append(r.CopiedIn, copied.value.WithOrigin(copied.origin))
			}
			w.write(r)
		}
		w.infoOnPassedOver(len(resources))
		s.Checks.SourceRead(copied.written(s.Set.Layer, resources, path.At()))
	}
}

const defaultPath = "metadata.name"

// targets returns the resources that a target selects and does not reject.
func (s Step) targets(target spec.Target) ([]*resource.Resource, error) {
	if target.Select == nil {
		return nil, report.Errorf(report.SpecInvalid, target.At, "this target has no select").Suggestf("add select: {kind: KIND, name: NAME}")
	}
	matcher, err := target.Select.Compile()
	if err != nil {
		return nil, err
	}
	selected := s.Configs.narrow(s.Set, s.Set.Selection(matcher))
	if len(selected) == 0 {
		result := report.Warnf(report.ReplacementUnmatched, cmp.Or(target.Select.At, target.At), "the replacement's target %s selects no resource", target.Select)
		s.ReportUnmatched(result, matcher, "correct the select, or remove the target")
	}
	for i := range target.Reject {
		reject, err := target.Reject[i].Compile()
		if err != nil {
			return nil, err
		}
		s.ReportAll(mistake.InReject(reject, selected))
		// Unlike in select, the id and the labels of a reject each suffice.
		selected = slices.DeleteFunc(selected, func(r *resource.Resource) bool {
			return reject.HasID() && reject.MatchesAnyID(r) || reject.HasMetadata() && reject.MatchesMetadata(r)
		})
	}
	return selected, nil
}
