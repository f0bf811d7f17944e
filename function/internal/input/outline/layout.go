package outline

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Layout knows where the resources of each file or folder go. Its paths start at one top folder.
type Layout struct {
	top *source.Dir
	// lists leads from each layer to what it takes resources from, and listedBy leads back.
	lists, listedBy Edges
	// partial holds the components, and the files that a layer uses for something other than resources.
	partial map[string]bool
}

// Layout takes the folders below top that have a kustomization.
func (g *Graph) Layout(top *source.Dir, dirs []*source.Dir) *Layout {
	g.Load(dirs)
	layout := &Layout{top: top, lists: Edges{}, listedBy: Edges{}, partial: map[string]bool{}}
	for _, dir := range dirs {
		l, folder := g.At(dir), dir.PathFrom(top)
		layout.lists[folder] = layout.resourcesOf(l)
		for _, name := range layout.lists[folder] {
			layout.listedBy[name] = append(layout.listedBy[name], folder)
		}
		layout.partial[folder] = layout.partial[folder] || l.Spec.IsComponent()
		for _, ref := range refsWithMatches(dir, l.Spec, Setting) {
			layout.partial[layout.fileName(dir, ref.Value)] = true
		}
		var configured Inputs
		g.addConfigs(&configured, dir, configsOf(l.Spec), map[string]bool{})
		for _, ref := range configured.Files {
			// Any text of a config may be a path, and a wrong guess must not hide another folder's objects.
			if fspath.IsManifest(ref) && filepath.IsLocal(ref) {
				layout.partial[layout.fileName(dir, ref)] = true
			}
		}
	}
	return layout
}

func (layout *Layout) resourcesOf(l *Layer) (names []string) {
	for _, ref := range Refs(l.Spec, Resource|Component) {
		if folder := subfolder(l.Dir, ref.Value); folder != nil {
			names = append(names, folder.PathFrom(layout.top)) // through any symlink
		} else {
			names = append(names, layout.fileName(l.Dir, ref.Value))
		}
	}
	return names
}

// fileName returns the path by which a walk, which enters no symlink, finds a file that a layer names.
func (layout *Layout) fileName(dir *source.Dir, ref string) string {
	top, _ := layout.top.Find(".")
	if folder, err := dir.Find(path.Dir(ref)); err == nil {
		return path.Join(fspath.Relative(top.Name, folder.Name), path.Base(ref))
	}
	return path.Join(dir.PathFrom(layout.top), ref)
}

// IsLayer reports whether a path is that of a folder with a kustomization.
func (layout *Layout) IsLayer(name string) bool {
	_, found := layout.lists[name]
	return found
}

// Reach returns the files and folders that a layer takes resources from, however deeply, and its own folder.
func (layout *Layout) Reach(l *Layer) []string {
	return append(layout.lists.Closure(layout.resourcesOf(l)...), l.Dir.PathFrom(layout.top))
}

// Renderers returns what to build to see the resources of a file or folder in their final form:
// the outermost overlays that include it, or the file itself if no kustomization names it.
func (layout *Layout) Renderers(name string) []string {
	return slices.DeleteFunc(layout.listedBy.Closure(name), func(name string) bool {
		return len(layout.listedBy[name]) > 0 || layout.partial[name]
	})
}

// Listed returns the files and folders that a layer takes resources from, however deeply, and its own folder.
func (layout *Layout) Listed(layer string) []string { return layout.lists.Closure(layer) }

// LayerAround returns the nearest folder with a kustomization that a file or folder lies in or below.
func (layout *Layout) LayerAround(name string) (layer string, found bool) {
	for name != "." {
		if name = path.Dir(name); layout.IsLayer(name) {
			return name, true
		}
	}
	return "", false
}
