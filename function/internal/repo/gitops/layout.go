package gitops

import (
	"maps"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/globs"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// layout knows which kustomization lists which file or folder, without building or fetching
// anything. Its paths start at the repository's top.
type layout struct {
	Repository
	layers map[string]listing
	// listedBy has the folders that take resources from a file or folder.
	listedBy map[string][]string
	// configures holds the files that a kustomization uses for something else, such as a patch.
	configures map[string]bool
}

// listing is what one kustomization names.
type listing struct {
	isComponent        bool
	resources, configs []string
}

func newLayout(repository Repository, kustomizations []string) *layout {
	l := &layout{Repository: repository, layers: map[string]listing{}, listedBy: map[string][]string{}, configures: map[string]bool{}}
	listings := make([]listing, len(kustomizations))
	parallel.Each(len(listings), 4, func(i int) bool {
		folder := path.Dir(kustomizations[i])
		if dir, err := l.open(folder); err == nil {
			// The folder's build reports a kustomization that cannot be read.
			if doc, err := kustomizationOf(dir); err == nil {
				listings[i] = l.list(folder, doc)
			}
		}
		return true
	})
	for i, listed := range listings {
		folder := path.Dir(kustomizations[i])
		l.layers[folder] = listed
		for _, name := range listed.resources {
			l.listedBy[name] = append(l.listedBy[name], folder)
		}
		for _, name := range listed.configs {
			l.configures[name] = true
		}
	}
	return l
}

func (l *layout) list(folder string, doc *node.Node) listing {
	k, _ := spec.Parse(doc)
	if dir, err := l.open(folder); err == nil {
		globs.ExpandResources(dir, k) // the build reports a glob without a match
	}
	listed := listing{isComponent: k.IsComponent()}
	for _, ref := range slices.Concat(k.Resources, k.Components) {
		name := path.Join(folder, ref.Value)
		if !isManifest(name) {
			if dir, err := l.open(name); err == nil {
				name = dir.PathFrom(l.Top) // through any symbolic link
			}
		}
		listed.resources = append(listed.resources, name)
	}
	configs := slices.Concat(k.PatchesStrategicMerge, k.Generators, k.Transformers, k.Validators)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJSON6902) {
		configs = append(configs, patch.Path)
	}
	for _, ref := range configs {
		listed.configs = append(listed.configs, path.Join(folder, ref.Value))
	}
	return listed
}

// reach returns the given files and folders, and all that those take resources from.
func (l *layout) reach(from ...string) []string {
	return closure(from, func(name string) []string { return l.layers[name].resources })
}

// renderers returns what to build to see the resources of a file or folder in their final form:
// the outermost overlays that include it, or the file itself if no kustomization names it.
func (l *layout) renderers(name string) []string {
	outer := closure([]string{name}, func(name string) []string { return l.listedBy[name] })
	return slices.DeleteFunc(outer, func(name string) bool {
		return len(l.listedBy[name]) > 0 || l.layers[name].isComponent || l.configures[name]
	})
}

// isLeftOut reports whether a file that no kustomization lists lies in or below the folder of
// one. That is how people switch an app off, and also where they keep one to apply by hand.
func (l *layout) isLeftOut(file string) bool {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if _, found := l.layers[folder]; found || folder == "." {
			return found
		}
	}
}

// closure returns, sorted, some names and all that next leads to from them.
func closure(from []string, next func(string) []string) []string {
	seen := map[string]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			queue = append(queue, next(name)...)
		}
	}
	return slices.Sorted(maps.Keys(seen))
}
