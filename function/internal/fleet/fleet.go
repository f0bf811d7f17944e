// Package fleet finds the overlays of a repository, and builds many at a time on one loader.
package fleet

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/overlay"
	"github.com/laminate-fn/laminate/function/internal/parallel"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// Fleet is the folders with a kustomization below some paths, in the order of their names.
type Fleet struct {
	Folders []*source.Dir
	// Overlays are the folders that no other includes, and Spare the components that none uses.
	Overlays, Spare []*source.Dir
	// Results tell of folders that could not be searched.
	Results report.Results
	// Barren says why, for each path below which there is no kustomization.
	Barren map[string]report.Result

	includes map[*source.Dir][]*source.Dir
}

// Find searches paths of the loader's disk. It follows no symbolic link below them.
func Find(loader *source.Loader, paths []string) *Fleet {
	f := &Fleet{Barren: map[string]report.Result{}, includes: map[*source.Dir][]*source.Dir{}}
	for _, path := range paths {
		known := len(f.Folders)
		if top, err := loader.Root(path); err != nil {
			f.Barren[path] = *report.From(err, report.FileMissing, report.Place{})
		} else if f.search(loader, top); len(f.Folders) == known {
			f.Barren[path] = *report.Errorf(report.FileMissing, report.Place{}, "there is no kustomization.yaml in or below %s", top.Path())
		}
	}
	slices.SortFunc(f.Folders, ByPath)
	f.Folders = slices.Compact(f.Folders)

	direct := make([][]*source.Dir, len(f.Folders))
	parallel.Each(len(direct), 1, func(i int) bool {
		direct[i] = overlay.Includes(f.Folders[i])
		return true
	})
	for i, dir := range f.Folders {
		f.includes[dir] = direct[i]
	}
	f.classify()
	return f
}

// ByPath orders folders.
func ByPath(a, b *source.Dir) int { return strings.Compare(a.Path(), b.Path()) }

func (f *Fleet) search(loader *source.Loader, top *source.Dir) {
	start, local := top.OSPath()
	if _, _, _, remote := top.Repo(); remote || !local {
		f.Folders = append(f.Folders, top) // a URL stands for that one overlay
		return
	}
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		var dir *source.Dir
		switch {
		case err != nil:
			below, _ := filepath.Rel(start, path)
			err = fmt.Errorf("%s cannot be searched: %w", filepath.ToSlash(filepath.Join(top.Path(), below)), errors.Unwrap(err))
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(source.KustomizationNames(), entry.Name()):
			dir, err = loader.Root(filepath.Dir(path))
		}
		if err != nil {
			f.Results = append(f.Results, *report.From(err, report.FileUnreadable, report.Place{}))
		} else if dir != nil {
			f.Folders = append(f.Folders, dir)
		}
		return nil
	})
}

func (f *Fleet) classify() {
	candidates := slices.DeleteFunc(slices.Clone(f.Folders), isComponent)
	var direct []*source.Dir
	for _, dir := range candidates {
		direct = append(direct, f.includes[dir]...)
	}
	included := f.Reach(direct...)
	f.Overlays = slices.DeleteFunc(slices.Clone(candidates), func(dir *source.Dir) bool { return included[dir] })

	// The folders of a cycle all count as included. One must be built for the cycle to be reported.
	reached := f.Reach(f.Overlays...)
	for _, dir := range candidates {
		if !reached[dir] && f.Reach(f.includes[dir]...)[dir] {
			f.Overlays = append(f.Overlays, dir)
			f.visit(dir, reached)
		}
	}
	slices.SortFunc(f.Overlays, ByPath)
	f.Spare = slices.DeleteFunc(slices.Clone(f.Folders), func(dir *source.Dir) bool { return reached[dir] || !isComponent(dir) })
}

// Reach returns the given folders and all that they include, however deeply.
func (f *Fleet) Reach(from ...*source.Dir) map[*source.Dir]bool {
	reached := map[*source.Dir]bool{}
	for _, dir := range from {
		f.visit(dir, reached)
	}
	return reached
}

func (f *Fleet) visit(dir *source.Dir, reached map[*source.Dir]bool) {
	if reached[dir] {
		return
	}
	reached[dir] = true
	includes, known := f.includes[dir]
	if !known {
		includes = overlay.Includes(dir)
		f.includes[dir] = includes
	}
	for _, included := range includes {
		f.visit(included, reached)
	}
}

func isComponent(dir *source.Dir) bool {
	file, err := dir.Kustomization()
	if err != nil || len(file.Documents) == 0 {
		return false
	}
	kustomization, _ := spec.Parse(file.Documents[0])
	return kustomization.IsComponent()
}
