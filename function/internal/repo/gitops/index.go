package gitops

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// The API groups of the objects that matter here.
const (
	fluxGroup       = "kustomize.toolkit.fluxcd.io"
	fluxSourceGroup = "source.toolkit.fluxcd.io"
	argoGroup       = "argoproj.io"
)

// index lists the files that need to be parsed.
type index struct {
	// objectFiles may hold an object, and referentFiles a ConfigMap or GitRepository that one names.
	objectFiles, referentFiles []string
	kustomizations             []string
}

// MayHoldObjects reports whether any of some files may hold an object. It parses none of them.
func MayHoldObjects(files source.View, paths []string) bool {
	return len(search(files, paths).objectFiles) > 0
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

// search indexes some files by their bytes alone.
func search(files source.View, names []string) index {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !fspath.IsManifest(name) && !source.IsKustomization(name)
	})
	hasObject, hasReferent := make([]bool, len(names)), make([]bool, len(names))
	parallel.Each(len(names), 16, func(i int) bool {
		text := files.Text(names[i], source.Skimmed)
		has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		hasObject[i] = has(fluxGroup+"/v") || has(argoGroup+"/v") && has("Application")
		hasReferent[i] = has("ConfigMap") || has("configMapGenerator") || has(fluxSourceGroup+"/v")
		return true
	})
	var x index
	for i, name := range names {
		if source.IsKustomization(name) {
			x.kustomizations = append(x.kustomizations, name)
		} else if hasObject[i] {
			x.objectFiles = append(x.objectFiles, name)
		}
		if hasReferent[i] {
			x.referentFiles = append(x.referentFiles, name)
		}
	}
	return x
}
