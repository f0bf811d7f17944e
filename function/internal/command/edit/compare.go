package edit

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Outcome is what a spec builds to: by default, and without following renames, as in kustomize.
type Outcome [2]*engine.Output

// Includers builds, by name, all that includes the working directory, with a spec in place of its file.
type Includers func(file string, spec *node.Node) map[string]Outcome

func (k *Kustomization) outcomeOf(spec *node.Node) Outcome {
	return Outcome{k.build(spec, true), k.build(spec, false)}
}

// baseline builds a spec for others to be compared with, or says why a comparison would show nothing.
func (k *Kustomization) baseline(spec *node.Node) (Outcome, error) {
	if textOf(spec, "kind") == "Component" {
		return Outcome{}, errors.New("a Component has no output of its own to compare")
	}
	built := k.outcomeOf(spec)
	if failure := firstError(built[0]); failure != nil {
		return Outcome{}, fmt.Errorf("there is no output to compare, since the build fails (%s)", failure.Message)
	}
	return built, nil
}

// buildsAlike reports whether two specs are known to give the same output.
func (k *Kustomization) buildsAlike(a, b *node.Node) bool {
	built, err := k.baseline(a)
	return err == nil && built.differenceFrom(k.outcomeOf(b)) == ""
}

// differenceFrom says how the other outcome differs, or "" if it does not.
func (o Outcome) differenceFrom(other Outcome) string {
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

// includersDifference says how a spec would change a build that includes the folder, or "" if it would
// not. If it may make a difference, a build that cannot be compared counts as changed.
func (f *fixer) includersDifference(spec *node.Node, mayDiffer bool) string {
	if f.includers == nil {
		return ""
	}
	if f.included == nil {
		f.included = f.includers(f.name, f.file.Root)
	}
	if len(f.included) == 0 {
		return ""
	}
	after := f.includers(f.name, spec)
	for _, name := range slices.Sorted(maps.Keys(f.included)) {
		before := f.included[name]
		switch failure := firstError(before[0]); {
		case failure != nil && mayDiffer:
			return fmt.Sprintf("%s includes this folder, and cannot be compared, since it fails (%s)",
				name, failure.Message)
		case failure != nil:
		case after[name][0] == nil:
			return name + " would no longer be built"
		case before.differenceFrom(after[name]) != "":
			return fmt.Sprintf("in %s, %s", name, before.differenceFrom(after[name]))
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
