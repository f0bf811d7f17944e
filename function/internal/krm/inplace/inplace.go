// Package inplace applies a spec to items that may already be its own output, as mode edit does.
//
// Most steps can simply run twice. Renames cannot, so each is recorded on the item. A run undoes
// the renames of its own step and of later ones, builds, and then puts the later ones back.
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

// Step is one step of a pipeline.
type Step struct {
	Name     string
	Pipeline Pipeline
	// Input has the spec and its folder, but no items.
	Input   engine.Input
	Options engine.Options
	// Fields says which fields are references, under the spec's own configurations.
	Fields *schema.Fields
	// SelectedNamespaces are those by which this step or an earlier one finds an item.
	SelectedNamespaces map[string]bool
}

// Item is a resource of the package.
type Item struct {
	Doc *node.Node
	// Package is the folder of the item's package, from the step's. It is "" for the step's own.
	Package string
}

// depth counts the folders from the step's package down to the item's.
func (item Item) depth() int { return strings.Count(path.Join("top", item.Package), "/") }

// Outcome is what a run does. It has only results if one of them is an error.
type Outcome struct {
	// Items are in the order of the input. One that is deleted, or that the step had generated, has no Doc.
	Items     []Edited
	Generated []Generated
	Results   report.Results
	// Records reports whether the step needs a record on any item, and Overrules whether it has
	// replaced one of its own by one with another name.
	Records, Overrules bool
}

// Edited is an item after the step.
type Edited struct {
	Doc *node.Node
	// Resource is the item in the build.
	Resource *resource.Resource
}

// Generated is a resource that the step makes.
type Generated struct {
	Edited
	// Previous is the index of the item that the step made for it last time, or -1.
	Previous int
	// Unchanged is set if that item can stay as it is, with what later steps have added to it.
	Unchanged bool
}

// Apply runs the step.
func (s *Step) Apply(items []Item) *Outcome {
	r := run{Step: s, items: items, histories: make([]history, len(items)), previous: map[resource.ID]int{}}
	for i, item := range items {
		var problem *report.Result
		if r.histories[i], problem = s.historyOf(item); problem != nil {
			r.Results = append(r.Results, *problem)
		}
	}
	if !r.Results.Failed() {
		r.build(r.undoRenames())
	}
	if !r.Results.Failed() {
		r.redoLaterRenames()
	}
	return &r.Outcome
}

// run is one call of Apply.
type run struct {
	*Step
	Outcome
	items     []Item
	histories []history
	// previous has the index of each item that the step generated, by the id that it was made with.
	previous map[resource.ID]int
}

// undoRenames returns the items as this step saw them the first time, as far as names go.
func (r *run) undoRenames() []*node.Node {
	var known []affixes
	for _, h := range r.histories {
		if h.own != nil && !h.isGenerated() && !slices.Contains(known, h.own.affixes()) {
			known = append(known, h.own.affixes())
		}
	}
	renamings := make([]renaming, len(r.items))
	for i, item := range r.items {
		h := &r.histories[i]
		renamings[i] = renaming{
			doc: resource.Unannotate(item.Doc, Annotation), to: h.base, aliases: h.aliases(known),
			// A subpackage's step may have just moved the item back, away from those that refer to it.
			anyNamespace: item.Package != "" && r.Input.Spec.Get("namespace") != nil,
		}
	}
	return r.rename(renamings)
}

func (r *run) build(docs []*node.Node) {
	input, options, unique := r.Input, r.Options, r.uniqueNames()
	input.Items, input.MovedTo, options.InPlace = nil, map[resource.ID]string{}, true
	indexOf := map[*report.File]int{}
	for i, doc := range docs {
		h, id := &r.histories[i], resource.IDOf(doc)
		key := resource.KeyOf(id, schema.Builtin())
		if h.isGenerated() {
			key = resource.KeyOf(resource.ID{GVK: id.GVK, Namespace: h.own.Namespace, Name: h.own.From}, schema.Builtin())
			r.previous[key], input.MovedTo[key] = i, id.Namespace
			continue
		}
		indexOf[doc.Origin().File] = i
		input.Items = append(input.Items, resource.WithFormerIDs(doc, h.formerIDs(key, unique)))
	}

	output := engine.Build(input, options)
	r.Results, r.Items = output.Results, make([]Edited, len(r.items))
	for _, res := range slices.Concat(output.Resources, output.LocalConfig) {
		if i, isItem := indexOf[res.Entry.File]; isItem && r.Items[i].Resource == nil {
			r.Items[i] = Edited{res.Root(), res}
		} else if !res.LocalConfig() {
			previous, found := r.previous[res.Original()]
			if !found {
				previous = -1
			}
			r.Generated = append(r.Generated, Generated{Edited: Edited{res.Root(), res}, Previous: previous})
		}
	}
}

// uniqueNames returns a test for the names that only one item has or had before this step.
func (r *run) uniqueNames() func(kind, name string) bool {
	holders := map[kindAndName]int{}
	for i, h := range r.histories {
		names := []string{h.base}
		for _, earlier := range h.earlier {
			names = append(names, earlier.From)
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			holders[kindAndName{resource.IDOf(r.items[i].Doc).Kind, name}]++
		}
	}
	return func(kind, name string) bool { return holders[kindAndName{kind, name}] == 1 }
}
