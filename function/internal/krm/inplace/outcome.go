package inplace

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Edited is an item after the step.
type Edited struct {
	// Doc is nil if the item goes.
	Doc *node.Node
	// IsTombstone is set if Doc takes the place of the item, which the step has deleted.
	IsTombstone bool
	// Location is where the item belongs, which changes if it or another in its file was deleted.
	Location
	// Resource is the item in the build, if it was in it and has changed.
	Resource *resource.Resource

	// rewound is what the step started from, if it had anything to undo.
	rewound   *node.Node
	asDeleted *node.Node
	// isFollowed is set if a later step may edit the item, so that the next render starts from rewound.
	isFollowed bool
}

// Onto returns an item's text with the edit made to it. before is that text as it was read.
func (e Edited) Onto(raw *yaml.Node, before *node.Node) *yaml.Node {
	if node.Equal(before, e.Doc) && (!e.isFollowed || e.rewound == nil) {
		return raw
	}
	if e.rewound != nil { // by way of that, the text does not depend on what earlier renders did
		raw, before = graft.Onto(raw, before, e.rewound, isRestored), e.rewound
	}
	return graft.Onto(raw, before, e.Doc, nil)
}

// UpstreamIdentifier tells `kpt pkg update` which upstream resource an item is, so no step changes it.
const UpstreamIdentifier = "internal.kpt.dev/upstream-identifier"

// WithIdentifierOf gives a document the upstream identifier of its earlier version.
func WithIdentifierOf(earlier, doc *node.Node) *node.Node {
	if identifier := resource.Annotation(earlier, UpstreamIdentifier); identifier != nil {
		return doc.Put(identifier, "metadata", "annotations", UpstreamIdentifier)
	}
	return resource.Unannotate(doc, UpstreamIdentifier)
}

// edited returns what has become of an item. res is nil unless the build has kept or changed it.
func (r *run) edited(it *item, res *resource.Resource) Edited {
	isPartial := it.removal != nil && it.removal.Partial
	switch isDeleted := it.state == built && res == nil; {
	case it.state == dropped || isDeleted && r.Eval:
		return Edited{}
	case isDeleted:
		return Edited{Doc: r.tombstone(it), IsTombstone: true}
	case it.state == ignored || it.state == passed && it.doc == it.Doc && res == nil ||
		isPartial && it.deletedBy == later:
		return Edited{Doc: it.Doc}
	case isPartial:
		it.problem = it.cannotComeBack()
		return Edited{}
	}
	e := Edited{Doc: r.withOwnEntry(it, res), asDeleted: it.asDeleted, isFollowed: r.hasSuccessor()}
	if it.doc != it.Doc {
		e.rewound = it.doc
	}
	if res != nil && res.Root() != res.AsRead {
		e.Resource = res
	}
	return e
}

// withOwnEntry returns an item as the step leaves it, with its record.
func (r *run) withOwnEntry(it *item, res *resource.Resource) *node.Node {
	rec, e := it.record, entry{Step: it.stepID(r.ID), Eval: r.Eval}
	unfinished, finished := it.doc, it.doc
	// A name that a setter gives is an edit like any other, and no rename: references do not follow it.
	nameAsRead := it.name()
	if res != nil {
		nameAsRead = res.AsRead.Get("metadata", "name").Text()
		unfinished, finished = res.Root(), res.Root()
		if u, isBuilt := r.output.Edited.Unfinished[res]; isBuilt {
			unfinished, e = u.Root, e.withRename(nameAsRead, res, u, r.past.Items[it.file()])
			rec.Hashed = res.NeedsHash || rec.Hashed && !it.needsHash
		}
		unfinished, finished = WithIdentifierOf(it.doc, unfinished), WithIdentifierOf(it.doc, finished)
	}
	if it.state == passed && it.needsHash { // no build has given it its hash again
		finished = withName(finished, it.name()+strings.TrimPrefix(it.record.Name, withoutHash(it.record.Name)))
	}
	if it.finished != nil && (r.IsPartial || it.state == passed) {
		finished = r.refinish(it, finished)
	}
	rec.Kept = r.checkKept(it, unfinished)
	isNeeded := e.From != ""
	if !r.Eval {
		d := r.newDiffer(it)
		e.Edits = d.document(it.doc, withName(unfinished, nameAsRead))
		var problem *report.Result
		if rec.Lost, problem = r.losses(it, unfinished, d); problem != nil {
			it.problem = problem
		}
		rec.Final, rec.Links = r.final(it, unfinished, finished)
		// A blind step tells the later steps from the earlier ones by where its own entry is.
		isNeeded = isNeeded || e.Edits != nil || rec.Final != nil || rec.Links != nil ||
			r.Blind && !r.Input.Spec.IsEmpty()
	}
	if isNeeded {
		rec.Steps = append(slices.Clip(rec.Steps), e)
	}
	if made := rec.generator(); made != nil && !it.isEdited && (made.Eval || !r.Eval) {
		rec.Content = contentOf(finished)
	}
	if name := finished.Get("metadata", "name").Text(); !r.Eval || isNeeded ||
		name != it.Doc.Get("metadata", "name").Text() {
		rec.Name = name
	}
	if r.Eval && rec.isOld && rec.Name == it.record.Name { // only a render knows enough to bring it up to date
		key := RecordKeys(it.Doc)[0]
		return finished.Put(resource.Annotation(it.Doc, key), "metadata", "annotations", key)
	}
	doc, size := r.withRecord(it, finished, rec)
	if size > largestRecord {
		id := resource.IDOf(it.doc)
		it.problem = report.Errorf(report.LimitExceeded, it.Doc.Origin(),
			"the record of the changes to %s would take more than %d KiB", id, largestRecord>>10).
			About(id.Ref(), "").Suggestf("make them in the item's file, or with `kpt fn eval`")
	}
	return doc
}

// final returns the changes that the build made after its layers, and the links that it had until then.
func (r *run) final(it *item, unfinished, finished *node.Node) (_ *change, links []link) {
	if r.output.Edited.HasCopies && it.state == built {
		links = r.linksIn(unfinished, func() []string { return nil })
	}
	name := unfinished.Get("metadata", "name").Text()
	d := differ{file: it.file(), room: roomForValues / 2}
	d.isSecret = func(was *node.Node) bool { return len(node.SecretsIn(was)) > 0 }
	return d.document(unfinished, withName(finished, name)), links
}

// refinish makes again those final changes of an earlier step that this one has left undone,
// because it was not sent the item that they are about or the config that asks for them.
func (r *run) refinish(it *item, doc *node.Node) *node.Node {
	d := differ{file: it.file(), room: largestRecord}
	unfinished := it.texts.undoDocument(it.finished, it.record.Final)
	return it.texts.undoDocument(doc, d.document(it.finished, unfinished))
}

func (r *run) newDiffer(it *item) *differ {
	d := &differ{file: it.file(), room: roomForValues}
	for _, value := range it.doc.Get("metadata", "annotations").Fields() {
		d.room -= len(value.Text()) / 2
	}
	if slices.ContainsFunc(it.record.Steps, func(e entry) bool { return e.Edits != nil }) {
		d.room -= len(encodeJSON(it.record.Steps))
		d.isSecret = func(was *node.Node) bool { return it.holdsCopiedSecret(was, r.secrets()) }
	}
	return d
}
