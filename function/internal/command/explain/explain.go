// Package explain tells how a resource, or one of its fields, came to be as it is.
// It reads the history that only a traced build keeps.
package explain

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Overview is a resource with the origin of each line, its names and its ties to other resources.
type Overview struct {
	id                   resource.ID
	lines                []line
	names                []naming
	refersTo, referredBy []tie
}

type line struct {
	text    string
	origin  report.Place
	sources []copySource
}

// step is where and how something was written.
type step struct {
	name, layer string
	at          report.Place
}

type naming struct {
	step
	id resource.ID
}

// tie is a reference. The field is the referrer's, and other is the resource at the far end.
type tie struct {
	field string
	other resource.ID
}

// Resource explains one of a build's resources.
func Resource(build *engine.Output, target Target) (*Overview, error) {
	r, err := target.pick(build)
	if err != nil {
		return nil, err
	}
	overview := &Overview{id: shownID(r.Root()), names: namings(r)}
	for _, l := range node.Lines(shown(r, r.Root())) {
		overview.lines = append(overview.lines, line{text: l.Text, origin: originOf(l), sources: sourcesOf(r, l.Value.Origin())})
	}
	for _, reference := range r.References {
		overview.refersTo = append(overview.refersTo, tie{reference.Field, shownID(reference.To.Root())})
	}
	for _, referrer := range build.Resources {
		for _, reference := range referrer.References {
			if reference.To == r {
				overview.referredBy = append(overview.referredBy, tie{reference.Field, shownID(referrer.Root())})
			}
		}
	}
	overview.refersTo, overview.referredBy = slices.Compact(overview.refersTo), slices.Compact(overview.referredBy)
	return overview, nil
}

// shown masks a version of a resource. One that ends as a Secret counts as one from the start.
func shown(r *resource.Resource, version *node.Node) *node.Node {
	if object.IsSecret(r.Root()) {
		version = object.MarkedAsSecret(version)
	}
	return object.Mask(version)
}

func shownID(root *node.Node) resource.ID { return resource.IDOf(object.Mask(root)) }

// originOf credits a line that only opens a map or a list to whoever wrote its key.
func originOf(l node.Line) report.Place {
	if l.Key.Origin().File != nil && (l.Value.Len() > 0 || l.Value.Origin().File == nil) {
		return l.Key.Origin()
	}
	return l.Value.Origin()
}

func namings(r *resource.Resource) []naming {
	var names []naming
	var last *node.Node
	for _, revision := range r.Revisions {
		for _, keys := range [][]string{{"metadata", "name"}, {"metadata", "namespace"}, {"kind"}, {"apiVersion"}} {
			if old, part := last.Get(keys...), revision.Root.Get(keys...); old.Text() != part.Text() {
				names = append(names, naming{stepOf(revision, old, part), shownID(revision.Root)})
				break
			}
		}
		last = revision.Root
	}
	return names
}

// stepOf prefers the line that a new value was written on to that of the step's entry. An edit
// within a value leaves its origin as it was.
func stepOf(revision resource.Revision, old, value *node.Node) step {
	s := step{name: revision.Step, at: revision.At}
	if revision.Layer != nil {
		s.layer = revision.Layer.Path
	}
	if at := value.Origin(); at.File != nil && at != old.Origin() {
		s.at = at
	}
	return s
}
