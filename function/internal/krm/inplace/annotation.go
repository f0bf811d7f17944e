package inplace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Annotation holds an item's record, as JSON. Users commit it, so every release must keep reading
// it. docs/reference/edit-record.md describes the format.
const Annotation = "laminate.dev/edits"

// `kpt pkg update` replaces an annotation that has changed upstream, and that would lose what the steps
// have done here. So a fetched package keeps its records under a key of its own. An update then adds
// the upstream's record beside it, and the next step joins the two.

// AnnotationFor returns the key of the records in a package that was fetched from a folder of a repository.
func AnnotationFor(repository, folder string) string {
	return Annotation + "-" + textDigest(repository+"\n"+folder)
}

// IsAnnotation reports whether an annotation's key is that of a record.
func IsAnnotation(key string) bool {
	return key == Annotation || strings.HasPrefix(key, Annotation+"-")
}

// RecordKeys returns the keys of a document's records.
func RecordKeys(doc *node.Node) (keys []string) {
	for key := range doc.Get("metadata", "annotations").Fields() {
		if IsAnnotation(key.Text()) {
			keys = append(keys, key.Text())
		}
	}
	return keys
}

// fetched identifies the upstream's record. An item that the steps leave as it came keeps that key.
type fetched struct {
	Key    string `json:"key"`
	Digest string `json:"digest"`
}

func textDigest(text string) string { return digest(node.NewString(text, report.Place{})) }

// readRecords gives the item its record, joined with any that an update has brought.
func (it *item) readRecords() {
	keys := RecordKeys(it.Doc)
	it.doc = resource.Unannotate(it.Doc, keys...)
	if at := slices.Index(keys, it.RecordKey); at > 0 {
		keys[0], keys[at] = keys[at], keys[0]
	}
	for i, key := range keys {
		text := resource.Annotation(it.Doc, key).Text()
		rec, ok := readRecord(text)
		switch {
		case !ok:
			it.problem = it.damaged(key)
		case i == 0:
			it.record, it.RecordKey = rec, cmp.Or(it.RecordKey, key)
		default:
			it.record = it.record.joinedWith(rec)
		}
		if key != it.RecordKey && !rec.isOld {
			it.record.Fetched = &fetched{key, textDigest(text)}
		}
	}
}

// joinedWith returns a record that also undoes the values that an update has brought with its record.
func (rec record) joinedWith(update record) record {
	if slices.ContainsFunc(update.Steps, func(e entry) bool { return e.Deleted != nil }) {
		return update
	}
	at := 0
	if rec.generator() != nil {
		at = 1
	}
	rec.Steps = slices.Clone(rec.Steps)
	for i, e := range update.Steps {
		isSameStep := func(own entry) bool { return own.Step == e.Step }
		at = max(at, 1+slices.IndexFunc(rec.Steps, isSameStep))
		changes := []*change{e.Edits}
		if i == len(update.Steps)-1 {
			changes = append(changes, update.Final)
		}
		for _, c := range changes {
			if c != nil {
				rec.Steps = slices.Insert(rec.Steps, at, entry{Step: e.Step, Edits: c})
				at++
			}
		}
	}
	rec.Lost, rec.updates = slices.Concat(rec.Lost, update.Lost), slices.Concat(rec.updates, update.Steps)
	rec.Content = "" // the update has merged the data, which neither digest fits
	return rec
}

// withRecord returns a document with a record, and the size of that.
func (r *run) withRecord(it *item, doc *node.Node, rec record) (_ *node.Node, size int) {
	key, from := cmp.Or(it.RecordKey, Annotation), rec.Fetched
	rec.Fetched = nil
	text := rec.text()
	switch {
	case from != nil && from.Digest == textDigest(text) && IsAnnotation(from.Key):
		key = from.Key
	case from != nil && (text != "" || r.hasSuccessor()):
		rec.Fetched = from
		text = rec.text()
	case text == "":
		return doc, 0
	}
	return doc.Put(node.NewString(text, report.Place{}), "metadata", "annotations", key), len(text)
}

func (it *item) damaged(key string) *report.Result {
	id, at := resource.IDOf(it.Doc), resource.Annotation(it.Doc, key).Origin()
	return report.Errorf(report.ResourceInvalid, at, "the annotation %s of %s is damaged", key, id).About(id.Ref(), "").
		Suggestf("restore it from version control, or remove it " +
			"and put the item back as it was before any step changed it")
}
