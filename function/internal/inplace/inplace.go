// Package inplace applies a spec to items that may already be its own output, as mode edit does.
//
// Most steps can simply run twice. Renames cannot, so each is recorded on the item. A run undoes
// the renames of its own step and of later ones, builds, and then puts the later ones back.
package inplace

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/overlay"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// Step is one step of a pipeline.
type Step struct {
	Name     string
	Pipeline Pipeline
	// Input has the spec and its folder, but no items.
	Input   overlay.Input
	Options overlay.Options
	// Fields says which fields are references, under the spec's own configurations.
	Fields *schema.Fields
	// SelectedNamespaces are those by which this step or an earlier one finds an item.
	SelectedNamespaces map[string]bool
}

// Item is a resource of the package.
type Item struct {
	Doc *node.Node
	// Depth counts the folders from the step's package down to the item's.
	Depth int
}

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

// Owns reports whether a record, given by its step and its two names, is this step's.
func (s *Step) Owns(step, from, to string) bool {
	if s.Name == UnknownInline && strings.HasPrefix(step, inlinePrefix) {
		// The step may have had a number until it got its selectors.
		return step == s.Name || to == s.Input.Spec.Get("namePrefix").Text()+from+s.Input.Spec.Get("nameSuffix").Text()
	}
	return step == s.Name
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
	renamings := make([]renaming, len(r.items))
	for i, item := range r.items {
		renamings[i] = renaming{doc: resource.Unannotate(item.Doc, Annotation), to: r.histories[i].base, aliases: r.histories[i].aliases()}
	}
	return rename(renamings, r.Fields)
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

	output := overlay.Build(input, options)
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

// redoLaterRenames gives each item its final name and its records.
func (r *run) redoLaterRenames() {
	var (
		edited    []*Edited
		records   [][]record
		renamings []renaming
	)
	add := func(e *Edited, h *history, own *record) {
		r.Records = r.Records || own != nil
		r.Overrules = r.Overrules || h.own != nil && h.own.From == h.base && h.own.To != e.Resource.ID().Name
		edited, records = append(edited, e), append(records, h.with(own))
		renamings = append(renamings, renaming{doc: e.Doc, to: h.finalName(e.Resource.ID().Name)})
	}
	for i := range r.Items {
		if e := &r.Items[i]; e.Doc != nil {
			add(e, &r.histories[i], r.recordOfEdit(i))
		}
	}
	for i := range r.Generated {
		g, h, own := &r.Generated[i], &history{}, r.recordOfGeneration(r.Generated[i].Resource)
		if g.Previous >= 0 {
			h = &r.histories[g.Previous]
			g.Unchanged = *own == *h.own && hasSameContent(r.items[g.Previous].Doc, g.Doc) &&
				resource.IDOf(r.items[g.Previous].Doc).Name == h.finalName(own.To)
		}
		add(&g.Edited, h, own)
	}
	for i, doc := range rename(renamings, r.Fields) {
		edited[i].Doc = withRecords(doc, records[i])
	}
}

// recordOfEdit returns the step's record for an item, or nil if it needs none.
func (r *run) recordOfEdit(i int) *record {
	h, res := &r.histories[i], r.Items[i].Resource
	own := record{Step: h.step, From: h.base, To: res.ID().Name}
	if h.own != nil {
		own.Namespace = h.own.Namespace
	}
	if before := resource.KeyOf(resource.IDOf(r.items[i].Doc), schema.Builtin()).Namespace; before != res.Key().Namespace && r.SelectedNamespaces[before] {
		own.Namespace = cmp.Or(own.Namespace, before)
	}
	if own.From == own.To && own.Namespace == "" {
		return nil
	}
	return &own
}

func (r *run) recordOfGeneration(res *resource.Resource) *record {
	made, root := res.Original(), res.Root()
	own := record{Step: r.Name, From: made.Name, To: res.ID().Name}
	if made.Namespace != resource.DefaultNamespace && made.Namespace != resource.NoNamespace {
		own.Namespace = made.Namespace
	}
	// The namespace may be a later step's, so only the spec's own counts.
	content := root.With("metadata", root.Get("metadata").Without("namespace"))
	sum := sha256.Sum256(node.AppendJSON([]byte(r.Input.Spec.Get("namespace").Text()), content))
	own.Generated = hex.EncodeToString(sum[:4])
	return &own
}

func hasSameContent(a, b *node.Node) bool {
	return node.Equal(a.Without("metadata"), b.Without("metadata"))
}
