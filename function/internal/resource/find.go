package resource

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// Find returns the one resource that a patch without a target, or a merging generator, means by
// an id. It reports why if there is none. asker says who is looking, such as "patch", and
// nextNamespace is the namespace that the layer is about to set.
func (s *Set) Find(id ID, nextNamespace, asker string, at report.Place) *Resource {
	found := s.Shadow(s.candidates(id, nextNamespace))
	if current := keep(found, func(r *Resource) bool { return r.id.Name == id.Name }); len(current) > 0 {
		found = current
	}
	switch len(found) {
	case 1:
		return found[0]
	case 0:
		result := report.Errorf(report.PatchUnmatched, at, "%s for %s (%s) matches no resource", asker, id, id.APIVersion())
		s.ReportMiss(result.About(id.Ref(), ""), ExactQuery(id))
	default:
		result := report.Errorf(report.PatchAmbiguous, at, "%s for %s matches %d resources", asker, id, len(found))
		s.Report(NoteEach(result.About(id.Ref(), ""), found).Suggestf("%s", waysToTellApart(found)))
	}
	return nil
}

// candidates applies the first rule that gives any.
func (s *Set) candidates(id ID, nextNamespace string) []*Resource {
	key := KeyOf(id, s.Schema)
	exact := func(had ID) bool { return had == key }
	if found := s.Named(key, func(r *Resource) bool { return r.Had(exact) }); len(found) > 0 {
		return found
	}
	fits := exact
	if id.Namespace == "" || id.Namespace == nextNamespace {
		key.Namespace = ""
		fits = func(had ID) bool { return had.Name == id.Name && had.GVK == id.GVK }
	}
	return s.Named(key, func(r *Resource) bool {
		return fits(r.key) || slices.ContainsFunc(r.former, func(f Former) bool { return fits(r.KeyWhen(f)) })
	})
}

// Shadow leaves out an inner layer's local-config resource where the layer at work has its own.
func (s *Set) Shadow(found []*Resource) []*Resource {
	if len(found) < 2 {
		return found
	}
	home := s.Layer.Home()
	own := keep(found, func(r *Resource) bool { return r.Layer.Home() == home })
	return keep(found, func(r *Resource) bool {
		return r.Layer.Home() == home || !r.LocalConfig() ||
			!slices.ContainsFunc(own, func(o *Resource) bool { return o.key == r.key })
	})
}

func waysToTellApart(found []*Resource) string {
	if slices.ContainsFunc(found, func(r *Resource) bool { return r.key.Namespace != found[0].key.Namespace }) {
		return "give the namespace of the one that is meant, or use a patch with a target to change them all"
	}
	return "give the current name of the one that is meant, or use a patch with a target to change them all"
}

func keep(resources []*Resource, test func(*Resource) bool) []*Resource {
	var kept []*Resource
	for _, r := range resources {
		if test(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// NoteEach lists candidates in a result, each with the layers that it came through.
func NoteEach(result *report.Result, candidates []*Resource) *report.Result {
	const most = 8
	for _, r := range candidates[:min(len(candidates), most)] {
		result.Notef(r.At(), "%s, from %s", r, r.Layer.Chain())
	}
	if more := len(candidates) - most; more > 0 {
		result.Notef(report.Place{}, "and %d more", more)
	}
	return result
}
