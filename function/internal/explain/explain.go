// Package explain tells how a resource, or one of its fields, came to be as it is.
// It reads the history that only a traced build keeps.
package explain

import (
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/field"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// Overview is a resource with the origin of each line, its names and its ties to other resources.
type Overview struct {
	id                   resource.ID
	lines                []line
	names                []naming
	refersTo, referredBy []tie
}

type line struct {
	text   string
	origin report.Place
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
func Resource(resources []*resource.Resource, target Target) (*Overview, error) {
	r, err := target.pick(resources)
	if err != nil {
		return nil, err
	}
	overview := &Overview{id: r.ID(), names: namings(r)}
	for _, l := range node.Lines(shown(r, r.Root())) {
		overview.lines = append(overview.lines, line{text: l.Text, origin: originOf(l)})
	}
	for _, reference := range r.References {
		overview.refersTo = append(overview.refersTo, tie{reference.Field, reference.To.ID()})
	}
	for _, referrer := range resources {
		for _, reference := range referrer.References {
			if reference.To == r {
				overview.referredBy = append(overview.referredBy, tie{reference.Field, referrer.ID()})
			}
		}
	}
	overview.refersTo, overview.referredBy = slices.Compact(overview.refersTo), slices.Compact(overview.referredBy)
	return overview, nil
}

// shown masks a version of a resource that is or ever was a Secret.
func shown(r *resource.Resource, version *node.Node) *node.Node {
	wasSecret := slices.ContainsFunc(r.Revisions, func(revision resource.Revision) bool { return field.IsSecret(revision.Root) })
	if wasSecret || field.IsSecret(r.Root()) {
		return field.Mask(version, nil)
	}
	return version
}

// originOf credits a line that only opens a map or a list to whoever wrote its key.
func originOf(l node.Line) report.Place {
	if l.Key.Origin().File != nil && (l.Value.Len() > 0 || l.Value.Origin().File == nil) {
		return l.Key.Origin()
	}
	return l.Value.Origin()
}

func namings(r *resource.Resource) []naming {
	var names []naming
	var last resource.ID
	for _, revision := range r.Revisions {
		id := resource.IDOf(revision.Root)
		if id == last {
			continue
		}
		changed := revision.Root.Get("kind")
		if id.Name != last.Name {
			changed = revision.Root.Get("metadata", "name")
		} else if id.Namespace != last.Namespace {
			changed = revision.Root.Get("metadata", "namespace")
		}
		names, last = append(names, naming{stepOf(revision, changed), id}), id
	}
	return names
}

// stepOf prefers the line that a value was written on to that of the step's entry.
func stepOf(revision resource.Revision, written *node.Node) step {
	s := step{name: revision.Step, at: revision.At}
	if revision.Layer != nil {
		s.layer = revision.Layer.Path
	}
	if at := written.Origin(); at.File != nil {
		s.at = at
	}
	return s
}

// History is each value that a field has had, oldest first.
type History struct {
	id     resource.ID
	path   field.Path
	values []setting
}

// setting is a step's write of a field. The value is nil if the step removed it.
type setting struct {
	step
	value *node.Node
}

// Field explains a field that one of a build's resources has, or once had.
func Field(resources []*resource.Resource, target Target, path field.Path) (*History, error) {
	r, err := target.pick(resources)
	if err != nil {
		return nil, err
	}
	path, err = lastingPath(r, path)
	if err != nil {
		return nil, err
	}
	history := &History{id: r.ID(), path: path}
	var last *node.Node
	for _, revision := range r.Revisions {
		value, _, _ := field.Find(revision.Root, path)
		if rewrites(last, value) {
			visible, _, _ := field.Find(shown(r, revision.Root), path)
			history.values = append(history.values, setting{stepOf(revision, written(last, value)), visible})
		}
		last = value
	}
	return history, nil
}

// lastingPath reads a user's path in the latest version that has the field.
func lastingPath(r *resource.Resource, path field.Path) (field.Path, error) {
	for _, revision := range slices.Backward(r.Revisions) {
		if _, lasting, missing := field.Find(shown(r, revision.Root), path); missing == nil {
			return lasting, nil
		}
	}
	_, lasting, missing := field.Find(shown(r, r.Root()), path)
	if missing != nil {
		return "", fmt.Errorf("%s never had %s: %w", r, path, missing)
	}
	return lasting, nil
}

// rewrites reports whether a step changed a field, or set the same scalar anew.
func rewrites(old, value *node.Node) bool {
	return (old == nil) != (value == nil) || !node.Equal(old, value) || value.IsScalar() && value.Origin() != old.Origin()
}

// written returns the node whose origin is the step's doing, or nil: an edit inside a map or a
// list leaves its origin as it was.
func written(old, value *node.Node) *node.Node {
	if value.Origin() == old.Origin() {
		return nil
	}
	return value
}
