package inplace

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/reference"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
	"github.com/laminate-fn/laminate/function/internal/step"
)

// renaming is a document, and the name that it is to have.
type renaming struct {
	doc *node.Node
	to  string
	// aliases are other names that references to it may hold.
	aliases []string
}

type kindAndName struct{ kind, name string }

// rename returns the documents under their new names, with the references among them updated.
func rename(all []renaming, fields *schema.Fields) []*node.Node {
	holders, changes := map[kindAndName]bool{}, false
	for _, r := range all {
		id := resource.IDOf(r.doc)
		holders[kindAndName{id.Kind, id.Name}] = true
		changes = changes || r.to != id.Name || len(r.aliases) > 0
	}
	docs := make([]*node.Node, len(all))
	if !changes {
		for i, r := range all {
			docs[i] = r.doc
		}
		return docs
	}

	// One item's new name may be another's old one. Going by way of names that nothing has keeps
	// every reference unambiguous.
	for i, r := range all {
		id := resource.IDOf(r.doc)
		aliases := slices.DeleteFunc(slices.Clone(r.aliases), func(name string) bool { return holders[kindAndName{id.Kind, name}] })
		if docs[i] = r.doc; r.to != id.Name || len(aliases) > 0 {
			docs[i] = withName(r.doc, r.to+" (renaming)", aliases)
		}
	}
	docs = updateReferences(docs, fields)
	for i, r := range all {
		docs[i] = withName(docs[i], r.to, nil)
	}
	return updateReferences(docs, fields)
}

// withName renames a document, and gives it its old name and some others as its history.
func withName(doc *node.Node, name string, aliases []string) *node.Node {
	key, old := resource.KeyOf(resource.IDOf(doc), schema.Builtin()), doc.Get("metadata", "name")
	if name == key.Name {
		return doc
	}
	var formers []resource.Former
	for _, former := range append(aliases, key.Name) {
		formers = append(formers, resource.Former{Kind: key.Kind, Namespace: key.Namespace, Name: former})
	}
	return resource.WithFormerIDs(doc.Put(node.NewString(name, old.Origin()), "metadata", "name"), formers)
}

// updateReferences runs the engine's reference step alone. It drops that step's results, since the
// build reports a malformed reference too.
func updateReferences(docs []*node.Node, fields *schema.Fields) []*node.Node {
	log := &step.Log{}
	c := step.NewContext(&resource.Build{Schema: schema.Builtin(), Warn: log.Report}, log, &resource.Layer{})
	for _, doc := range docs {
		c.Set.Add(doc, doc.Origin())
	}
	reference.Resolve(c, fields.References, reference.Options{})
	updated := make([]*node.Node, len(docs))
	for i, r := range c.Set.All() {
		updated[i] = r.Root()
	}
	return updated
}
