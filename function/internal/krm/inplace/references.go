package inplace

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// A person, an update or an eval may refer to an item by the name that the steps gave it, and no
// record says so. Such a reference is given the name that the item is left with after undoing, so
// that it follows the item from there.

type kindAndName struct{ kind, name string }

// renaming is put after each name while references move, as one item's alias may be another's name.
const renaming = "-being-renamed"

func (r *run) undoUnrecordedReferences() {
	aliases, all := r.aliases()
	specs := slices.Concat(r.Pipelines[""], []Stage{r.Stage})
	for folder, stages := range r.Pipelines {
		if folder != "" {
			specs = append(specs, stages...)
		}
	}
	infers := slices.ContainsFunc(specs, func(s Stage) bool { return s.Input.Spec.Get("inferReferences").Bool() })
	usesAlias := func(it *item) bool {
		return it.state == built && hasScalar(it.doc, func(scalar *node.Node) bool { return all[scalar.Text()] })
	}
	if len(all) == 0 || !infers && !slices.ContainsFunc(r.items, usesAlias) {
		return
	}

	var items []*item
	var docs []*node.Node
	for _, it := range r.items {
		if it.state == built || len(aliases[it]) > 0 {
			items, docs = append(items, it), append(docs, it.withAliases(aliases[it]))
		}
	}
	docs = append(docs, r.standInsForSubpackages(aliases)...)
	inputs := collect.Map(specs, func(s Stage) engine.Input { return s.Input })
	for i, doc := range engine.Relink(docs, inputs)[:len(items)] {
		it := items[i]
		doc = withNamespaceOf(it.doc, doc.Put(it.doc.Get("metadata", "name"), "metadata", "name"))
		if mended := editScalars(doc, withoutRenaming); mended != doc {
			it.doc = mended
		}
	}
}

func withoutRenaming(scalar *node.Node) *node.Node {
	if !strings.Contains(scalar.Text(), renaming) {
		return scalar
	}
	return scalar.WithText(strings.ReplaceAll(scalar.Text(), renaming, ""))
}

// aliases returns the other names by which references may know each item, and the set of them all.
func (r *run) aliases() (map[*item][]string, map[string]bool) {
	held, aliases, all := map[kindAndName]bool{}, map[*item][]string{}, map[string]bool{}
	for _, it := range r.items {
		if it.state == built || len(it.aliases) > 0 {
			held[kindAndName{it.doc.Get("kind").Text(), it.name()}] = true
		}
	}
	for _, it := range r.items {
		names := it.aliases
		if len(names) > 0 && len(r.recorded) > 1 { // an update may bring names with the upstream's affixes
			for _, a := range r.recorded {
				names = append(names, a.around(it.name()))
			}
		}
		for _, name := range names {
			// With a record of the first format, no reference has been undone yet.
			isSent := it.record.isOld && name == it.Doc.Get("metadata", "name").Text()
			if name != it.name() && (isSent || !held[kindAndName{it.doc.Get("kind").Text(), name}]) {
				aliases[it], all[name] = append(aliases[it], name), true
			}
		}
	}
	return aliases, all
}

// withAliases returns the item in the namespace that it was sent in, where those that refer to it are.
func (it *item) withAliases(aliases []string) *node.Node {
	doc := it.doc
	if it.Doc.Get("kind").Text() == doc.Get("kind").Text() {
		doc = withNamespaceOf(it.Doc, doc)
	}
	return aliased(doc, aliases)
}

func aliased(doc *node.Node, aliases []string) *node.Node {
	if len(aliases) == 0 {
		return doc
	}
	key, formers := keyOf(doc), make([]resource.Former, len(aliases))
	for i, name := range aliases {
		formers[i] = resource.Former{Kind: key.Kind, Namespace: key.Namespace, Name: name}
	}
	return resource.WithFormerIDs(withName(doc, key.Name+renaming), formers)
}

// standInsForSubpackages returns a copy of each item of a subpackage for each other namespace of the
// step's package. The subpackage's step may have moved the item back, away from those that refer to it.
func (r *run) standInsForSubpackages(aliases map[*item][]string) (copies []*node.Node) {
	var namespaces []*node.Node
	seen := map[string]bool{}
	for _, it := range r.items {
		if key := keyOf(it.Doc); it.Package == "" && it.state == built && !seen[key.Namespace] &&
			key.Namespace != resource.NoNamespace {
			seen[key.Namespace], namespaces = true, append(namespaces, it.Doc)
		}
	}
	for _, it := range r.items {
		for _, holder := range namespaces {
			if doc := withNamespaceOf(holder, it.doc); it.Package != "" && len(aliases[it]) > 0 &&
				keyOf(doc).Namespace != keyOf(it.Doc).Namespace {
				copies = append(copies, aliased(doc, aliases[it]))
			}
		}
	}
	return copies
}

func withNamespaceOf(other, doc *node.Node) *node.Node {
	if namespace := other.Get("metadata", "namespace"); namespace != nil {
		return doc.Put(namespace, "metadata", "namespace")
	}
	return doc.With("metadata", doc.Get("metadata").Without("namespace"))
}
