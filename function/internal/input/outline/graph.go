package outline

import (
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Layer is a folder's kustomization, or a spec that takes its place.
type Layer struct {
	Dir *source.Dir
	// Document is nil, and Spec empty, if the kustomization cannot be read, which its build reports.
	Document *node.Node
	// Spec has its resources' globs expanded.
	Spec *spec.Kustomization
	// Includes are the folders that it names by a path, and builds.
	Includes []*source.Dir
}

// Read returns the layer of a spec in a folder. A nil document stands for the folder's kustomization.
func Read(dir *source.Dir, document *node.Node) *Layer {
	if document == nil {
		file, err := dir.Kustomization()
		if err != nil || len(file.Documents) == 0 {
			return &Layer{Dir: dir, Spec: &spec.Kustomization{}}
		}
		document = file.Documents[0]
	}
	l := &Layer{Dir: dir, Document: document}
	l.Spec, _ = spec.Parse(document)
	ExpandResources(dir, l.Spec) // the build reports a glob without a match
	for _, ref := range Refs(l.Spec, Entry) {
		if folder := subfolder(dir, ref.Value); folder != nil {
			l.Includes = append(l.Includes, folder)
		}
	}
	return l
}

// subfolder returns the folder that a path leads to, or nil.
func subfolder(dir *source.Dir, ref string) *source.Dir {
	if entry, _ := dir.Find(ref); !entry.IsDir {
		return nil
	}
	folder, _ := dir.Sub(ref)
	return folder
}

// Graph reads each folder's layer once. Its methods run concurrently, and the zero Graph is ready.
type Graph struct {
	layers parallel.Memo[string, *Layer]
}

// At returns the layer of a folder's kustomization.
func (g *Graph) At(dir *source.Dir) *Layer {
	return g.layers.Value(dir.Path(), func() *Layer { return Read(dir, nil) })
}

// Load reads the layers of many folders on all cores.
func (g *Graph) Load(dirs []*source.Dir) {
	parallel.Each(len(dirs), 1, func(i int) bool { return g.At(dirs[i]) != nil })
}

// Layers returns those that were read so far, in no order.
func (g *Graph) Layers() []*Layer { return g.layers.Values() }

// Visit adds to reached the paths of some folders and of all that they include.
func (g *Graph) Visit(reached map[string]bool, dirs ...*source.Dir) {
	for _, dir := range dirs {
		if !reached[dir.Path()] {
			reached[dir.Path()] = true
			g.Visit(reached, g.At(dir).Includes...)
		}
	}
}

// IncludesItself reports whether a folder is part of a cycle.
func (g *Graph) IncludesItself(dir *source.Dir) bool {
	reached := map[string]bool{}
	g.Visit(reached, g.At(dir).Includes...)
	return reached[dir.Path()]
}

// Edges leads from each name to some others.
type Edges map[string][]string

// Closure returns, sorted, some names and all that the edges lead to from them.
func (e Edges) Closure(from ...string) []string {
	seen := map[string]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			queue = append(queue, e[name]...)
		}
	}
	return slices.Sorted(maps.Keys(seen))
}
