package inplace

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// link says that a replacement copied a name or a namespace into a field, which is to follow later renames.
type link struct {
	Field []string `json:"field"`
	// Text is what was copied, and Start where it is in the field.
	Text  string `json:"text"`
	Start int    `json:"start,omitempty"`
	source
}

// source is the item that a text was copied from. Namespace is given only if Kind and Name fit several.
type source struct {
	Kind        string `json:"kind"`
	Name        string `json:"name"`
	Namespace   string `json:"namespace,omitempty"`
	IsNamespace bool   `json:"isNamespace,omitempty"`
}

// relink puts the recorded links back into the items, and returns their sources for the engine.
func (r *run) relink() (copied []engine.CopiedName) {
	var byName map[kindAndName][]*item
	for _, it := range r.items {
		if it.state != built || it.links == nil {
			continue
		}
		if byName == nil {
			byName = r.itemsByName()
		}
		for _, l := range it.links {
			name := engine.CopiedName{IsNamespace: l.IsNamespace, At: r.Input.Spec.Origin()}
			id := node.LinkID(len(copied)) //nolint:gosec // there are far fewer
			for _, candidate := range byName[kindAndName{l.Kind, l.Name}] {
				if name.Source == nil && (l.Namespace == "" || l.Namespace == keyOf(candidate.doc).Namespace) {
					name.Source = candidate.file()
				}
			}
			it.doc = editAt(it.doc, l.Field, func(value *node.Node) *node.Node { return l.onto(value, id) })
			copied, r.sources = append(copied, name), append(r.sources, l.source)
		}
	}
	return copied
}

// onto links a value, if it still has the copied text.
func (l link) onto(value *node.Node, id node.LinkID) *node.Node {
	links, free := value.Links(), 0
	if len(links) > 0 {
		free = links[len(links)-1].End
	}
	if l.Start < free || l.Start > len(value.Text()) || !value.IsScalar() ||
		!strings.HasPrefix(value.Text()[l.Start:], l.Text) {
		return value
	}
	return value.WithLinks(append(slices.Clip(links), node.Link{ID: id, Start: l.Start, End: l.Start + len(l.Text)}))
}

// itemsByName lists the items under their names, and after those under their earlier ones.
func (r *run) itemsByName() map[kindAndName][]*item {
	byName := map[kindAndName][]*item{}
	add := func(it *item, name string) {
		if key := (kindAndName{it.doc.Get("kind").Text(), name}); it.state == built {
			byName[key] = append(byName[key], it)
		}
	}
	for _, it := range r.items {
		add(it, it.name())
	}
	for _, it := range r.items {
		for _, e := range it.record.Steps {
			add(it, e.From)
		}
	}
	return byName
}

// linksIn returns the links of a value and of all within it.
func (r *run) linksIn(n *node.Node, path func() []string) (links []link) {
	for _, l := range n.Links() {
		if from, ok := r.sourceOf(l.ID); ok {
			links = append(links, link{Field: path(), Text: n.Text()[l.Start:l.End], Start: l.Start, source: from})
		}
	}
	for key, value := range n.Fields() {
		links = append(links, r.linksIn(value, func() []string { return append(path(), key.Text()) })...)
	}
	for i, item := range n.Items() {
		links = append(links, r.linksIn(item, func() []string { return append(path(), entriesOf(n).key(i)) })...)
	}
	return links
}

func (r *run) sourceOf(id node.LinkID) (source, bool) {
	res, isNamespace := r.output.Edited.CopiedFrom(id)
	if res == nil { // selectors hide it from this step
		return r.sources[id], true
	}
	unfinished, remains := r.output.Edited.Unfinished[res]
	key := keyOf(unfinished.Root)
	from := source{Kind: key.Kind, Name: key.Name, IsNamespace: isNamespace}
	if r.namesakes()[kindAndName{key.Kind, key.Name}] > 1 {
		from.Namespace = key.Namespace
	}
	return from, remains
}

func (r *run) countNamesakes() map[kindAndName]int {
	counts := map[kindAndName]int{}
	for _, unfinished := range r.output.Edited.Unfinished {
		id := resource.IDOf(unfinished.Root)
		counts[kindAndName{id.Kind, id.Name}]++
	}
	return counts
}
