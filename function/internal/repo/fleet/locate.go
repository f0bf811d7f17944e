package fleet

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
)

// SetIncludedAt gives each result of a target that lies outside the repository, such as one in a
// remote layer or in helm's output, the line of the repository that brought its file in.
func (f *Fleet) SetIncludedAt(target Target, results report.Results) {
	if target.IsChart() {
		target.placeAtObject(results)
	}
	for i := range results {
		if place := results[i].Place; !f.inRepository(place) {
			results[i].IncludedAt = f.includedAt(target, place)
		}
	}
}

func (f *Fleet) inRepository(place report.Place) bool {
	return place.IsLocal() && Within(f.top, place.Path())
}

func (f *Fleet) includedAt(target Target, place report.Place) report.Place {
	if target.Dir == nil {
		return target.Place
	}
	top := f.topOf(target)
	if at, found := f.findEntry(top, place, map[string]bool{}); found {
		return at
	}
	if at := top.Document.Origin(); target.Place.File == nil && f.inRepository(at) {
		return at
	}
	return target.Place
}

// findEntry looks through a layer and those that it includes for the entry that leads to a place.
func (f *Fleet) findEntry(l *outline.Layer, place report.Place, seen map[string]bool) (report.Place, bool) {
	if place.File == nil || seen[l.Dir.Path()] || !f.inRepository(l.Document.Origin()) {
		return report.Place{}, false
	}
	seen[l.Dir.Path()] = true
	for _, dir := range l.Includes {
		if at, found := f.findEntry(f.graph.At(dir), place, seen); found {
			return at, true
		}
	}
	for _, chart := range l.Spec.HelmCharts {
		if place.File.Printed && strings.HasPrefix(place.Path(), l.Dir.Display(chart.Folder(l.Spec.HelmGlobals))+" ") {
			return chart.At, true
		}
	}
	for _, ref := range outline.Refs(l.Spec, outline.Entry) {
		// The build has fetched these already.
		file, dir, _ := l.Dir.Entry(ref.Value)
		if file != nil && file.Source == place.File || dir != nil && !f.holdsFolder(dir) && leadsTo(dir, place.Path(), map[string]bool{}) {
			return ref.At(), true
		}
	}
	return report.Place{}, false
}

func (f *Fleet) holdsFolder(dir *source.Dir) bool {
	_, _, _, remote := dir.Repo()
	return !remote && Within(f.top, dir.Path())
}

// leadsTo reports whether a file is in a folder, or in one that it includes.
func leadsTo(dir *source.Dir, file string, seen map[string]bool) bool {
	if seen[dir.Path()] {
		return false
	}
	seen[dir.Path()] = true
	return strings.HasPrefix(file, dir.Path()+"/") ||
		slices.ContainsFunc(outline.Refs(outline.Read(dir, nil).Spec, outline.Entry), func(ref spec.Text) bool {
			_, included, _ := dir.Entry(ref.Value)
			return included != nil && leadsTo(included, file, seen)
		})
}
