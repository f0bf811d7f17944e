package fleet

import (
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/globs"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// graph knows which local folders include which. It reads kustomizations alone, and fetches nothing.
// Once Find has returned, it holds every layer of every target, and those can be read concurrently.
type graph struct {
	tree   Tree
	layers map[string]*layer
}

// layer is a folder's kustomization, or a target's spec, as far as the graph needs it.
type layer struct {
	dir *source.Dir
	// document and spec are nil if the kustomization cannot be read.
	document  *node.Node
	spec      *spec.Kustomization
	component bool
	includes  []*source.Dir
}

func newGraph(tree Tree) graph { return graph{tree: tree, layers: map[string]*layer{}} }

// load reads the kustomizations of many folders on all cores.
func (g graph) load(dirs []*source.Dir) {
	layers := make([]*layer, len(dirs))
	parallel.Each(len(dirs), 1, func(i int) bool {
		layers[i] = g.read(dirs[i], kustomizationOf(dirs[i]))
		return true
	})
	for _, l := range layers {
		g.layers[l.dir.Path()] = l
	}
}

func (g graph) layerAt(dir *source.Dir) *layer {
	l, known := g.layers[dir.Path()]
	if !known {
		l = g.read(dir, kustomizationOf(dir))
		g.layers[dir.Path()] = l
	}
	return l
}

// topOf returns the first layer of a target that has a folder.
func (g graph) topOf(target Target) *layer {
	if target.Spec != nil {
		return g.read(target.Dir, target.Spec)
	}
	return g.layerAt(target.Dir)
}

// kustomizationOf returns nil if the folder's kustomization cannot be read, which its build reports.
func kustomizationOf(dir *source.Dir) *node.Node {
	file, err := dir.Kustomization()
	if err != nil || len(file.Documents) == 0 {
		return nil
	}
	return file.Documents[0]
}

func (g graph) read(dir *source.Dir, document *node.Node) *layer {
	l := &layer{dir: dir, document: document}
	if document == nil {
		return l
	}
	l.spec, _ = spec.Parse(document)
	globs.ExpandResources(dir, l.spec) // the build reports a glob without a match
	l.component = l.spec.IsComponent()
	for _, ref := range l.entries() {
		if info, err := g.tree.Files.Stat(path.Join(dir.Path(), ref.Value)); err != nil || !info.IsDir() {
			continue
		}
		if included, err := dir.Sub(ref.Value); err == nil {
			l.includes = append(l.includes, included)
		}
	}
	return l
}

// entries returns the references that may lead to a folder.
func (l *layer) entries() []spec.Text {
	if l.spec == nil {
		return nil
	}
	return slices.Concat(l.spec.Resources, l.spec.Components, l.configs())
}

// configs returns the entries that configure a generator, a transformer or a validator.
func (l *layer) configs() []spec.Text {
	return slices.Concat(l.spec.Generators, l.spec.Transformers, l.spec.Validators)
}

// visit adds to reached the paths of some folders and of all that they include.
func (g graph) visit(reached map[string]bool, dirs ...*source.Dir) {
	for _, dir := range dirs {
		if !reached[dir.Path()] {
			reached[dir.Path()] = true
			g.visit(reached, g.layerAt(dir).includes...)
		}
	}
}

func (g graph) includesItself(dir *source.Dir) bool {
	reached := map[string]bool{}
	g.visit(reached, g.layerAt(dir).includes...)
	return reached[dir.Path()]
}
