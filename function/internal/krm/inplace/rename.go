package inplace

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// renaming is a document, and the name that it is to have.
type renaming struct {
	doc *node.Node
	to  string
	// aliases are other names that references to it may hold.
	aliases []string
	// anyNamespace lets references from other namespaces reach it.
	anyNamespace bool
}

type kindAndName struct{ kind, name string }

// rename returns the documents under their new names, with the references among them updated.
func (s *Step) rename(all []renaming) []*node.Node {
	holders, changes := map[kindAndName]bool{}, false
	for _, r := range all {
		id := resource.IDOf(r.doc)
		holders[kindAndName{id.Kind, id.Name}] = true
		changes = changes || r.to != id.Name || len(r.aliases) > 0
	}
	if !changes {
		docs := make([]*node.Node, len(all))
		for i, r := range all {
			docs[i] = r.doc
		}
		return docs
	}

	items := len(all)
	all = append(slices.Clip(all), standIns(all)...)
	docs := make([]*node.Node, len(all))

	// One item's new name may be another's old one. Going by way of names that nothing has keeps
	// every reference unambiguous.
	for i, r := range all {
		id := resource.IDOf(r.doc)
		aliases := slices.DeleteFunc(slices.Clone(r.aliases), func(name string) bool { return holders[kindAndName{id.Kind, name}] })
		if docs[i] = r.doc; r.to != id.Name || len(aliases) > 0 {
			docs[i] = withName(r.doc, r.to+"-being-renamed", aliases)
		}
	}
	docs = s.updateReferences(docs)
	for i, r := range all {
		docs[i] = withName(docs[i], r.to, nil)
	}
	return s.updateReferences(docs)[:items]
}

// standIns returns, for each item that any namespace may refer to, an empty copy in each other
// namespace that has no item of that name.
func standIns(all []renaming) (copies []renaming) {
	taken, namespaces := map[resource.ID]bool{}, []string(nil)
	for _, r := range all {
		key := resource.KeyOf(resource.IDOf(r.doc), schema.Builtin())
		if taken[key] = true; key.Namespace != resource.NoNamespace && !slices.Contains(namespaces, key.Namespace) {
			namespaces = append(namespaces, key.Namespace)
		}
	}
	for _, r := range all {
		key := resource.KeyOf(resource.IDOf(r.doc), schema.Builtin())
		if !r.anyNamespace || key.Namespace == resource.NoNamespace || r.to == key.Name && len(r.aliases) == 0 {
			continue
		}
		doc := node.NewMap(r.doc.Origin()).With("apiVersion", r.doc.Get("apiVersion")).With("kind", r.doc.Get("kind")).
			Put(r.doc.Get("metadata", "name"), "metadata", "name")
		for _, key.Namespace = range namespaces {
			if !taken[key] {
				taken[key], r.doc = true, doc.Put(node.NewString(key.Namespace, doc.Origin()), "metadata", "namespace")
				copies = append(copies, r)
			}
		}
	}
	return copies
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

func (s *Step) updateReferences(docs []*node.Node) []*node.Node {
	return engine.Relink(docs, s.Fields, s.Input.Spec.Get("inferReferences").Bool())
}
