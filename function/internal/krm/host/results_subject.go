package host

import (
	"cmp"
	"sort"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// subject is what a result asks its reader to edit: a field of one document in a file.
type subject struct {
	at       report.Place
	index    int
	document report.ResourceRef
	field    string
}

// parsedFiles has the documents of each file that a result points into.
type parsedFiles map[*report.File][]*node.Node

func (files parsedFiles) subjectOf(r *report.Result) subject {
	proposal, _ := r.OnlyProposal()
	s := subject{at: cmp.Or(proposal.At, r.Place)}
	line, column := int(s.at.Line), int(s.at.Column)
	switch file := s.at.File; {
	case file == nil:
		s.document, s.field = r.Resource, r.Field
	case file.Item != nil:
		s.index, s.document = file.Item.Index, file.Item.Ref
		if file.Item.FieldAt != nil {
			s.field = file.Item.FieldAt(line, column)
		}
	default:
		var doc *node.Node
		if doc, s.index = files.documentAt(file, line); doc == nil {
			break
		}
		// A Secret's value can be mistaken for a key, so a concealed line has no field.
		if s.document = resource.IDOf(doc).Ref(); !file.Conceals(line) {
			s.field = cmp.Or(fieldAt(doc, line, column), doc.PathToBlock(line))
		}
	}
	return s
}

// documentAt returns the last document that starts on or before a line, with its index, or nil.
func (files parsedFiles) documentAt(file *report.File, line int) (doc *node.Node, index int) {
	docs, parsed := files[file]
	if !parsed {
		docs, _ = node.Parse(&report.File{Text: file.Text}) // a file that is not YAML has no documents
		files[file] = docs
	}
	after := sort.Search(len(docs), func(i int) bool { return int(docs[i].Origin().Line) > line })
	if after == 0 {
		return nil, 0
	}
	return docs[after-1], after - 1
}

// fieldAt returns the path of the field at a position, or "" for the document as a whole.
func fieldAt(doc *node.Node, line, column int) string {
	if origin := doc.Origin(); line == 0 || line == int(origin.Line) && column == int(origin.Column) {
		return ""
	}
	return doc.PathTo(line, column)
}
