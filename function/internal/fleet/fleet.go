// Package fleet finds what a repository has to build, and builds many at a time on one loader.
package fleet

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
)

// Fleet is what there is to build below some paths. Its lists are in the order of their names.
type Fleet struct {
	Tree Tree
	// Files are all the files and symbolic links below the paths.
	Files []string
	// Folders are those that have a kustomization.
	Folders []*source.Dir
	// Targets are the declared targets, and the folders that no target includes.
	Targets []Target
	// UnusedComponents are the components that no target uses.
	UnusedComponents []*source.Dir
	// Results tell of folders that could not be searched.
	Results report.Results
	// EmptyPaths says why, for each path below which there is nothing to build.
	EmptyPaths map[string]report.Result

	// roots has the searched paths as results show them.
	roots map[string]string
	graph graph
}

// Find searches paths of a tree for all that check and diff build. It follows no symbolic link below them.
// It builds only the overlays that hold Flux or Argo CD objects, which they may patch.
func Find(ctx context.Context, tree Tree, paths []string, builder Builder) *Fleet {
	f := search(tree, paths)
	f.classify(f.declaredTargets(ctx, builder))
	return f
}

// FindOverlays is like Find, but its targets are only folders.
func FindOverlays(tree Tree, paths []string) *Fleet {
	f := search(tree, paths)
	f.classify(nil)
	return f
}

func search(tree Tree, paths []string) *Fleet {
	f := &Fleet{Tree: tree, EmptyPaths: map[string]report.Result{}, roots: map[string]string{}, graph: newGraph(tree)}
	for _, name := range paths {
		root, err := tree.Loader.Root(name)
		if err != nil {
			f.EmptyPaths[name] = *report.From(err, report.FileMissing, report.Place{})
			continue
		}
		if _, _, _, remote := root.Repo(); remote {
			f.Folders = append(f.Folders, root) // a URL stands for that one overlay
			continue
		}
		f.roots[name] = root.Path()
		tree.Walk(root.Path(), f.add)
	}
	slices.Sort(f.Files)
	slices.SortFunc(f.Folders, func(a, b *source.Dir) int { return strings.Compare(a.Path(), b.Path()) })
	f.Files, f.Folders = slices.Compact(f.Files), slices.Compact(f.Folders)
	return f
}

func (f *Fleet) add(file string, err error) {
	if err != nil {
		f.Results = append(f.Results, *report.Errorf(report.FileUnreadable, report.Place{}, "%s cannot be searched: %v", file, errors.Unwrap(err)))
		return
	}
	f.Files = append(f.Files, file)
	if !slices.Contains(source.KustomizationNames(), path.Base(file)) {
		return
	}
	// The "./" keeps a folder such as github.com/org/repo from being taken for a URL.
	if dir, err := f.Tree.Loader.Root("./" + path.Dir(file)); err != nil {
		f.Results = append(f.Results, *report.From(err, report.FileUnreadable, report.Place{}))
	} else {
		f.Folders = append(f.Folders, dir)
	}
}

// classify makes targets of the declared ones, and of each folder that nothing else builds.
func (f *Fleet) classify(declared []Target) {
	f.graph.load(f.Folders)
	var candidates []*layer
	included := map[string]bool{}
	for _, dir := range f.Folders {
		if l := f.graph.layerAt(dir); !l.component {
			candidates = append(candidates, l)
			f.graph.visit(included, l.includes...)
		}
	}
	f.Targets = slices.Clone(declared)
	reached := f.Layers(declared...)
	for _, l := range candidates {
		if !included[l.dir.Path()] && !reached[l.dir.Path()] {
			f.Targets = append(f.Targets, FolderTarget(l.dir))
			f.graph.visit(reached, l.dir)
		}
	}
	// The folders of a cycle all count as included. One must be built for the cycle to be reported.
	for _, l := range candidates {
		if !reached[l.dir.Path()] && f.graph.includesItself(l) {
			f.Targets = append(f.Targets, FolderTarget(l.dir))
			f.graph.visit(reached, l.dir)
		}
	}
	slices.SortFunc(f.Targets, ByName)
	for _, dir := range f.Folders {
		if f.graph.layerAt(dir).component && !reached[dir.Path()] {
			f.UnusedComponents = append(f.UnusedComponents, dir)
		}
	}
	f.noteEmptyPaths(declared)
}

func (f *Fleet) noteEmptyPaths(declared []Target) {
	for name, root := range f.roots {
		holdsFolder := slices.ContainsFunc(f.Folders, func(dir *source.Dir) bool { return within(root, dir.Path()) })
		holdsObject := slices.ContainsFunc(declared, func(target Target) bool { return within(root, target.Place.Path()) })
		if !holdsFolder && !holdsObject {
			f.EmptyPaths[name] = *report.Errorf(report.FileMissing, report.Place{}, "there is no kustomization.yaml in or below %s", root)
		}
	}
}

// Layers returns the paths of the targets' folders and of all that those include, however deeply.
func (f *Fleet) Layers(targets ...Target) map[string]bool {
	reached := map[string]bool{}
	for _, target := range targets {
		if target.Dir != nil {
			top := f.graph.topOf(target)
			f.graph.visit(reached, top.includes...)
			reached[target.Dir.Path()] = true
		}
	}
	return reached
}

// within reports whether a path is the folder or lies below it. Both are as results show them.
func within(folder, name string) bool {
	if folder == "." || path.Base(folder) == ".." { // a folder above the working directory holds all that is no higher
		return !strings.HasPrefix(name+"/", path.Join(folder, "..")+"/")
	}
	return name == folder || strings.HasPrefix(name, folder+"/")
}
