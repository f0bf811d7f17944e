package gitops

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"sync/atomic"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// index lists the files that need to be parsed.
type index struct {
	// objectFiles may hold an object, and releaseFiles one that installs a chart.
	objectFiles, releaseFiles []string
	kustomizations            []string
}

// MayHoldObjects reports whether any of some files may hold an object. It parses none of them.
func (cs Controllers) MayHoldObjects(files source.View, paths []string) bool {
	marks := cs.marks(func(kind Kind) bool { return kind.Deploys || kind.Installs })
	paths = collect.Filter(paths, isResourceFile)
	var found atomic.Bool
	parallel.Each(len(paths), searchBatch, func(i int) bool {
		if hasAny(files.Text(paths[i], source.Skimmed), marks) {
			found.Store(true)
		}
		return !found.Load()
	})
	return found.Load()
}

// ownFiles returns the files of a repository. It leaves out the files of other repositories and
// the templates of Helm charts, whose objects are not ours as they stand.
func ownFiles(top source.View) (files []string) {
	top.Walk(".", func(name string, entry fs.DirEntry) bool { // a build reports a folder that cannot be listed
		if !entry.IsDir() {
			files = append(files, name)
			return false
		}
		isTemplates := entry.Name() == "templates" && top.Exists(path.Join(name, "../Chart.yaml"))
		return !isTemplates && !top.Exists(path.Join(name, ".git"))
	})
	return files
}

// searchBatch is how many files are worth a core of their own.
const searchBatch = 16

// search indexes some files by their bytes alone.
func (cs Controllers) search(files source.View, names []string) index {
	x := index{kustomizations: collect.Filter(names, source.IsKustomization)}
	names = collect.Filter(names, isResourceFile)
	objectMarks := cs.marks(func(kind Kind) bool { return kind.Deploys })
	releaseMarks := cs.marks(func(kind Kind) bool { return kind.Installs })
	hasObject, hasRelease := make([]bool, len(names)), make([]bool, len(names))
	parallel.Each(len(names), searchBatch, func(i int) bool {
		text := files.Text(names[i], source.Skimmed)
		hasObject[i], hasRelease[i] = hasAny(text, objectMarks), hasAny(text, releaseMarks)
		return true
	})
	x.objectFiles, x.releaseFiles = chosen(names, hasObject), chosen(names, hasRelease)
	return x
}

// referentFiles returns the files that may hold or generate a resource which an object names.
func (cs Controllers) referentFiles(files source.View, names []string) []string {
	names = collect.Filter(names, func(name string) bool {
		return fspath.IsManifest(name) || source.IsKustomization(name)
	})
	marks := append(cs.marks(func(kind Kind) bool { return !kind.Deploys }), "configMapGenerator")
	return chosen(names, parallel.Map(names, searchBatch, func(name string) bool {
		return hasAny(files.Text(name, source.Skimmed), marks)
	}))
}

func isResourceFile(name string) bool {
	return fspath.IsManifest(name) && !source.IsKustomization(name)
}

// marks returns texts of which a file with a resource of some kinds has at least one. The group is
// enough, since a file that was cut short may have lost its kind.
func (cs Controllers) marks(isWanted func(Kind) bool) (marks []string) {
	for _, c := range cs {
		for _, kind := range collect.Filter(c.Kinds(), isWanted) {
			if kind.Group == "" {
				marks = append(marks, kind.Name)
			} else {
				marks = append(marks, kind.Group+"/v")
			}
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

func hasAny(text []byte, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}

func chosen(names []string, isChosen []bool) (kept []string) {
	for i, name := range names {
		if isChosen[i] {
			kept = append(kept, name)
		}
	}
	return kept
}
