package gitops

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// index lists the files that need to be parsed.
type index struct {
	// objectFiles may hold an object, and referentFiles a resource that one names.
	objectFiles, referentFiles []string
	// releaseFiles may hold an object that installs a chart.
	releaseFiles   []string
	kustomizations []string
}

// MayHoldObjects reports whether any of some files may hold an object. It parses none of them.
func (cs Controllers) MayHoldObjects(files source.View, paths []string) bool {
	found := cs.search(files, paths)
	return len(found.objectFiles)+len(found.releaseFiles) > 0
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
func (cs Controllers) search(files source.View, names []string) index {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !fspath.IsManifest(name) && !source.IsKustomization(name)
	})
	var kinds []Kind
	for _, c := range cs {
		kinds = append(kinds, c.Kinds()...)
	}
	byMark := collect.Group(kinds, Kind.mark)
	hasObject, hasReferent := make([]bool, len(names)), make([]bool, len(names))
	hasRelease := make([]bool, len(names))
	parallel.Each(len(names), 16, func(i int) bool {
		text := files.Text(names[i], source.Skimmed)
		for mark, kinds := range byMark {
			if !bytes.Contains(text, []byte(mark)) {
				continue
			}
			for _, kind := range kinds {
				hasObject[i], hasReferent[i] = hasObject[i] || kind.Deploys, hasReferent[i] || !kind.Deploys
				hasRelease[i] = hasRelease[i] || kind.Installs
			}
		}
		hasReferent[i] = hasReferent[i] || bytes.Contains(text, []byte("configMapGenerator"))
		return true
	})
	var x index
	for i, name := range names {
		if source.IsKustomization(name) {
			x.kustomizations = append(x.kustomizations, name)
		} else if hasObject[i] {
			x.objectFiles = append(x.objectFiles, name)
		}
		if hasRelease[i] && !source.IsKustomization(name) {
			x.releaseFiles = append(x.releaseFiles, name)
		}
		if hasReferent[i] {
			x.referentFiles = append(x.referentFiles, name)
		}
	}
	return x
}

// mark returns a text that each file with a resource of this kind has. The group is enough, since
// a file that was cut short may have lost its kind.
func (k Kind) mark() string {
	if k.Group == "" {
		return k.Name
	}
	return k.Group + "/v"
}
