package patch

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// withoutFileMarks returns the patches of a file. In place, the file is an item of the package, and
// its local-config mark is about the file, not about the target.
func (s Step) withoutFileMarks(docs []*node.Node) []*node.Node {
	if !s.InPlace {
		return docs
	}
	unmarked := make([]*node.Node, len(docs))
	for i, doc := range docs {
		unmarked[i] = resource.Unannotate(doc, resource.LocalConfigAnnotation)
	}
	return unmarked
}

// hasDeletedBefore is asked about a patch that matches nothing. In place, that is what a delete
// patch finds on every run but the first, so it gets only a remark.
func (s Step) hasDeletedBefore(doc *node.Node) bool {
	if !s.InPlace || directiveOf(doc) != deleteDirective {
		return false
	}
	s.Report(report.Infof(report.PatchUnmatched, doc.Origin(), "the package has nothing left for this patch to delete"))
	return true
}
