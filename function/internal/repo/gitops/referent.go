package gitops

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// referentName names a resource that an object needs in order to be built.
type referentName struct {
	kind Kind
	name string
}

// indexReferents returns the files that define each referent, and the folders that generate it.
func (f *finder) indexReferents(files []string) map[referentName][]string {
	f.parse(files)
	definedIn := map[referentName][]string{}
	for _, file := range files {
		for _, doc := range f.written[file].docs {
			if kind, controller := f.Controllers.kindOf(doc); controller != nil {
				name := referentName{kind, resource.IDOf(doc).Name}
				definedIn[name] = append(definedIn[name], file)
			}
			for _, generator := range doc.Get("configMapGenerator").Items() {
				if name := (referentName{ConfigMap, generator.Get("name").Text()}); source.IsKustomization(file) {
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

// LookUp returns the referent that an object would find in its cluster, or nil if that is not known.
// Each cluster may have its own, so it takes the one deployed with the object, or else nearest to it.
func (o *Object) LookUp(ref Reference) *node.Node {
	f, namespace, name := o.finder, ref.Namespace, referentName{ref.Kind, ref.Name}
	for holder := o; holder != nil; holder = holder.Parent {
		if found := holder.siblings.find(namespace, name); len(found) == 1 {
			return found[0]
		}
	}
	render := f.renderBuild
	if o.isRelease { // a preview looks up referents itself, so other objects cannot wait for one
		render = f.preview
	}
	var nearest []candidate
	best := -1
	for _, c := range f.candidates(namespace, name, render) {
		switch depth := commonDepth(c.home, o.home); {
		case depth > best:
			nearest, best = []candidate{c}, depth
		case depth == best:
			nearest = append(nearest, c)
		}
	}
	if len(nearest) == 0 || slices.ContainsFunc(nearest, func(c candidate) bool { return !sameContent(c.doc, nearest[0].doc) }) {
		return nil
	}
	if name.kind.Group == "" { // a ConfigMap or a Secret
		for _, home := range f.askingHomes[name] {
			if commonDepth(nearest[0].home, home) > best {
				return nil // it is another cluster's
			}
		}
	}
	return nearest[0].doc
}

func (f *finder) candidates(namespace string, name referentName, render func(*Build) *rendering) []candidate {
	var candidates []candidate
	add := func(rendered *rendering, home string) {
		for _, doc := range rendered.find(namespace, name) {
			candidates = append(candidates, candidate{doc, home})
		}
	}
	for _, definer := range f.referents()[name] {
		readers := slices.DeleteFunc(slices.Clone(f.readers[definer]), func(b *Build) bool {
			return b.Object.superseded
		})
		for _, b := range readers {
			add(render(b), b.Object.home)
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
