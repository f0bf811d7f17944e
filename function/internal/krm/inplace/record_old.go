package inplace

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// oldEntry is an entry of the first format, a JSON list that recorded only names.
type oldEntry struct {
	// Step has the name of the step's config in place of its file.
	Step string `json:"step"`
	// From and To include any hash.
	From string `json:"from"`
	To   string `json:"to"`
	// Namespace is the one before the step, if a spec selected by it.
	Namespace string `json:"namespace"`
	Generated string `json:"generated"`
}

// anyFolder stands for the folder of a generated item, which the first format does not give.
const anyFolder = "*"

func readOldRecord(text string) (record, bool) {
	var olds []oldEntry
	err := json.Unmarshal([]byte(text), &olds)
	isIncomplete := func(e oldEntry) bool { return e.Step == "" || e.From == "" || e.To == "" }
	if err != nil || slices.ContainsFunc(olds, isIncomplete) {
		return record{}, false
	}
	rec := record{isOld: true}
	for _, old := range olds {
		rec.Hashed = rec.Hashed ||
			old.Generated != "" && withoutHash(old.To) != old.To && withoutHash(old.From) == old.From
		e := entry{Step: old.Step, From: old.From, To: old.To}
		if rec.Name = old.To; rec.Hashed {
			e.From, e.To = withoutHash(e.From), withoutHash(e.To)
		}
		if prefix, suffix, found := strings.Cut(e.To, e.From); found {
			e.Prefix, e.Suffix = prefix, suffix
		}
		switch {
		case old.Generated != "":
			e.Generated, e.Namespace = anyFolder, old.Namespace
		case old.Namespace != "":
			namespace := &change{was: spell(node.NewString(old.Namespace, report.Place{}), nil), now: anyValue}
			e.Edits = &change{in: map[string]*change{"metadata": {in: map[string]*change{"namespace": namespace}}}}
			e.IDs = []string{old.Namespace + "/" + e.From}
		}
		rec.Steps = append(rec.Steps, e)
	}
	return rec, true
}

// markOldEvals tells the evals in a record of the first format. That kept the renames of a step that
// was removed, too, so every step that no Kptfile has counts as one.
func (r *run) markOldEvals(it *item) {
	isHidden := func(s Stage) bool { return s.Input.Spec == nil }
	for i, e := range it.record.Steps {
		levels, id := splitStep(e.Step)
		isUnknown := r.orderOf(e, it) == gone && !strings.HasPrefix(id, inlinePrefix) &&
			!slices.ContainsFunc(r.Pipelines[it.folderAbove(levels)], isHidden)
		if id == Arguments || isUnknown || r.Eval && id == r.ID {
			it.record.Steps[i].Eval, it.record.Steps[i].Edits = true, nil
		}
	}
}
