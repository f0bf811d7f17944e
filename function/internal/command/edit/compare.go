package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// outcome is what a spec builds to: by default, and without following renames, as in kustomize.
type outcome [2]*engine.Output

func (k *Kustomization) outcomeOf(spec *node.Node) outcome {
	return outcome{k.build(spec, true), k.build(spec, false)}
}

// baseline builds a spec for others to be compared with, or says why a comparison would show nothing.
func (k *Kustomization) baseline(spec *node.Node) (outcome, error) {
	if textOf(spec, "kind") == "Component" {
		return outcome{}, errors.New("a Component has no output of its own to compare")
	}
	built := k.outcomeOf(spec)
	if failure := firstError(built[0]); failure != nil {
		return outcome{}, fmt.Errorf("there is no output to compare, since the build fails (%s)", failure.Message)
	}
	return built, nil
}

// buildsAlike reports whether two specs are known to give the same output.
func (k *Kustomization) buildsAlike(a, b *node.Node) bool {
	built, err := k.baseline(a)
	return err == nil && built.differenceFrom(k.outcomeOf(b)) == ""
}

// differenceFrom says how the other outcome differs, or "" if it does not.
func (o outcome) differenceFrom(other outcome) string {
	for i := range o {
		if failure := firstError(other[i]); failure != nil && firstError(o[i]) == nil {
			return fmt.Sprintf("the build would fail (%s)", failure.Message)
		}
		before, after := o[i].Documents(), other[i].Documents()
		for j, doc := range before {
			if j >= len(after) || !node.Equal(doc, after[j]) {
				return fmt.Sprintf("%s would change", resource.IDOf(doc))
			}
		}
		if len(after) > len(before) {
			return fmt.Sprintf("%s would be added", resource.IDOf(after[len(before)]))
		}
	}
	return ""
}

func firstError(output *engine.Output) *report.Result {
	if i := slices.IndexFunc(output.Results, func(result report.Result) bool { return result.Severity == report.Error }); i >= 0 {
		return &output.Results[i]
	}
	return nil
}
