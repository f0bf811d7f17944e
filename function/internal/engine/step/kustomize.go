package step

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file says where kustomize differs in what several steps share: reading objects, finding a
// resource, and telling resources apart.

// asKustomizeReads returns a file's documents, less those that kustomize drops if it is being imitated.
func (c *Context) asKustomizeReads(docs []*node.Node) []*node.Node {
	if !slices.ContainsFunc(docs, func(doc *node.Node) bool { return doc.Reading() != node.ReadAlike }) {
		return docs
	}
	return slices.DeleteFunc(slices.Clone(docs), func(doc *node.Node) bool {
		switch doc.Reading() {
		case node.CutFromDirective:
			c.Report(portable.Infof(doc.Origin(), "kustomize fails on the directive before this document").
				Suggestf("remove the line that starts with %%"))
		case node.DroppedInUTF16:
			return c.AsKustomize(nil, nil, portable.Infof(doc.Origin(),
				"kustomize drops this document, as it reads only the first of a UTF-16 file").
				Suggestf("save the file as UTF-8"))
		case node.DroppedAfterFirst:
			return c.AsKustomize(nil, nil, portable.Infof(doc.Origin(),
				"kustomize drops this document, as it finds no line of --- before it").
				Suggestf("end the file's lines in LF or CRLF"))
		case node.ReadAlike:
		}
		return false
	})
}

// infoOnMatch says so if kustomize does not find the resource that a request means.
func (c *Context) infoOnMatch(request Request, found *resource.Resource) {
	id := resource.IDOf(request.Doc)
	exact := len(c.Set.FindExactly(id))
	if exact == 1 {
		return
	}
	info := portable.Infof(request.At, "kustomize fails, as it finds no resource for the %s for %s", request.Asker, id).
		Suggestf("give it the namespace that the resource has at this step, %s", found.Key().Namespace)
	switch {
	case exact > 1:
		info = portable.Infof(request.At,
			"kustomize fails, as the %s for %s fits %d resources that have or had that name",
			request.Asker, id, exact).
			Suggestf("give the others a name of their own, or move the %s into the layer of the one that is meant", request.Asker)
	case found.ID().Name != id.Name:
		info.Suggestf("address it to %s, as the resource is called at this step", found.ID().QualifiedName())
	case found.ID().Namespace == "":
		info.Suggestf("leave out the namespace, which the resource does not have until a later step")
	}
	c.Report(info.About(found.Ref(), "").Notef(found.At(), "laminate takes %s", found))
}

// InfoOnNamesakes says that kustomize refuses two resources with one id, at a step where it checks.
func (c *Context) InfoOnNamesakes(pairs ...resource.Duplicate) {
	for _, pair := range pairs {
		info := portable.Infof(c.blame(pair.First, pair.Second),
			"kustomize fails, as two resources are called %s", pair.Second)
		if pair.First.LocalConfig() || pair.Second.LocalConfig() {
			info.Suggestf("to kustomize a local-config resource belongs to the whole build, " +
				"so give each one its own name, or include it once")
		} else {
			info.Suggestf("rename them so that they differ after each patch")
		}
		c.Report(NoteEach(info.About(pair.Second.Ref(), ""), []*resource.Resource{pair.First, pair.Second}))
	}
}

// InfoOnCopies says that kustomize does not choose among the resources that a source matches.
func (c *Context) InfoOnCopies(at report.Place, matches []*resource.Resource) {
	if len(matches) > 1 {
		info := portable.Infof(at, "kustomize fails, as this source matches %d resources", len(matches))
		c.Report(NoteEach(info, matches[:min(len(matches), mostNoted)]).
			Suggestf("give each local-config resource its own name, or include it once"))
	}
}

// AsKustomizeKeepsHistory is for a step that has replaced all of a resource's annotations. kustomize
// keeps the resource's history among them. It returns the tree to go on with.
func (c *Context) AsKustomizeKeepsHistory(r *resource.Resource, root *node.Node, at report.Place) *node.Node {
	if c.Imitating || r.HasHistory() && c.AsKustomize(nil, nil,
		portable.Infof(at, "kustomize keeps the former names of %s in its annotations, "+
			"and forgets them here, so references no longer follow", r).
			About(r.Ref(), "metadata.annotations").Suggestf("change the annotations one by one, or with a JSON patch")) {
		return r.ReplaceHistory(root)
	}
	return root
}
