package inplace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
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
	h := history{step: strings.Repeat(up, item.Depth) + s.Name, current: resource.IDOf(item.Doc).Name}
	for _, r := range records {
		levels, name := r.levelsUp()
		switch inPackage := levels == item.Depth; {
		case inPackage && h.own == nil && s.Owns(name, r.From, r.To):
			h.own = &r
		case inPackage && s.Pipeline.IsRemoved(name):
		case len(h.undone) > 0 || levels > item.Depth || inPackage && s.Pipeline.RunsAfter(name, s.Name):
			h.later = append(h.later, r)
		default:
			h.earlier = append(h.earlier, r)
			continue
		}
		h.undone = append(h.undone, r)
	}

	// A step that has just changed its prefix leaves the name for the later steps to rename again,
	// so the last record that gives the current name is where undoing starts.
	start := len(records) - 1
	for i, r := range records {
		if r.To == h.current {
			start = i
		}
	}
	h.base = h.current
	for _, r := range slices.Backward(h.undone[:max(0, start+1-len(h.earlier))]) {
		h.base = r.undo(h.base)
	}
	return h, problem
}

func (h *history) isGenerated() bool { return h.own != nil && h.own.Generated != "" }

// aliases returns the other names that references to the item may still hold.
func (h *history) aliases() (names []string) {
	for _, r := range h.undone {
		names = append(names, r.To)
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
	records := h.earlier
	if h.own != nil && h.own.Namespace != "" {
		records = append(slices.Clip(records), record{From: h.base, Namespace: h.own.Namespace})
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
