package host

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// tombstoneFolder is where each package keeps the records of its deleted items.
const tombstoneFolder = "generated/_deleted"

func (it *item) isTombstone() bool { return it.annotation(inplace.DeletedFrom) != "" }

// addTombstones gives each deleted item's record a file in the item's own package.
func (r *run) addTombstones(e *edition, targets []*item, edits []inplace.Edited) {
	for i, it := range targets {
		if edits[i].IsTombstone && it.isTombstone() {
			sent, _ := it.document()
			e.add(r.writeBack(it, inplace.Edited{Doc: inplace.WithIdentifierOf(sent, edits[i].Doc)}), it, it.path)
		}
	}
	for i, it := range targets {
		if !edits[i].IsTombstone || it.isTombstone() {
			continue
		}
		ref := it.file.Item.Ref
		id := resource.ID{GVK: schema.GVK{Kind: ref.Kind}, Namespace: ref.Namespace, Name: ref.Name}
		file := path.Join(tombstoneFolder, fileNames([]resource.ID{id})[0])
		for r.isOccupied(e, path.Join(it.pkg, file)) {
			file = strings.TrimSuffix(file, ".yaml") + "+.yaml"
		}
		e.add(it.placedBeside(edits[i].Doc, inplace.Location{File: file}).YAML(), it, path.Join(it.pkg, file))
	}
}

func (r *run) isOccupied(e *edition, file string) bool {
	return e.taken[strings.ToLower(file)] != nil || r.overwritesHiddenFile(file)
}

// addReturned puts the items that are no longer deleted back in their files, at their old positions.
func (r *run) addReturned(e *edition, targets []*item, edits []inplace.Edited) {
	for i, it := range targets {
		edit := edits[i]
		if !edit.Returns() {
			continue
		}
		file := path.Join(it.pkg, edit.File)
		if !fs.ValidPath(edit.File) || !r.filtered && r.overwritesHiddenFile(file) {
			r.log.Add(report.Errorf(report.OutputConflict, report.InFile(it.path),
				"the deleted item cannot come back to %s", file).
				Suggestf("move or delete that file, or this one"))
		}
		raw := edit.Returned(func(doc *node.Node) *node.Node { return it.placedBeside(doc, edit.Location) })
		e.add(r.withIndex(graft.QuoteFolded(raw), edit.Index), it, file)
	}
}

// withIndex returns an item at another position in its file.
func (r *run) withIndex(raw *yaml.Node, index int) *yaml.Node {
	text := strconv.Itoa(index)
	if r.filtered { // a hidden document may have that index, and kpt refuses two that are spelt alike
		text = "0" + text
	}
	raw = kyaml.CopyYNode(raw)
	for _, key := range []string{fn.IndexAnnotation, legacyIndex} {
		if value := field(raw, "metadata", "annotations", key); value != nil {
			value.Value, value.Style = text, yaml.SingleQuotedStyle
		}
	}
	return raw
}

// placedBeside tells the host to write a document to a place in the item's package.
func (it *item) placedBeside(doc *node.Node, at inplace.Location) *node.Node {
	index := strconv.Itoa(at.Index)
	for _, annotation := range [][2]string{
		{legacyIndex, index}, {LegacyPath, at.File}, {fn.IndexAnnotation, index}, {fn.PathAnnotation, at.File},
		{fn.SeqIndentAnnotation, at.Indent}, {packagePath, it.annotation(packagePath)},
	} {
		if annotation[1] != "" {
			doc = doc.Put(resource.Text(annotation[1], report.Place{}), "metadata", "annotations", annotation[0])
		}
	}
	return doc
}
