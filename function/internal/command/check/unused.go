package check

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

// unusedFiles lists the YAML files that no build read. It looks beside the kustomization of some
// layers, and beside the files that those list in their subfolders. A layer that was not built in
// full counts as using each file that it names.
func unusedFiles(found *fleet.Fleet, layers, built map[string]bool) report.Results {
	used := collect.Set(found.Tree.Loader.Reads(), func(file source.Read) string { return file.Path })
	listers := foldersToSearch(found, layers, built, used)
	for _, dir := range found.Folders {
		if !built[dir.Path()] { // it was skipped, or its build may have stopped early
			for _, file := range found.NamedFiles(dir) {
				used[file] = true
			}
		}
	}
	for _, target := range found.Targets {
		used[target.Place.Path()] = true // a root may be applied by hand
		for _, file := range target.Reads {
			used[file] = true
		}
	}
	for _, object := range found.Unlisted {
		used[object.Place.Path()] = true // it has a warning of its own, or needs none
	}

	var results report.Results
	for _, folder := range slices.Sorted(maps.Keys(listers)) {
		entries, _ := found.Tree.Files().ReadDir(folder) // the search has reported a folder that cannot be listed
		if folder != listers[folder].Path() && slices.ContainsFunc(entries, belongsToAnother) {
			continue
		}
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			if _, searched := slices.BinarySearch(found.Files, file); !searched || !entry.Type().IsRegular() || !isManifest(file) || used[file] {
				continue
			}
			text := found.Tree.Files().Text(file, source.Skimmed)
			if mayBeForgotten(file, text, listers[folder]) && !isPrivate(found.Tree, file, listers[folder]) {
				results = append(results, unusedFile(found, file, listers[folder]))
			}
		}
	}
	return results
}

// foldersToSearch returns each folder that may hold a forgotten file, with the layer that would list it.
func foldersToSearch(found *fleet.Fleet, layers, built, read map[string]bool) map[string]*source.Dir {
	listers := map[string]*source.Dir{}
	for _, dir := range found.Folders {
		if _, _, _, remote := dir.Repo(); remote || !layers[dir.Path()] {
			continue
		}
		listers[dir.Path()] = dir
		for _, file := range found.NamedFiles(dir) {
			isListed := read[file] || !built[dir.Path()]
			if isListed && isManifest(file) && fleet.Within(dir.Path(), file) && listers[path.Dir(file)] == nil {
				listers[path.Dir(file)] = dir
			}
		}
	}
	return listers
}

// belongsToAnother reports whether an entry makes its folder a chart or a layer, whose files are
// not for a kustomization elsewhere to list.
func belongsToAnother(entry fs.DirEntry) bool {
	return entry.Name() == "Chart.yaml" || source.IsKustomization(entry.Name())
}

func unusedFile(found *fleet.Fleet, file string, lister *source.Dir) report.Result {
	text := found.Tree.Files().Text(file, source.Exact) // for a comment that silences the warning
	result := report.Warnf(report.FileUnused, report.Place{File: &report.File{Path: file, Text: text}}, "no kustomization uses %s", path.Base(file))
	if path.Dir(file) == lister.Path() {
		return *result.Suggestf("list it in the kustomization beside it, or delete it")
	}
	kustomization, _ := lister.Kustomization() // it names a neighbour, so it was read
	return *result.Suggestf("list it in %s, as its neighbours are, or delete it", kustomization.Source.Path)
}

// isManifest leaves out dot files, which are the settings of other tools.
func isManifest(file string) bool {
	return fspath.IsYAML(file) && !strings.HasPrefix(path.Base(file), ".")
}

// unusedComponents checks what can be checked of components that have no resources to work on.
func unusedComponents(components []*source.Dir) report.Results {
	var results report.Results
	for _, dir := range components {
		file, _ := dir.Kustomization() // it was read to learn that it is a component
		_, problems := spec.Parse(file.Documents[0])
		for _, problem := range problems {
			results = append(results, *problem)
		}
		results = append(results, *report.Infof(report.FileUnused, report.Place{File: file.Source}, "no overlay uses this component, so it was not built"))
	}
	return results
}

// unlistedObjects reports the Flux and Argo CD objects that a kustomization seems to have forgotten.
func unlistedObjects(found *fleet.Fleet) (results report.Results) {
	for _, object := range found.Unlisted {
		isIgnored := found.Tree.GitIgnores != nil && found.Tree.GitIgnores(object.Place.Path())
		if object.Warning != nil && !isIgnored {
			results = append(results, *object.Warning)
		}
	}
	return results
}
