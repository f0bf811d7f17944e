package replace

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// giveUp ends the walk at a dead end. For an optional field it ends only this branch of a wildcard,
// unless that could leave a half-created path behind.
func (w *writer) giveUp(reached *node.Node) (*node.Node, error) {
	if !w.options.Optional || w.options.Create {
		return nil, errMissing
	}
	w.infoOnOptional()
	return reached, nil
}

// infoOnPassedOver follows the last of the selected resources. If none had the optional field,
// its path may be misspelt.
func (w *writer) infoOnPassedOver(selected int) {
	if len(w.passedOver) == 0 {
		return
	}
	w.infoOnOptional()
	if first := w.passedOver[0]; len(w.passedOver) == selected {
		result := missingField(first.r, w.path, *first.missed, w.at)
		result.Severity, result.Message = report.Info, "no selected resource has the optional field "+w.path.Dotted()
		w.Report(result)
	}
}

// infoOnOptional is for a file in which kustomize ignores the key. In a kustomization it fails on
// the key itself, which is reported already.
func (w *writer) infoOnOptional() {
	if w.options.Lenient {
		w.Report(portable.Infof(w.at, "kustomize fails, as it ignores optional and does not find %s", w.path.Dotted()).
			Suggestf("for both, list the resources that lack the field under reject"))
	}
}
