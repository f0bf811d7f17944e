package inplace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// history is an item's records, as one step sees them.
type history struct {
	// step is the step's name as the item's records spell it.
	step           string
	earlier, later []record
	// own is nil if the step has left no record.
	own *record
	// undone are the records of this step and later ones, and of steps that no longer exist.
	undone []record
	// current is the item's name now, and base its name as the earlier steps left it.
	current, base string
}

func (s *Step) historyOf(item Item) (history, *report.Result) {
	records, problem := readRecords(item.Doc)
	h := history{step: strings.Repeat(up, item.depth()) + s.Name, current: resource.IDOf(item.Doc).Name}
	own := s.indexOfOwn(records, item.depth())
	for i, r := range records {
		levels, name := r.levelsUp()
		switch inPackage := levels == item.depth(); {
		case i == own:
			h.own = &r
		case inPackage && s.Pipeline.IsRemoved(name):
		case len(h.undone) > 0 || levels > item.depth() || inPackage && s.Pipeline.RunsAfter(name, s.Name):
			h.later = append(h.later, r)
		default:
			h.earlier = append(h.earlier, r)
			continue
		}
		h.undone = append(h.undone, r)
	}

	h.base = h.current
	for _, r := range slices.Backward(h.undone[:max(0, lastApplied(records, h.current)+1-len(h.earlier))]) {
		h.base = r.undo(h.base)
	}
	return h, problem
}

// indexOfOwn finds the step's record, or returns -1. A step that has none takes over one that it
// would have written itself from a step that is not in the Kptfile, which is how it finds its work
// after its config was renamed or saved by `kpt fn eval`.
func (s *Step) indexOfOwn(records []record, depth int) int {
	index := -1
	for i, r := range records {
		switch levels, name := r.levelsUp(); {
		case levels != depth:
		case name == s.Name:
			return i
		case index < 0 && s.mayHaveBeen(name) && s.wouldWrite(r):
			index = i
		}
	}
	return index
}

// mayHaveBeen reports whether this step may have had another name.
func (s *Step) mayHaveBeen(name string) bool {
	if s.Name == UnknownInline { // it had a number until it got its selectors
		return strings.HasPrefix(name, inlinePrefix)
	}
	return s.Pipeline != nil && !slices.Contains(s.Pipeline, name)
}

// wouldWrite reports whether the spec renames or generates an item as a record says.
func (s *Step) wouldWrite(r record) bool {
	spec := s.Input.Spec
	if r.Generated == "" {
		return r.To == spec.Get("namePrefix").Text()+r.From+spec.Get("nameSuffix").Text()
	}
	generators := slices.Concat(spec.Get("configMapGenerator").Items(), spec.Get("secretGenerator").Items())
	return slices.ContainsFunc(generators, func(generator *node.Node) bool {
		behavior := generator.Get("behavior").Text()
		return generator.Get("name").Text() == r.From && behavior != "merge" && behavior != "replace"
	})
}

// lastApplied returns the index of the last record whose rename the item's name still shows. A step
// that changes its rename leaves the name for the later steps to rename again, and their records
// then no longer follow on from its own.
func lastApplied(records []record, name string) int {
	for i, r := range records {
		if r.To == name && (i+1 == len(records) || records[i+1].From != name) {
			return i
		}
	}
	last := len(records) - 1
	for i, r := range records {
		if r.To == name {
			last = i
		}
	}
	return last
}

func (h *history) isGenerated() bool { return h.own != nil && h.own.Generated != "" }

// aliases returns the other names that references to the item may still hold. known are the
// affixes that the step has given any item.
func (h *history) aliases(known []affixes) (names []string) {
	for _, r := range h.undone {
		names = append(names, r.To)
	}
	// After `kpt pkg update`, a new item refers to the old ones by the names that they have upstream.
	if h.own != nil && !h.isGenerated() && len(known) > 1 {
		for _, a := range known {
			names = append(names, a.around(h.base))
		}
	}
	return names
}

// finalName returns the name for an item that the step has named. If that is what the later steps
// started from last time, their renames still hold. Otherwise it is left for them to rename.
func (h *history) finalName(name string) string {
	if len(h.later) == 0 || h.later[0].From != name || h.later[len(h.later)-1].To != h.current {
		return name
	}
	return h.current
}

// with returns the item's records with the step's own, which may be nil, in its place.
func (h *history) with(own *record) []record {
	if own == nil {
		return slices.Concat(h.earlier, h.later)
	}
	return slices.Concat(h.earlier, []record{*own}, h.later)
}

// formerIDs returns the ids by which a patch or a reference may know the item, oldest first. A name
// that is not in unique is left out, since references would then fit two items.
func (h *history) formerIDs(key resource.ID, unique func(kind, name string) bool) []resource.Former {
	records := slices.Clip(h.earlier)
	for _, r := range h.undone {
		if r.Namespace != "" {
			records = append(records, record{From: h.base, Namespace: r.Namespace})
		}
	}
	var formers []resource.Former
	namespace := key.Namespace
	for _, r := range slices.Backward(records) {
		if r.Generated == "" {
			namespace = cmp.Or(r.Namespace, namespace)
		}
		if r.From == h.base || unique(key.Kind, r.From) {
			formers = append(formers, resource.Former{Kind: key.Kind, Namespace: namespace, Name: r.From})
		}
	}
	slices.Reverse(formers)
	return formers
}
