// Package inplace applies a spec to items that may already be its own output, as mode edit does.
//
// Each item has a record of what steps did to it. A step first rewinds the item: it undoes its own
// edits, and those of the steps that come after it or are gone. It then runs the engine once, as one
// more layer on top of the earlier steps, and records what that changed.
package inplace

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Step is the step that runs.
type Step struct {
	Stage
	Options   engine.Options
	Pipelines Pipelines
	// Eval is set outside a render. The step's edits then count as source.
	Eval bool
	// IsPartial is set if the step may lack items or files that an earlier step had.
	IsPartial bool
	// HasSelectors is set if this or any other edit step is sent only some items.
	HasSelectors bool
	// Folder is where generated items go, and RecordKey is theirs.
	Folder, RecordKey string
}

// Item is a document of the package.
type Item struct {
	Doc *node.Node
	// Package is the folder of the item's package, from the step's. It is "" for the step's own.
	Package string
	// RecordKey is the annotation for the item's record. If it is "", the record stays where it is.
	RecordKey string
	Location
	Role Role
	// IsUnsent is set for an item that selectors hide. It takes part in the build, but stays as it is.
	IsUnsent bool
	// Header returns the comment lines above the item that the host has not sent. It may be nil.
	Header func() string
}

// Role says what a step may do to an item.
type Role int

// The roles. Earlier edits are undone in all of them.
const (
	// Other is an item that the spec leaves alone.
	Other Role = iota
	// Resource is what the spec applies to. A tombstone is one too.
	Resource
	// Config is another step's, which a replacement can write to.
	Config
)

// Outcome is what a step does. It has only results if one of them is an error.
type Outcome struct {
	// Items are in the order of the input.
	Items     []Edited
	Generated []Generated
	Results   report.Results
	// Secrets are the values that results must not show.
	Secrets *report.Secrets
	// Overrules reports whether the step has undone a rename with other affixes than it has now.
	Overrules bool
}

// run is one call of a step.
type run struct {
	*Step
	items []*item
	// recorded are the affixes in the items' records, and known also those in the steps' specs.
	recorded, known []affixes
	// seenAfter has the steps that follow this one in any record.
	seenAfter map[string]bool
	// previous has the generated items that are dropped, by the key that they were made with.
	previous map[resource.ID]*item
	past     *engine.Past
	// sources are those of the links in past.
	sources   []source
	output    *engine.Output
	secrets   func() []string
	namesakes func() map[kindAndName]int
}

// Apply runs the step. rewound is told what each item that had a record is before the build, so that
// results can name it as they did on the first render.
func (s *Step) Apply(items []Item, rewound func(index int, doc *node.Node, at Location)) *Outcome {
	r := &run{Step: s, items: make([]*item, len(items)), seenAfter: map[string]bool{},
		previous: map[resource.ID]*item{}}
	r.secrets, r.namesakes = sync.OnceValue(r.secretValues), sync.OnceValue(r.countNamesakes)
	r.each(func(i int) { r.items[i] = r.read(items[i], i) })
	r.survey()
	r.each(func(i int) {
		if it := r.items[i]; it.problem == nil {
			if r.rewind(it); it.texts.damaged {
				it.problem = it.damaged(RecordKeys(it.Doc)[0])
			}
		}
	})
	if problems := r.problems(); problems.Failed() {
		return &Outcome{Results: problems}
	}
	r.dropReplacedTombstones()
	r.makeRoom()
	r.undoUnrecordedReferences()
	input := r.input()
	for i, it := range r.items {
		if it.state == built || it.state == passed {
			rewound(i, it.doc, it.Location)
		}
	}
	options := r.Options
	options.InPlace = true
	r.output = engine.Build(input, options)
	if r.output.Add(validate.Rejections(r.output.Resources, &options.Options, nil)); r.output.Results.Failed() {
		return &Outcome{Results: r.output.Results, Secrets: r.output.Secrets}
	}
	return r.outcome()
}

func (r *run) each(work func(i int)) {
	parallel.Each(len(r.items), resource.Batch, func(i int) bool {
		work(i)
		return true
	})
}

