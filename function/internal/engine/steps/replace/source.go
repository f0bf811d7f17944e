package replace

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// copiedValue is what a replacement writes, and where it comes from. A sourceValue has no resource.
type copiedValue struct {
	value  *node.Node
	from   *resource.Resource
	path   fieldpath.Path
	origin report.Place
	// root is the tree that was read, and options say which part of the field was taken.
	root    *node.Node
	options spec.FieldOptions
}

// written describes the writes of the value for the checks.
func (c copiedValue) written(layer *resource.Layer, targets []*resource.Resource, to report.Place) mistake.Reading {
	return mistake.Reading{
		From: c.from, Root: c.root, Path: c.path, Value: c.value, Take: c.take,
		Layer: layer, Targets: targets, To: to,
	}
}

func (c copiedValue) take(field *node.Node) *node.Node {
	if c.options.Delimiter != "" {
		field, _ = cut(field, c.options) // nil if it lacks the part
	}
	return field
}

// trace describes a write of the value for explain.
func (c copiedValue) trace(to report.Place) *resource.Copy {
	traced := &resource.Copy{To: to, Origin: c.origin}
	if c.from != nil {
		traced.From, traced.Field, traced.Earlier = c.from, c.path.String(), c.from.CopyAt(c.origin)
	}
	return traced
}

// sourceValue returns the value that a source selects, or none after reporting why there is none.
func (s Step) sourceValue(source spec.Source) copiedValue {
	path := fieldpath.ParseDotted(cmp.Or(source.FieldPath.Value, defaultPath))
	r := s.sourceResource(source, path)
	if r == nil {
		return copiedValue{}
	}
	at := cmp.Or(source.FieldPath.At(), source.At)
	infoOnBrackets(s.Context, source.FieldPath.Value, at)
	infoOnKeys(s.Context, r.Root(), path, at)
	value, rest := path.Find(s.sourceTree(r, path, at))
	switch {
	case len(rest) > 0:
		if result := missingField(r, path, miss{value, rest}, at); !isExplainedByError(s.Context, r, rest) {
			s.Report(s.Checks.NoteIfSetLater(result, path, s.Set.Layer))
		}
		return copiedValue{}
	case value.IsEmpty():
		s.Report(report.Errorf(report.ReplacementFieldMissing, at, "%s of %s is empty", path.Dotted(), r).About(r.Ref(), path.Dotted()).
			Notef(value.Origin(), "it is set here"))
		return copiedValue{}
	}
	copied := copiedValue{value: s.Copies.link(value, r, path, at), from: r, path: path, origin: value.Origin()}
	copied.root, copied.options = r.Root(), source.Options
	if source.Options.Delimiter == "" {
		return copied
	}
	var err error
	copied.value, err = cut(copied.value, source.Options)
	if err != nil {
		s.Report(report.Errorf(report.ReplacementFailed, at, "%s of %s %v", path.Dotted(), r, err).About(r.Ref(), path.Dotted()))
	}
	return copied
}

func (s Step) sourceResource(source spec.Source, path fieldpath.Path) *resource.Resource {
	id := resource.ID{GVK: source.GVK, Name: source.Name, Namespace: source.Namespace}
	matches := s.findSources(id, source.At)
	found := matches.preferred
	for _, r := range matches.distinct {
		s.batches.flushToRead(r, path)
	}
	asked := &resource.Selector{GVK: id.GVK, Name: id.Name, Namespace: id.Namespace}
	switch {
	case len(found) == 0:
		result := report.Errorf(report.ReplacementSourceMissing, source.At, "the replacement's source %s matches no resource", asked)
		s.ReportMiss(result.About(id.Ref(), ""), step.PartsQuery(id, source.Node, "add the resource to this layer or one that it includes"))
		return nil
	case len(found) == 1 || matches.areCopies && agree(matches.distinct, path):
		return found[0]
	}
	result := report.Errorf(report.ReplacementSourceAmbiguous, source.At, "the replacement's source %s matches %d resources", asked, len(found)).
		Suggestf("give the kind, name and namespace of the one that is meant")
	if matches.areCopies {
		result.Message += ", which differ in " + path.Dotted()
		result.Suggestf("make the copies agree, or move the replacement into the layer whose copy is meant")
	}
	s.Report(step.NoteEach(result.About(id.Ref(), path.Dotted()), found))
	return nil
}

// findSources returns the resources that have or had the given parts of an id.
func (s Step) findSources(id resource.ID, at report.Place) *sourceMatches {
	if known := s.sources.byID[id]; known != nil {
		s.InfoOnCopies(at, known.all)
		return known
	}
	matches := func(r *resource.Resource) bool {
		return r.Had(func(key resource.ID) bool {
			return (id.Name == "" || id.Name == key.Name) && (id.Namespace == "" || id.Namespace == key.Namespace) && id.Selects(key.GVK)
		})
	}
	if found := s.Set.Named(id, matches); len(found) > 0 || s.PackageContext == nil {
		s.InfoOnCopies(at, found)
		return s.sources.keep(id, newSourceMatches(found, s.Set.PreferOwnLocalConfig(found)))
	}
	for _, set := range s.PackageContext() {
		if found := set.Named(id, matches); len(found) > 0 {
			s.Report(portable.Infof(at, "kustomize fails, as %s is not among the layer's resources", found[0]).
				Suggestf("list it under resources, as local-config"))
			return newSourceMatches(found, found)
		}
	}
	return &sourceMatches{}
}

// areCopies reports whether resources are namesakes that can only be together because each
// local-config resource belongs to its own layer.
func areCopies(resources []*resource.Resource) bool {
	first, printed := resources[0].Original(), 0
	layers := map[*resource.Layer]bool{}
	for _, r := range resources {
		if id := r.Original(); id.GVK != first.GVK || id.Name != first.Name {
			return false
		}
		if !r.LocalConfig() {
			printed++
		}
		layers[r.Layer] = true
	}
	return printed <= 1 && len(layers) == len(resources)
}

func agree(resources []*resource.Resource, path fieldpath.Path) bool {
	first := path.Get(resources[0].Root())
	return !slices.ContainsFunc(resources[1:], func(r *resource.Resource) bool {
		return fieldpath.Pair{Before: first, After: path.Get(r.Root())}.Differs()
	})
}
