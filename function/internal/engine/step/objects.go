package step

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Objects returns the Kubernetes objects among a file's documents, with List kinds opened up.
// It reports the documents that are not objects.
func (c *Context) Objects(docs []*node.Node) []*node.Node {
	docs = c.asKustomizeReads(docs)
	if !slices.ContainsFunc(docs, func(doc *node.Node) bool { return object.IsList(doc) || checkObject(doc) != nil }) {
		return docs
	}
	var objects []*node.Node
	// As in kustomize, the items of a list come after the file's other documents.
	for queue := slices.Clone(docs); len(queue) > 0; queue = queue[1:] {
		doc := queue[0]
		if doc.IsEmpty() {
			continue
		}
		switch problem := checkObject(doc); {
		case problem != nil:
			if list := listThatTakes(doc); list != "" && c.Build.Step.Effect == resource.ReadsResources {
				problem.Notef(c.Build.Step.At, "the file is listed under resources here").Suggestf("such a file goes under %s", list)
			}
			c.Report(problem)
			c.Skipped.AddNames(WordsIn(doc)...)
		case object.IsList(doc):
			queue = append(queue, listItems(doc, len(docs) == 1)...)
		default:
			objects = append(objects, doc)
		}
	}
	return objects
}

// listItems opens a list. kustomize does so by way of JSON, unless a plain List is all the file has.
func listItems(list *node.Node, alone bool) []*node.Node {
	if kind := list.Get("kind").Text(); alone && (kind == "List" || kind == "ResourceList") {
		return list.Get("items").Items()
	}
	return node.AsJSON(list.Get("items")).Items()
}

func checkObject(doc *node.Node) *report.Result {
	invalid := func(at *node.Node, format string, args ...any) *report.Result {
		return report.Errorf(report.ResourceInvalid, at.Origin(), format, args...)
	}
	if doc.Kind() != node.Map {
		return invalid(doc, "this document is %s, not a Kubernetes object", doc.Kind())
	}
	switch id, items := resource.IDOf(doc), doc.Get("items"); {
	case id.Kind == "" && doc.Get("kind").Kind() >= node.Map:
		return invalid(doc.Get("kind"), "kind is %s, but must be a string", doc.Get("kind").Kind())
	case id.Kind == "":
		return invalid(doc, "this document has no kind").
			Suggestf("a resource or a merge patch needs kind and metadata.name; " +
				"if it is neither, do not list its file here")
	case object.IsList(doc) && !items.IsNull() && items.Kind() != node.List:
		return invalid(items, "the items of this %s are %s, not a list", id.Kind, items.Kind())
	case id.Name != "" || strings.HasSuffix(id.Kind, "List"):
		return nil
	case id.Kind == "Kustomization" || id.Kind == "Component":
		return invalid(doc, "this is a %s, not a resource", id.Kind).Suggestf("name its folder rather than the file")
	default:
		return missingName(doc).About(id.Ref(), "metadata.name")
	}
}

// missingName says why a document has no name, where that can be told.
func missingName(doc *node.Node) *report.Result {
	kind, metadata := doc.Get("kind").Text(), doc.Get("metadata")
	switch name := metadata.Get("name"); {
	case name.Kind() >= node.Map:
		return report.Errorf(report.ResourceInvalid, name.Origin(), "metadata.name is %s, but must be a string", name.Kind())
	case !metadata.IsNull() && metadata.Kind() != node.Map:
		return report.Errorf(report.ResourceInvalid, metadata.Origin(), "metadata is %s, but must be a map", metadata.Kind())
	case metadata.Get("generateName") != nil:
		return report.Errorf(report.ResourceInvalid, metadata.Key("generateName").Origin(), "this %s has generateName but no name, and a build knows each resource by its name", kind).
			Suggestf("give it a metadata.name")
	}
	return report.Errorf(report.ResourceInvalid, doc.Origin(), "this %s has no metadata.name", kind)
}

// listThatTakes returns the key of a kustomization that a document without a kind belongs under, or "".
func listThatTakes(doc *node.Node) string {
	entry := doc
	if doc.Kind() == node.List {
		entry = doc.Items()[0]
	}
	switch {
	case doc.Get("kind") != nil:
		return ""
	case entry.Get("op") != nil && entry.Get("path") != nil:
		return "patches, with a target"
	case entry.Get("targets") != nil && (entry.Get("source") != nil || entry.Get("sourceValue") != nil):
		return "replacements"
	}
	for _, list := range doc.Fields() {
		if items := list.Items(); len(items) > 0 && (items[0].Get("fieldSpecs") != nil || items[0].Get("path") != nil && doc.Get("patches") == nil) {
			return "configurations"
		}
	}
	return ""
}

// CheckIdentity reports a resource that a step has left without a kind or a name.
func (c *Context) CheckIdentity(r *resource.Resource) {
	if r.ID().Kind == "" || r.ID().Name == "" {
		if problem := checkObject(r.Root()); problem != nil {
			if _, at := r.LastRename(); at.File != nil {
				problem.Place = at
			}
			c.Report(problem.Suggestf("a patch or a replacement has removed it"))
		}
	}
}
