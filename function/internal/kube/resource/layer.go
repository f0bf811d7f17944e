package resource

import (
	"iter"
	"sort"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Layer is one use of a kustomization folder: a base included twice is two layers.
type Layer struct {
	Parent *Layer
	// Path is the folder, as results show it.
	Path string
	// IncludedAt is the entry in the parent's kustomization.
	IncludedAt report.Place
	// Component is set for a folder that works within the layer that includes it.
	Component bool
	// InfersReferences is set if its kustomization, or one of its components, has inferReferences.
	InfersReferences bool
	// Layers are numbered as they are entered, so those within this one run from First to Last.
	First, Last int
}

// Owner returns the layer that this one's resources belong to: itself, unless it is a component.
func (l *Layer) Owner() *Layer {
	for l.Component && l.Parent != nil {
		l = l.Parent
	}
	return l
}

// Position is the number of the layer that a resource belongs to.
func (r *Resource) Position() int { return r.Layer.Owner().First }

// Within returns the part of a list, which is sorted by Position, that lies in the layer.
func (l *Layer) Within(list []*Resource) []*Resource {
	from := func(first int) int {
		return sort.Search(len(list), func(i int) bool { return list[i].Position() >= first })
	}
	return list[from(l.First):from(l.Last+1)]
}

// Chain gives the folders from the root down to this one, such as "prod > app > base".
func (l *Layer) Chain() string {
	if l.Parent == nil {
		return l.Path
	}
	return strings.Join([]string{l.Parent.Chain(), l.Path}, " > ")
}

// Layers yields the layers that the resource has passed through, innermost first, and then those of
// each copy that it stands in for.
func (r *Resource) Layers() iter.Seq[*Layer] {
	return func(yield func(*Layer) bool) {
		for _, layer := range append([]*Layer{r.Layer}, r.mergedFrom...) {
			for ; layer != nil; layer = layer.Parent {
				if !yield(layer) {
					return
				}
			}
		}
	}
}

// InfersReferences reports whether a layer that the resource has passed through has inferReferences.
func (r *Resource) InfersReferences() bool {
	for layer := range r.Layers() {
		if layer.InfersReferences {
			return true
		}
	}
	return false
}
