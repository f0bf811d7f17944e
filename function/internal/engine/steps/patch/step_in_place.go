package patch

import (
	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// withoutFileMarks returns the patches of a file. In place, the file is an item of the package, and
// its local-config mark is about the file, not about the target.
func (s Step) withoutFileMarks(docs []*node.Node) []*node.Node {
	if !s.InPlace {
		return docs
	}
	return collect.Map(docs, func(doc *node.Node) *node.Node {
		return resource.Unannotate(doc, resource.LocalConfigAnnotation)
	})
}

// warnOfNothingToDelete reports whether a patch that matches nothing is a delete patch. In place that
// is no error, since the item may have been deleted for good, as an eval does.
func (s Step) warnOfNothingToDelete(doc *node.Node) bool {
	if directiveOf(doc) != deleteDirective {
		return false
	}
	id := resource.IDOf(doc)
	result := report.Warnf(report.PatchUnmatched, doc.Get("metadata", "name").Origin(),
		"the package has no %s for this patch to delete", id)
	s.ReportMiss(result.About(id.Ref(), ""),
		step.ExactQuery(id, doc.Get("metadata"), "remove the patch if the item is gone for good"))
	return true
}
