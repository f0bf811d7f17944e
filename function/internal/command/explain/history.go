package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// History is each value that a field has had, oldest first.
type History struct {
	id     resource.ID
	path   fieldpath.Path
	values []setting
}

// setting is a step's write of a field. The value is nil if the step removed it.
type setting struct {
	step
	value   *node.Node
	sources []copySource
}

// Field explains a field that one of a build's resources has, or once had. The path is read in
// the latest revision that has it, and followed from there as list items move.
func Field(build *engine.Output, target Target, path string) (*History, error) {
	r, err := target.pick(build)
	if err != nil {
		return nil, err
	}
	var missing error
	for i, revision := range slices.Backward(r.Revisions) {
		root := shown(r, revision.Root)
		found, err := fieldpath.Resolve(root, path)
		if err == nil {
			return &History{id: shownID(r.Root()), path: fieldpath.Identified(found, root),
				values: settings(r, i, found)}, nil
		}
		missing = cmp.Or(missing, err)
	}
	return nil, fmt.Errorf("%s never had %s: %w", shownID(r.Root()), path, missing)
}

// settings takes the field's path in one revision.
func settings(r *resource.Resource, known int, path fieldpath.Path) []setting {
	paths := map[int]fieldpath.Path{known: path}
	for _, direction := range []int{-1, 1} {
		from := known
		for i := known + direction; 0 <= i && i < len(r.Revisions); i += direction {
			if followed, found := fieldpath.Follow(paths[from], r.Revisions[from].Root, r.Revisions[i].Root); found {
				paths[i], from = followed, i
			}
		}
	}
	var values []setting
	var last *node.Node
	for i, revision := range r.Revisions {
		var value, visible *node.Node
		if path, found := paths[i]; found {
			value, _ = path.Find(revision.Root)
			visible, _ = path.Find(shown(r, revision.Root)) // stops at a mask
		}
		if rewrites(last, value) {
			s := setting{step: stepOf(revision, last, value), value: visible}
			s.sources = sourcesOf(r, s.at)
			values = append(values, s)
		}
		last = value
	}
	return values
}

// rewrites reports whether a step changed a field, or set the same scalar anew.
func rewrites(old, value *node.Node) bool {
	return (old == nil) != (value == nil) || !node.Equal(old, value) || value.IsScalar() && value.Origin() != old.Origin()
}
