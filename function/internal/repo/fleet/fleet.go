// Package fleet finds what a repository has to build, works out what a change reaches, and builds
// many targets at a time on one loader.
package fleet

import (
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

// Fleet is what there is to build below some paths. Its lists are in the order of their names.
type Fleet struct {
	Tree Tree
	// Files are all the files and symbolic links below the paths that are not excluded.
	Files []string
	// Folders are those that have a kustomization.
	Folders []*source.Dir
	// Targets are the declared targets, the folders that Tree.Overlays names, and those that no
	// target includes.
	Targets []Target
	// UnusedComponents are the components that no target uses.
	UnusedComponents []*source.Dir
	// LeftAlone has the Flux and Argo CD objects that are not built, and Unlisted those of them
	// that no kustomization lists.
	LeftAlone []gitops.LeftAlone
	Unlisted  []gitops.Unlisted
	// Results tell of folders that could not be searched.
	Results report.Results
	// EmptyPaths says why, for each path or pattern that leads to nothing to build.
	EmptyPaths map[string]report.Result

	// top is the top of the repository around the working directory, or else that directory.
	top    string
	scopes []scope
	graph  outline.Graph
	// found has what the search for Flux and Argo CD objects gave in each repository.
	found []*gitops.Found
	// deployed has the repositories that hold Flux or Argo CD objects, by their tops.
	deployed map[string]deployedRepository
}

// Find searches paths of a tree for all that check and diff build. It follows no symbolic link below
// them. With no paths it searches the tree's Overlays, or else the working directory.
// It builds only the overlays that hold Flux or Argo CD objects, which they may patch.
func Find(ctx context.Context, version Version, paths []string) *Fleet {
	f := search(version.Tree, paths)
	f.classify(collect.Map(f.findApps(ctx, version.Builder), appTarget))
	f.guardCharts(ctx, version.Builder)
	return f
}

// FindOverlays is like Find, but its targets are only folders.
func FindOverlays(tree Tree, paths []string) *Fleet {
	f := search(tree, paths)
	f.classify(nil)
	return f
}

// classify makes targets of the declared ones, and of each folder that nothing else builds.
func (f *Fleet) classify(declared []Target) {
	f.graph.Load(f.Folders)
	f.noteEmptyPaths(declared)
	f.Targets = slices.DeleteFunc(slices.Clone(declared), func(target Target) bool {
		return f.Excludes(target.Place.Path()) || target.Dir != nil && f.Excludes(target.Dir.Path())
	})
	reached, built := f.Layers(f.Targets...), map[string]bool{}
	for _, target := range f.Targets {
		if target.Dir != nil {
			built[target.Dir.Path()] = true
		}
	}
	add := func(dir *source.Dir) {
		f.Targets = append(f.Targets, f.folderTarget(dir))
		f.graph.Visit(reached, dir)
	}

	candidates := slices.DeleteFunc(slices.Clone(f.Folders), f.IsComponent)
	included := f.Layers(f.Targets...)
	for _, dir := range candidates {
		f.graph.Visit(included, f.graph.At(dir).Includes...)
	}
	for _, dir := range candidates {
		if !included[dir.Path()] || f.isListed(dir.Path()) && !built[dir.Path()] {
			add(dir)
		}
	}
	// The folders of a cycle all count as included. One must be built for the cycle to be reported.
	for _, dir := range candidates {
		if !reached[dir.Path()] && f.graph.IncludesItself(dir) {
			add(dir)
		}
	}
	slices.SortFunc(f.Targets, ByName)
	isUnused := func(dir *source.Dir) bool { return f.IsComponent(dir) && !reached[dir.Path()] }
	f.UnusedComponents = collect.Filter(f.Folders, isUnused)
	f.graph.Visit(map[string]bool{}, f.Folders...) // completes the graph
}

// IsComponent reports whether a folder's kustomization is a Component, which cannot be built alone.
func (f *Fleet) IsComponent(dir *source.Dir) bool { return f.graph.At(dir).Spec.IsComponent() }

// Layers returns the paths of the targets' folders and of all that those include, however deeply.
func (f *Fleet) Layers(targets ...Target) map[string]bool {
	reached := map[string]bool{}
	for _, target := range targets {
		if target.Dir != nil {
			f.graph.Visit(reached, f.topOf(target).Includes...)
		}
	}
	// These come last: a target with a Spec does not include what its folder's kustomization does.
	for _, target := range targets {
		if target.Dir != nil {
			reached[target.Dir.Path()] = true
		}
	}
	return reached
}

// topOf returns the first layer of a target that has a folder.
func (f *Fleet) topOf(target Target) *outline.Layer {
	if target.Spec != nil {
		return outline.Read(target.Dir, target.Spec)
	}
	return f.graph.At(target.Dir)
}

// NamedFiles returns the paths that a folder's kustomization may read, as results show them.
func (f *Fleet) NamedFiles(dir *source.Dir) []string {
	return collect.Map(f.graph.Inputs(f.graph.At(dir)).Files, dir.Display)
}

// Lookup returns the target with a name, or else the folder at that path if it has a kustomization.
func (f *Fleet) Lookup(name string) (Target, bool) {
	if i, found := slices.BinarySearchFunc(f.Targets, Target{Name: name}, ByName); found {
		return f.Targets[i], true
	}
	if f.Tree.Files().HasKustomization(name) {
		if dir, err := f.Tree.folder(name); err == nil && dir.Path() == name {
			return f.folderTarget(dir), true
		}
	}
	return Target{}, false
}