func (r *run) read(sent Item, index int) *item {
	it := &item{Item: sent, index: index}
	if it.texts.file = it.file(); sent.Role != Resource {
		it.state = passed
	}
	it.readRecords()
	return it
}

// survey gathers what rewinding one item needs to know of all the others.
func (r *run) survey() {
	add := func(to []affixes, a affixes) []affixes {
		if a == (affixes{}) || slices.Contains(to, a) {
			return to
		}
		return append(to, a)
	}
	for _, it := range r.items {
		if it.record.isOld {
			r.markOldEvals(it)
		}
		if r.Blind {
			r.noteLaterSteps(it)
		}
		for _, e := range slices.Concat(it.record.Steps, it.record.updates) {
			r.known = add(r.known, e.affixes())
			if r.orderOf(e, it) == own {
				r.recorded = add(r.recorded, e.affixes())
			}
		}
	}
	r.known = add(r.known, r.affixes())
	for _, stages := range r.Pipelines {
		for _, stage := range stages {
			r.known = add(r.known, stage.affixes())
		}
	}
}

func (r *run) problems() report.Results {
	var log report.Log
	for _, it := range r.items {
		if it.problem != nil {
			log.Add(it.problem)
		}
	}
	return log.Results()
}

// input returns the rewound items, with what the engine would know of them from the earlier layers.
func (r *run) input() engine.Input {
	r.past = &engine.Past{
		Items: map[*report.File]engine.History{}, Writable: map[*report.File]bool{}, MovedTo: map[resource.ID]string{},
		Rewound: map[*report.File]*node.Node{}, Copied: r.relink(),
	}
	if !r.Eval && !r.IsPartial {
		r.past.Specs = r.Pipelines.inputs(func(folder string, i int) bool { return folder != "" || i < r.position() })
	}
	input, rewound := r.Input, map[*report.File]*node.Node{}
	// The host's order differs once an item has been generated or deleted, and results must not.
	for _, it := range slices.SortedStableFunc(slices.Values(r.items), func(a, b *item) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Index, b.Index))
	}) {
		if it.doc != it.Doc && it.removal == nil && (it.state == built || it.state == passed) {
			r.past.Rewound[it.file()] = it.doc
		}
		switch {
		case it.state == built:
			input.Items, r.past.Items[it.file()] = append(input.Items, it.doc), it.history()
		case it.state == passed:
			rewound[it.file()], r.past.Writable[it.file()] = it.doc, it.Role == Config
			if it.Role != Resource && !it.IsUnsent {
				r.past.Others = append(r.past.Others, it.doc)
			}
		case it.state == dropped && it.key.Name != "":
			r.previous[it.key], r.past.MovedTo[it.key] = it, resource.IDOf(it.doc).Namespace
		}
	}
	input.Past, input.PackageContext = r.past, func() [][]*node.Node {
		groups := r.Input.PackageContext()
		for _, docs := range groups {
			for i, doc := range docs {
				if rewound[doc.Origin().File] != nil {
					docs[i] = rewound[doc.Origin().File]
				}
			}
		}
		return groups
	}
	return input
}

func (r *run) outcome() *Outcome {
	o, built := &Outcome{Items: make([]Edited, len(r.items))}, map[*report.File]*resource.Resource{}
	for _, res := range slices.Concat(r.output.Resources, r.output.LocalConfig) {
		file := res.Entry.File
		if _, isItem := r.past.Items[file]; isItem && built[file] == nil {
			built[file] = res
		} else if !res.LocalConfig() {
			o.Generated = append(o.Generated, r.generated(res))
		}
	}
	for _, res := range r.output.Edited.Others {
		built[res.Entry.File] = res
	}
	r.each(func(i int) {
		it := r.items[i]
		o.Items[i] = r.edited(it, built[it.file()])
		if o.Items[i].Location = it.Location; it.state == dropped && it.isEdited {
			it.problem = it.editedByHand()
		}
		if it.IsUnsent {
			r.checkUnsent(it, o.Items[i].Doc)
		}
	})
	r.checkCopiesOfLosses(built)
	o.Results, o.Secrets = slices.Concat(r.problems(), r.output.Results), r.output.Secrets
	o.Overrules = slices.ContainsFunc(r.recorded, func(a affixes) bool { return a != r.affixes() })
	return o
}
