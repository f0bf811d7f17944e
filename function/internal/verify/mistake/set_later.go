package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// NoteIfSetLater adds the cause to an error about a missing field, if a layer around the one at
// work is yet to set that field.
func (c *Checks) NoteIfSetLater(result *report.Result, path fieldpath.Path, atWork *resource.Layer) *report.Result {
	for layer := atWork.Parent; layer != nil; layer = layer.Parent {
		if len(c.layers[layer]) == 0 {
			continue
		}
		if at := whereSet(c.layers[layer][0], path); at.File != nil {
			when := "this inner layer has run"
			if atWork.Component {
				when = "components run"
			}
			result.Proposals = nil
			result.Notef(at, "it is set here, but only after %s", when).Suggestf("move the replacement into that kustomization")
			if path.Is("metadata", "namespace") {
				result.Suggestion += ", or give the resource any namespace as a placeholder, as a copy follows the later one"
			}
			break
		}
	}
	return result
}

// whereSet returns the line of a kustomization that sets a field of every resource, if there is one.
func whereSet(k *spec.Kustomization, path fieldpath.Path) report.Place {
	var pairs spec.Pairs
	switch {
	case path.Is("metadata", "namespace") && k.Namespace.Value != "":
		return k.Namespace.At()
	case len(path) != 3:
	case path[:2].Is("metadata", "annotations"):
		pairs = k.CommonAnnotations
	case path[:2].Is("metadata", "labels"):
		pairs = slices.Clone(k.CommonLabels)
		for _, entry := range k.Labels {
			pairs = append(pairs, entry.Pairs...)
		}
	}
	return collect.Find(pairs, func(pair spec.Pair) bool { return pair.Key == path[2].Text }).At
}
