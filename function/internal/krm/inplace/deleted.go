package inplace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// DeletedFrom marks a tombstone, the local-config item that holds the record of a deleted one. Its
// value is the file that the item was in.
const DeletedFrom = "laminate.dev/deleted-from"

// Location is where an item is in its own package.
type Location struct {
	File  string `json:"file"`
	Index int    `json:"index,omitempty"`
	// Indent is the host's word for how the file indents its lists.
	Indent string `json:"indent,omitempty"`
}

// Returned returns the text of an item that comes back from its tombstone. mark adds the host's annotations.
func (e Edited) Returned(mark func(*node.Node) *node.Node) *yaml.Node {
	e.rewound, e.Doc = mark(e.rewound), mark(e.Doc)
	return e.Onto(graft.Written(e.asDeleted, isRestored), e.asDeleted)
}

// Returns reports whether the item was a tombstone, and Doc is made from what it held.
func (e Edited) Returns() bool { return e.asDeleted != nil }

// removal is a deleted item as the step found it.
type removal struct {
	Location
	Item string `json:"item"`
	// Partial is set if Item lacks values, so that it can be deleted again but not brought back.
	Partial bool `json:"partial,omitempty"`
}

// openTombstone takes the deleted item out of a tombstone. It reports false if an earlier step has
// deleted the item, which then is none of this step's business.
func (r *run) openTombstone(it *item) bool {
	last := len(it.record.Steps) - 1
	if last < 0 || it.record.Steps[last].Deleted == nil {
		return true
	}
	e := &it.record.Steps[last]
	if it.deletedBy = r.orderOf(*e, it); it.deletedBy == earlier {
		return false
	}
	it.removal, it.sentIn, e.Deleted = e.Deleted, it.File, nil
	it.doc, it.Location = it.texts.parse(it.removal.Item), it.removal.Location
	it.asDeleted = it.doc
	it.texts.damaged = it.texts.damaged || it.name() == ""
	return true
}

// tombstone returns the item that takes the place of one that the step has deleted.
func (r *run) tombstone(it *item) *node.Node {
	doc, partial := it.doc, it.removal != nil && it.removal.Partial
	if isSecret(doc) {
		doc = editSecretFields(doc, func(f secretField) *node.Node {
			partial = true
			return secretField{section: f.section, value: node.NewString("", f.value.Origin())}.holding(standIn)
		})
	}
	text, fits := r.newDiffer(it).spell(doc)
	if !fits { // earlier steps may still patch the item, so it keeps its shape if it can
		partial = true
		text, fits = r.newDiffer(it).spell(r.withoutLargeOrSecret(it, doc))
	}
	if !fits {
		text = spell(outline(doc), it.file())
	}
	if it.Header != nil && it.removal == nil && !partial {
		text = it.Header() + text
	}
	rec := it.record
	rec.Name, rec.Final, rec.Links, rec.Kept = it.name(), nil, nil, nil
	rec.Steps = append(rec.Steps, entry{Step: it.stepID(r.ID), Deleted: &removal{it.Location, text, partial}})

	word := func(text string) *node.Node { return resource.Text(text, report.Place{}) }
	stone := outline(it.doc)
	if !r.HasSelectors { // otherwise it must look like the item, to be sent to the same steps
		id := resource.IDOf(it.doc)
		stone = node.NewMap(report.Place{}).With("apiVersion", word(config.APIVersion)).With("kind", word("Deleted")).
			Put(word(strings.ToLower(id.Kind)+"."+id.Name), "metadata", "name")
	}
	stone = resource.Annotate(stone, resource.LocalConfigAnnotation, "true", report.Place{})
	stone, _ = r.withRecord(it, resource.Annotate(stone, DeletedFrom, it.File, report.Place{}), rec)
	return stone
}

// longestKept is the size of the longest value that a partly recorded item keeps.
const longestKept = 256

func (r *run) withoutLargeOrSecret(it *item, doc *node.Node) *node.Node {
	isSecret := r.newDiffer(it).isSecret
	return editScalars(doc, func(scalar *node.Node) *node.Node {
		if len(scalar.Text()) > longestKept || isSecret != nil && isSecret(scalar) {
			return standInFor(scalar)
		}
		return scalar
	})
}

// outline returns what a selector can tell an item by, without comments.
func outline(doc *node.Node) *node.Node {
	var kept *node.Node
	keep := func(keys ...string) {
		if value := doc.Get(keys...); value.IsScalar() && len(value.Text()) <= longestKept {
			kept = kept.Put(resource.Text(value.Text(), doc.Origin()), keys...)
		}
	}
	keep("apiVersion")
	keep("kind")
	keep("metadata", "name")
	keep("metadata", "namespace")
	for _, section := range []string{"labels", "annotations"} {
		for _, key := range doc.Get("metadata", section).Keys() {
			if key != lastApplied && key != UpstreamIdentifier {
				keep("metadata", section, key)
			}
		}
	}
	return kept
}

func (it *item) cannotComeBack() *report.Result {
	id := resource.IDOf(it.doc)
	return report.Errorf(report.EditIrreversible, it.Doc.Origin(),
		"no step deletes %s any more, but it cannot come back, "+
			"since a record holds no value of a Secret and no large one", id).
		About(id.Ref(), "").Suggestf("delete %s, and restore the item from version control if you want it back",
		path.Join(it.Package, it.sentIn))
}

// dropReplacedTombstones lets go of a deleted item that a person or an update has put back.
func (r *run) dropReplacedTombstones() {
	type place struct {
		pkg string
		key resource.ID
	}
	deleted := map[place]*item{}
	for _, it := range r.items {
		if it.removal != nil && it.state == built {
			deleted[place{it.Package, keyOf(it.doc)}] = it
		}
	}
	for i := 0; i < len(r.items) && len(deleted) > 0; i++ {
		if it := r.items[i]; it.removal == nil && it.state == built {
			if old := deleted[place{it.Package, keyOf(it.doc)}]; old != nil {
				old.state = dropped
			}
		}
	}
}

// makeRoom moves the documents of a file down where a deleted one had the position that they have now.
func (r *run) makeRoom() {
	returning := collect.Filter(r.items, func(it *item) bool { return it.removal != nil && it.state == built })
	if len(returning) == 0 {
		return
	}
	byFile := map[[2]string][]*item{}
	for _, it := range r.items {
		if file := [2]string{it.Package, it.File}; it.removal == nil {
			byFile[file] = append(byFile[file], it)
		}
	}
	slices.SortStableFunc(returning, func(a, b *item) int { return cmp.Compare(a.Index, b.Index) })
	for _, it := range returning {
		others := byFile[[2]string{it.Package, it.File}]
		if slices.ContainsFunc(others, func(other *item) bool { return other.Index == it.Index }) {
			for _, other := range others {
				if other.Index >= it.Index {
					other.Index++
				}
			}
		}
	}
}
