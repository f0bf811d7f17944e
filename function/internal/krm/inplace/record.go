package inplace

import (
	"encoding/json"
	"slices"
	"strings"
)

// A cluster takes 256 KiB of annotations, and `kubectl apply` stores a second copy of them.
const (
	// roomForValues is what earlier values may take of a record.
	roomForValues = 48 << 10
	largestRecord = 96 << 10
)

// record is all that steps have done to an item.
type record struct {
	// Name is the item's name as the last step left it.
	Name  string  `json:"name"`
	Steps []entry `json:"steps,omitempty"`
	// Final has the changes that a build makes once every layer has run, such as those to references.
	// The next step undoes them and makes them anew. They belong to the last entry of a render.
	Final *change `json:"final,omitempty"`
	// Hashed is set if the name has a hash, which is no part of any entry's names.
	Hashed bool   `json:"hashed,omitempty"`
	Links  []link `json:"links,omitempty"`
	// Content is the digest of a generated item, without its metadata, as the last step left it.
	Content string `json:"content,omitempty"`
	Lost    []loss `json:"lost,omitempty"`
	// Kept are the entries of lists that were not undone, until the step that added each has run.
	Kept []keptEntry `json:"kept,omitempty"`
	// Aliases are names that a parent's items may still use, until the parent's step has mended them.
	Aliases []alias  `json:"aliases,omitempty"`
	Fetched *fetched `json:"fetched,omitempty"`

	// updates are the entries of the records that an update has brought.
	updates []entry
	// isOld is set for a record in the first format, which has no Final.
	isOld bool
}

// entry is what one step did to an item.
type entry struct {
	// Step is the step's id, after a "../" for each folder from the item's package up to the step's.
	Step string `json:"step"`
	// Eval is set for a step outside a render. Its changes count as source, so only names are recorded.
	Eval bool `json:"eval,omitempty"`
	// From and To are the name before and after the step. To is stored only if the affixes do not give it.
	From   string `json:"from,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
	To     string `json:"to,omitempty"`
	// IDs are the ids that the item had during the step, unless that is only From. See spellIDs.
	IDs []string `json:"ids,omitempty"`
	// Generated is the folder that the step made the item in, and Namespace the one that its generator gives.
	Generated string   `json:"generated,omitempty"`
	Namespace string   `json:"namespace,omitempty"`
	Edits     *change  `json:"edits,omitempty"`
	Deleted   *removal `json:"deleted,omitempty"`
}

type alias struct {
	Step string `json:"step"`
	Name string `json:"name"`
}

const up = "../"

// splitStep counts the folders from the item's package up to a step's, and returns the step's own id.
func splitStep(step string) (levels int, id string) {
	for id = step; strings.HasPrefix(id, up); id = id[len(up):] {
		levels++
	}
	return levels, id
}

func (e entry) affixes() affixes { return affixes{e.Prefix, e.Suffix} }

// generator returns the entry of the step that made the item, or nil.
func (rec *record) generator() *entry {
	if len(rec.Steps) == 0 || rec.Steps[0].Generated == "" {
		return nil
	}
	return &rec.Steps[0]
}

func readRecord(text string) (rec record, ok bool) {
	if strings.HasPrefix(text, "[") {
		return readOldRecord(text)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&rec) != nil {
		return record{}, false
	}
	for i, e := range rec.Steps {
		if e.To == "" && e.From != "" {
			rec.Steps[i].To = e.affixes().around(e.From)
		}
	}
	return rec, !slices.ContainsFunc(rec.Steps, func(e entry) bool { return e.Step == "" })
}

func (rec record) text() string {
	if len(rec.Steps)+len(rec.Lost)+len(rec.Kept)+len(rec.Aliases) == 0 && rec.Fetched == nil {
		return ""
	}
	rec.Steps = slices.Clone(rec.Steps)
	for i, e := range rec.Steps {
		if e.To == e.affixes().around(e.From) {
			rec.Steps[i].To = ""
		}
	}
	return string(encodeJSON(rec))
}
