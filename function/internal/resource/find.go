package resource

import (
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// Request is a patch without a target, or a merging generator, naming its resource.
type Request struct {
	ID ID
	// NextNamespace is the namespace that the layer is about to set.
	NextNamespace string
	// Asker says who is looking, such as "patch".
	Asker string
	At    report.Place
	// ListedAt is the line that names the asker's file, if it has one of its own.
	ListedAt report.Place
	// Otherwise is the way out if no resource comes near.
	Otherwise string
}

// Find returns the one resource that a request means, or reports why there is none.
func (s *Set) Find(request Request) *Resource {
	id := request.ID
	found := s.Shadow(s.candidates(id, request.NextNamespace))
	if current := keep(found, func(r *Resource) bool { return r.id.Name == id.Name }); len(current) > 0 {
		found = current
	}
	if len(found) == 1 {
		return found[0]
	}
	result := report.Errorf(report.PatchUnmatched, request.At, "%s for %s matches no resource", request.Asker, id).About(id.Ref(), "")
	if request.ListedAt.Path() != "" && request.ListedAt.Path() != request.At.Path() {
		result.Notef(request.ListedAt, "the %s is listed here", request.Asker)
	}
	if len(found) == 0 {
		s.ReportMiss(result, ExactQuery(id, request.Otherwise))
		return nil
	}
	result.Code, result.Message = report.PatchAmbiguous, fmt.Sprintf("%s for %s matches %d resources", request.Asker, id, len(found))
	s.Report(NoteEach(result, found).Suggestf("%s", wayToTellApart(found)))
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

func wayToTellApart(found []*Resource) string {
	differ := func(part func(ID) string) bool {
		return slices.ContainsFunc(found, func(r *Resource) bool { return part(r.key) != part(found[0].key) })
	}
	way := "move it into the layer of the one that is meant"
	if differ(func(id ID) string { return id.Namespace }) {
		way = "give the namespace of the one that is meant"
	} else if differ(func(id ID) string { return id.Name }) {
		way = "give the current name of the one that is meant"
	}
	return way + "; only a patch with a target changes them all"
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
