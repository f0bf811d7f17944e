package gitops

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The kinds of referent: what a Flux Kustomization names, and needs to be built.
const (
	configMapKind     = "ConfigMap"
	gitRepositoryKind = "GitRepository"
)

type referentName struct{ kind, name string }

func referentNameOf(doc *node.Node) (referentName, bool) {
	id := resource.IDOf(doc)
	return referentName{id.Kind, id.Name}, id.Kind == configMapKind && id.Group == "" || id.Kind == gitRepositoryKind && id.Group == fluxSourceGroup
}

// indexReferents returns the files that define each referent, and the folders that generate it.
func (f *finder) indexReferents(files []string) map[referentName][]string {
	f.parse(files)
	definedIn := map[referentName][]string{}
	for _, file := range files {
		for _, doc := range f.written[file].docs {
			if name, ok := referentNameOf(doc); ok {
				definedIn[name] = append(definedIn[name], file)
			}
			for _, generator := range doc.Get("configMapGenerator").Items() {
				if name := (referentName{configMapKind, generator.Get("name").Text()}); source.IsKustomization(file) {
					definedIn[name] = append(definedIn[name], path.Dir(file))
				}
			}
		}
	}
	return definedIn
}

// candidate is one of the forms in which the repository deploys a referent.
type candidate struct {
	doc  *node.Node
	home string
}

// lookUp returns the referent that an object would find in its cluster, or nil if that is not known.
// Each cluster may have its own, so it takes the one deployed with the object, or else nearest to it.
func (f *finder) lookUp(from *object, namespace string, name referentName) *node.Node {
	for o := from; o != nil; o = o.parent {
		if found := o.siblings.find(namespace, name); len(found) == 1 {
			return found[0]
		}
	}
	var nearest []candidate
	best := -1
	for _, c := range f.candidates(namespace, name) {
		switch depth := commonDepth(c.home, from.home); {
		case depth > best:
			nearest, best = []candidate{c}, depth
		case depth == best:
			nearest = append(nearest, c)
		}
	}
	if len(nearest) == 0 || slices.ContainsFunc(nearest, func(c candidate) bool { return !sameContent(c.doc, nearest[0].doc) }) {
		return nil
	}
	if name.kind == configMapKind {
		for home := range f.askingHomes[name.name] {
			if commonDepth(nearest[0].home, home) > best {
				return nil // it is another cluster's
			}
		}
	}
	return nearest[0].doc
}

func (f *finder) candidates(namespace string, name referentName) []candidate {
	var candidates []candidate
	add := func(rendered *rendering, home string) {
		for _, doc := range rendered.find(namespace, name) {
			candidates = append(candidates, candidate{doc, home})
		}
	}
	for _, definer := range f.referents()[name] {
		readers := slices.DeleteFunc(slices.Clone(f.readers[definer]), func(p *plan) bool { return p.object.superseded })
		for _, p := range readers {
			add(f.renderPlan(p), p.object.home)
		}
		for _, renderer := range f.layout.Renderers(definer) {
			if isOverlay := f.layout.IsLayer(renderer); isOverlay && len(f.readers[renderer]) == 0 {
				add(f.render(renderer), renderer)
			} else if !isOverlay && len(readers) == 0 {
				add(f.render(renderer), path.Dir(renderer))
			}
		}
	}
	return candidates
}

// find takes a missing namespace for any, since it is given when the resource is applied.
func (r *rendering) find(namespace string, name referentName) []*node.Node {
	return slices.DeleteFunc(slices.Clone(r.referents[name]), func(doc *node.Node) bool {
		own := resource.IDOf(doc).Namespace
		return own != "" && namespace != "" && own != namespace
	})
}

func sameContent(a, b *node.Node) bool {
	return node.Equal(a.Without("metadata"), b.Without("metadata"))
}

// commonDepth counts the folders that two paths share, and one more if they are the same.
func commonDepth(a, b string) int {
	first, second := strings.Split(a+"/", "/"), strings.Split(b+"/", "/")
	depth := 0
	for depth < min(len(first), len(second)) && first[depth] == second[depth] {
		depth++
	}
	return depth
}
