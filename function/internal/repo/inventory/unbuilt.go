package inventory

import (
	"bytes"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// unbuilt searches the files of a repository for what no part lists: the resources of a build that
// failed, that was left alone, or that lies outside the paths that are checked.
type unbuilt struct {
	files source.View
	top   string

	manifests []string
	// written has the documents that were found for each kind and name.
	written map[kindName][]*node.Node
}

// mayHold reports whether a file has what a reference names, other than the files of known entries.
func (u *unbuilt) mayHold(ref gitops.Reference, known []*entry) bool {
	if _, searched := u.written[keyOf(ref)]; !searched {
		collect.Put(&u.written, keyOf(ref), u.search(ref))
	}
	return slices.ContainsFunc(u.written[keyOf(ref)], func(doc *node.Node) bool {
		written := &entry{ID: resource.IDOf(doc)}
		return written.isIn(ref.Namespace) &&
			!slices.ContainsFunc(known, func(e *entry) bool { return e.at.Path() == doc.Origin().Path() })
	})
}

func (u *unbuilt) search(ref gitops.Reference) (found []*node.Node) {
	if u.manifests == nil {
		files, _ := u.files.Below(u.top) // the search for overlays reports a folder that cannot be listed
		u.manifests = collect.Filter(files, fspath.IsManifest)
	}
	generators := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[ref.Kind.Name]
	for _, name := range u.manifests {
		if !bytes.Contains(u.files.Text(name, source.Skimmed), []byte(ref.Name)) {
			continue
		}
		docs, _ := node.Parse(&report.File{Path: name, Text: u.files.Text(name, source.Parsed)})
		for _, doc := range object.OpenLists(docs) {
			// A ResourceSet of the Flux operator has resources in its spec.
			for _, inner := range append([]*node.Node{doc}, doc.Get("spec", "resources").Items()...) {
				if id := resource.IDOf(inner); ref.Kind.Has(id) && id.Name == ref.Name {
					found = append(found, inner)
				}
			}
			for _, generator := range doc.Get(generators).Items() {
				if generator.Get("name").Text() == ref.Name {
					found = append(found, generator)
				}
			}
		}
	}
	return found
}
