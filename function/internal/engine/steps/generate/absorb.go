package generate

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Absorb adds a generated object to a layer, or merges it into the resource that it names, or
// replaces that. It returns the resource, or nil after an error.
func Absorb(c *step.Context, object Object, nextNamespace string) *resource.Resource {
	if object.generator.MergeFiles && object.Behavior != "merge" {
		c.Report(report.Errorf(report.SpecInvalid, object.At, "mergeFiles needs behavior: merge, and a resource of this build to merge into"))
	}
	if object.Behavior != "merge" && object.Behavior != "replace" {
		return create(c, object)
	}
	old := c.Find(step.Request{
		Doc: object.Doc, NextNamespace: nextNamespace, Asker: "generator with behavior " + object.Behavior, At: object.At,
		Otherwise: "list the base that has it under resources, or make this folder a Component; " +
			"to make a new one, remove behavior",
	})
	if old == nil {
		c.Skipped.AddNames(resource.IDOf(object.Doc).Name)
		c.Skipped.AddKeys(step.WordsIn(object.Doc.Without("metadata"))...)
		return nil
	}
	if object.generator.MergeFiles {
		object.Doc = mergeFiles(c, object, old)
	}
	doc := inheritMetadata(object.Doc, old.Root())
	if object.Behavior == "merge" {
		doc = inheritData(doc, old.Root())
	}
	old.Absorbed, old.Incomplete = true, old.Incomplete || object.incomplete
	old.NeedsHash = old.NeedsHash && object.NeedsHash
	c.ReportAll(mistake.InGeneratorMerge(object.generator, old))
	c.Checks.BeforeGeneratorMerge(object.generator, old, doc)
	old.Unshare()
	c.Set.Update(old, doc)
	return old
}

func create(c *step.Context, object Object) *resource.Resource {
	r := c.Set.Add(object.Doc, object.At)
	r.Generated, r.NeedsHash, r.FromChart = true, r.NeedsHash || object.NeedsHash, object.FromChart
	r.Incomplete = object.incomplete
	namesakes := c.Set.Named(r.Key(), func(other *resource.Resource) bool {
		return other != r && other.Had(func(key resource.ID) bool { return key == r.Key() })
	})
	rivals := slices.DeleteFunc(slices.Clone(namesakes), r.MayShareID)
	if len(rivals) == 0 {
		if len(namesakes) > 0 {
			c.InfoOnNamesakes(resource.Duplicate{First: namesakes[0], Second: r})
		}
		return r
	}
	if c.MergeIdentical && rivals[0].IsCopyOf(r) {
		c.Set.Remove(r)
		return rivals[0]
	}
	result := report.Errorf(report.ResourceDuplicate, object.At, "the generated %s exists already", r).About(r.Ref(), "")
	c.Report(step.NoteEach(result, rivals).Suggestf("to change that one, give the generator behavior: merge or behavior: replace"))
	c.Skipped.AddKeys(step.WordsIn(object.Doc.Without("metadata"))...)
	c.Set.Remove(r)
	return nil
}

// inheritMetadata gives a document the name and namespace of the one that it succeeds, and that
// one's labels and annotations beneath its own.
func inheritMetadata(doc, old *node.Node) *node.Node {
	metadata := doc.Get("metadata").Without("namespace").With("name", old.Get("metadata", "name"))
	if namespace := old.Get("metadata", "namespace"); resource.IDOf(old).Namespace != "" {
		metadata = metadata.With("namespace", namespace)
	}
	for _, field := range []string{"labels", "annotations"} {
		metadata = withUnlessEmpty(metadata, field, overlay(old.Get("metadata", field), metadata.Get(field)))
	}
	return doc.With("metadata", metadata)
}

func inheritData(doc, old *node.Node) *node.Node {
	data := old.Get("data")
	if id := resource.IDOf(doc); id.Kind == "Secret" && id.APIVersion() == "v1" {
		data = overlay(data, old.Get("stringData").EditChildren(func(_, value *node.Node) *node.Node {
			return node.NewString(encode(value.Text()), value.Origin())
		}))
	}
	doc = withUnlessEmpty(doc, "data", overlay(data, doc.Get("data")))
	return withUnlessEmpty(doc, "binaryData", overlay(old.Get("binaryData"), doc.Get("binaryData")))
}

// overlay returns the strings of two maps, with the upper one's winning.
func overlay(lower, upper *node.Node) *node.Node {
	var pairs []*node.Node
	position := map[string]int{}
	for _, values := range []*node.Node{lower, upper} {
		for key, value := range values.Fields() {
			if i, known := position[key.Text()]; known {
				pairs[i] = value
				continue
			}
			pairs = append(pairs, key.WithStyle(node.Plain), value) // kustomize drops its quotes
			position[key.Text()] = len(pairs) - 1
		}
	}
	return node.NewMap(cmp.Or(lower, upper).Origin(), pairs...).EditChildren(func(_, value *node.Node) *node.Node {
		return text(value.Text(), value.Origin()).InheritComments(value).
			WithLinks(value.Links()).WithSecrets(value.Secrets())
	})
}
