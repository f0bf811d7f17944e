package report

import (
	"slices"
	"strings"
)

// Build is the results of building one folder.
type Build struct {
	Path    string
	Results Results
}

// Merge gives each problem of several builds once. One that lies outside the overlay that raised
// it, or that several raised, gets a note that names them.
func Merge(builds []Build) Results {
	var log Log
	raisedBy := map[cause][]string{}
	for _, build := range builds {
		for i := range build.Results {
			log.Add(&build.Results[i])
			key := causeOf(&build.Results[i])
			raisedBy[key] = append(raisedBy[key], build.Path)
		}
	}
	merged := log.Results()
	for i := range merged {
		r := &merged[i]
		paths := slices.Compact(raisedBy[causeOf(r)])
		if len(builds) > 1 && (len(paths) > 1 || !strings.HasPrefix(r.Place.Path(), paths[0]+"/")) {
			r.Notef(Place{}, "raised by the build of %s", FirstFew(paths, mostFolded))
		}
	}
	return merged
}

// Errors returns the results that are errors.
func (rs Results) Errors() Results {
	return slices.DeleteFunc(slices.Clone(rs), func(r Result) bool { return r.Severity != Error })
}
