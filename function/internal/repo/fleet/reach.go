package fleet

import (
	"context"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Comparison is two versions of a repository, read from the same folder within each.
type Comparison struct {
	Before, After Version
	// Ref is the user's name for the earlier version.
	Ref     string
	Changes *Changes
}

// Find searches both versions at once.
func (c Comparison) Find(ctx context.Context, paths []string) (before, after *Fleet) {
	var wg sync.WaitGroup
	wg.Go(func() { before = Find(ctx, c.Before, paths) })
	after = Find(ctx, c.After, paths)
	wg.Wait()
	after.noteSwitchedOff(c.Before.Tree)
	return before, after
}

// ReachedNames returns the names of the targets and folders whose builds may differ between two versions.
func ReachedNames(before, after *Fleet, changes *Changes) map[string]bool {
	reached := map[string]bool{}
	for found, other := range map[*Fleet]*Fleet{before: after, after: before} {
		reach := found.Reach(changes)
		for _, target := range found.Targets {
			if counterpart, ok := other.Lookup(target.Name); !ok || counterpart.Definition != target.Definition || reach.Includes(target) {
				reached[target.Name] = true
			}
		}
		for _, dir := range found.Folders {
			if !found.IsComponent(dir) && reach.Includes(FolderTarget(dir)) {
				reached[dir.Path()] = true
			}
		}
	}
	return reached
}

// Reach tells which targets of a Fleet some changes can affect, without building any.
type Reach struct {
	fleet   *Fleet
	changes *Changes
	layers  map[string]bool
}

// Reach works out which layers the changes reach: those that name a changed file, and those that
// include such a layer.
func (f *Fleet) Reach(changes *Changes) Reach {
	r := Reach{fleet: f, changes: changes, layers: map[string]bool{}}
	layers := f.graph.Layers()
	touched := parallel.Map(layers, 1, r.touches)
	includers := outline.Edges{}
	var pending []string
	for i, l := range layers {
		for _, included := range l.Includes {
			includers[included.Path()] = append(includers[included.Path()], l.Dir.Path())
		}
		if touched[i] {
			pending = append(pending, l.Dir.Path())
		}
	}
	for _, folder := range includers.Closure(pending...) {
		r.layers[folder] = true
	}
	return r
}

func (r Reach) touches(l *outline.Layer) bool {
	return r.changes.touchesInputs(l.Dir.Path(), r.fleet.graph.Inputs(l))
}

// Includes reports whether the changes can affect a target's output or its results.
func (r Reach) Includes(target Target) bool {
	switch {
	case r.changes.Everything:
		return true
	case target.Place.File != nil && r.changes.Touches(target.Place.Path()):
		return true
	case slices.ContainsFunc(target.Reads, r.changes.Touches):
		return true
	case target.Dir == nil:
		return false
	case target.Spec == nil:
		return r.layers[target.Dir.Path()]
	}
	top := r.fleet.topOf(target)
	return r.touches(top) || slices.ContainsFunc(top.Includes, func(dir *source.Dir) bool {
		return r.layers[dir.Path()]
	})
}
