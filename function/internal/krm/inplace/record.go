package inplace

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Annotation holds an item's records, as a JSON list in the order of their steps. Users commit it,
// so every release must keep reading it. docs/kpt.md describes the format.
const Annotation = "laminate.dev/edits"

// record is what one step did to an item's identity, which the step must undo before it runs again.
type record struct {
	// Step is the step's name, after a "../" for each folder from the item's package up to the step's.
	Step string `json:"step"`
	// From and To are the item's name before and after the step.
	From string `json:"from"`
	To   string `json:"to"`
	// Namespace is the namespace before the step. It is kept only if a spec selects by it.
	Namespace string `json:"namespace,omitempty"`
	// Generated is set on an item that the step made. It is a digest of the item as it was made.
	Generated string `json:"generated,omitempty"`
}

const up = "../"

// levelsUp counts the folders from the item's package up to the step's, and returns the step's own name.
func (r record) levelsUp() (levels int, name string) {
	for name = r.Step; strings.HasPrefix(name, up); name = name[len(up):] {
		levels++
	}
	return levels, name
}

// undo returns the name that an item had before the step. If the user has renamed the item since,
// it removes the step's prefix and suffix where the new name still has them.
func (r record) undo(name string) string {
	if name == r.To {
		return r.From
	}
	if a := r.affixes(); len(name) > len(a.prefix)+len(a.suffix) {
		return strings.TrimSuffix(strings.TrimPrefix(name, a.prefix), a.suffix)
	}
	return name
}

type affixes struct{ prefix, suffix string }

func (a affixes) around(name string) string { return a.prefix + name + a.suffix }

// affixes returns what the step put around the name, which is nothing if it gave another name.
func (r record) affixes() affixes {
	if prefix, suffix, found := strings.Cut(r.To, r.From); found {
		return affixes{prefix, suffix}
	}
	return affixes{}
}

// hash returns the hash that the step gave an item that it generated, or "".
func (r record) hash() string {
	suffix := r.affixes().suffix
	if last := suffix[strings.LastIndex(suffix, "-")+1:]; r.Generated != "" && engine.IsHash(last) {
		return last
	}
	return ""
}

func readRecords(doc *node.Node) ([]record, *report.Result) {
	text := resource.Annotation(doc, Annotation)
	if text == nil {
		return nil, nil
	}
	var records []record
	err := json.Unmarshal([]byte(text.Text()), &records)
	if err != nil || slices.ContainsFunc(records, func(r record) bool { return r.Step == "" || r.From == "" || r.To == "" }) {
		id := resource.IDOf(doc)
		return nil, report.Errorf(report.ResourceInvalid, text.Origin(), "the annotation %s of %s is damaged", Annotation, id).About(id.Ref(), "").
			Suggestf("restore it from version control, or remove it and give the item the name that it had before any step renamed it")
	}
	return records, nil
}

func withRecords(doc *node.Node, records []record) *node.Node {
	if len(records) == 0 {
		return resource.Unannotate(doc, Annotation)
	}
	text, _ := json.Marshal(records) // strings always encode
	return doc.Put(node.NewString(string(text), report.Place{}), "metadata", "annotations", Annotation)
}
