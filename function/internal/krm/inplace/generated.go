package inplace

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Generated is a resource that the step makes.
type Generated struct {
	Doc      *node.Node
	Resource *resource.Resource
	// Previous is the index of the item that was made for it last time, or -1.
	Previous int
}

// isCopy reports whether an item only has the record of a generated one: it has another name or folder.
func (r *run) isCopy(it *item, made *entry) bool {
	name, folder := it.name(), "/"+path.Dir(it.File)
	if it.record.Hashed {
		name = withoutHash(name)
	}
	// An eval may run in a folder above or below the one that the step ran in.
	inFolder := made.Generated == anyFolder || strings.HasSuffix(folder, "/"+made.Generated) ||
		r.Eval && (folder == "/." || strings.HasSuffix("/"+made.Generated, folder))
	return !inFolder || it.name() != it.record.Name && !isAffixed(name, made.From, r.known)
}

// regenerates reports whether this step takes over an item that an eval made, as it has its generator.
func (r *run) regenerates(it *item, made *entry) bool {
	if _, id := splitStep(made.Step); !made.Eval || it.Package != "" || r.Eval && id != r.ID {
		return false
	}
	key := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[it.doc.Get("kind").Text()]
	return slices.ContainsFunc(r.Input.Spec.Get(key).Items(), func(generator *node.Node) bool {
		behavior := generator.Get("behavior").Text()
		return nameOf(generator) == made.From && behavior != "merge" && behavior != "replace"
	})
}

// madeAs returns the key that a generator gave the item.
func (it *item) madeAs(made *entry) resource.ID {
	id := resource.ID{GVK: resource.IDOf(it.doc).GVK, Namespace: made.Namespace, Name: made.From}
	return resource.KeyOf(id, schema.Builtin())
}

func contentOf(doc *node.Node) string { return digest(doc.Without("metadata")) }

func (r *run) generated(res *resource.Resource) Generated {
	unfinished, made := r.output.Edited.Unfinished[res], res.Original()
	fresh := &item{Item: Item{Doc: res.Root(), RecordKey: r.RecordKey}}
	e := entry{Step: r.ID, Eval: r.Eval, Generated: r.Folder}
	if made.Namespace != resource.DefaultNamespace && made.Namespace != resource.NoNamespace {
		e.Namespace = made.Namespace
	}
	e = e.withRename(made.Name, res, unfinished, engine.History{})

	// The metadata is recorded as added, so that undoing leaves what others have added to it.
	metadata := func(of *node.Node) *node.Node { return node.NewMap(res.At()).With("metadata", of) }
	onlyName := node.NewMap(res.At()).With("name", unfinished.Root.Get("metadata", "name"))
	e.Edits = r.newDiffer(fresh).diff(metadata(onlyName), metadata(unfinished.Root.Get("metadata")), nil)

	g, before, after := Generated{Resource: res, Previous: -1}, unfinished.Root, res.Root()
	if previous := r.previous[made]; previous != nil {
		g.Previous, fresh.record.Aliases = previous.index, previous.record.Aliases
		fresh.RecordKey, fresh.record.Fetched = previous.RecordKey, previous.record.Fetched
		previous.isEdited = previous.isEdited && contentOf(previous.Doc) != contentOf(after)
		before, after = withNamespaceOf(after, withExtras(before, previous.doc)), withExtras(after, previous.doc)
	}
	fresh.record.Steps, fresh.record.Content = []entry{e}, contentOf(after)
	fresh.record.Name, fresh.record.Hashed = res.ID().Name, res.NeedsHash
	if !r.Eval {
		fresh.record.Final, fresh.record.Links = r.final(fresh, before, after)
	}
	g.Doc, _ = r.withRecord(fresh, after, fresh.record)
	return g
}

// withExtras gives a generated item the metadata that others added to its previous version.
func withExtras(doc, previous *node.Node) *node.Node {
	for key, value := range previous.Get("metadata").Fields() {
		if field := key.Text(); field != "name" && field != "namespace" {
			doc = doc.Put(union(doc.Get("metadata", field), value), "metadata", field)
		}
	}
	return doc
}

func (it *item) editedByHand() *report.Result {
	id := resource.IDOf(it.Doc)
	return report.Errorf(report.OutputConflict, it.Doc.Origin(),
		"the generated %s has been changed since it was made, and this render would lose that change", id).
		About(id.Ref(), "").
		Suggestf("make the change in its generator or with a patch, or delete the file to have it made anew")
}
