package check

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// unusedFiles lists the YAML files that no build read, in those folders that were built in full.
func unusedFiles(loader *source.Loader, folders []*source.Dir, built map[string]bool) report.Results {
	read := map[string]bool{}
	for _, file := range loader.Reads() {
		read[file.OSPath] = true
	}
	var results report.Results
	for _, dir := range folders {
		if _, _, _, remote := dir.Repo(); remote || !built[dir.Path()] {
			continue
		}
		folder, _ := dir.OSPath()
		entries, _ := os.ReadDir(folder) // the search has reported a folder that cannot be listed
		for _, entry := range entries {
			if name := entry.Name(); entry.Type().IsRegular() && isManifestName(name) && !read[filepath.Join(folder, name)] {
				at := report.Place{File: &report.File{Path: path.Join(dir.Path(), name)}}
				results = append(results, *report.Warnf(report.FileUnused, at, "no kustomization uses %s", name).
					Suggestf("list it in the kustomization beside it, or delete it"))
			}
		}
	}
	return results
}

// isManifestName leaves out dot files, which are the settings of other tools.
func isManifestName(name string) bool {
	extension := filepath.Ext(name)
	return (extension == ".yaml" || extension == ".yml") && !strings.HasPrefix(name, ".")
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
