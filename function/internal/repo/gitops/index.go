package gitops

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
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
func MayHoldObjects(files Files, paths []string) bool {
	return len(search(files, ".", paths).objectFiles) > 0
}

// listFiles returns the paths from the top of the files below a folder. It leaves out the files of
// other repositories and the templates of Helm charts, whose objects are not ours as they stand.
func (r Repository) listFiles(folder string) []string {
	entries, _ := r.Files.ReadDir(r.locate(folder)) // a build that needs the folder reports this
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if folder != "." && has(".git") {
		return nil
	}
	var files []string
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case !entry.IsDir():
			files = append(files, name)
		case entry.Name() != ".git" && (entry.Name() != "templates" || !has("Chart.yaml")):
			files = append(files, r.listFiles(name)...)
		}
	}
	return files
}

// search indexes some files below a folder, by their bytes alone.
func search(files Files, folder string, names []string) index {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isManifest(name) && !isKustomization(name) })
	hasObject, hasReferent := make([]bool, len(names)), make([]bool, len(names))
	parallel.Each(len(names), 16, func(i int) bool {
		text := readTextBy(files.Preview, files, path.Join(folder, names[i]))
		has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		hasObject[i] = has(fluxGroup+"/v") || has(argoGroup+"/v") && has("Application")
		hasReferent[i] = has("ConfigMap") || has("configMapGenerator") || has(fluxSourceGroup+"/v")
		return true
	})
	var x index
	for i, name := range names {
		if isKustomization(name) {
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

// readText returns a file as UTF-8, or nothing if no build could read it either.
func readText(files Files, name string) []byte { return readTextBy(files.ReadFile, files, name) }

func readTextBy(read func(path string) ([]byte, error), files Files, name string) []byte {
	// Opening a pipe would wait for its writer.
	if info, err := files.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > node.MaxInputSize {
		return nil
	}
	data, _ := read(name)
	if isUTF16 := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")); isUTF16 {
		data, _ = node.DecodeText(data)
	}
	return data
}

func isKustomization(name string) bool {
	return slices.Contains(source.KustomizationNames(), path.Base(name))
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

func isManifest(name string) bool { return isYAML(name) || path.Ext(name) == ".json" }
