package host

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// kpt keeps the items that a step's selectors or exclusions hide from it, and adds what the step
// returns. If they hide the step's earlier output, each render adds another copy to every file.

// checkSelected reports the output files that the step may have written before but was not sent.
// newFiles maps their paths to their new content, and sentKinds are the kinds of the output that was sent.
func (r *run) checkSelected(newFiles map[string]*yaml.Node, sentKinds map[string]bool, cure string) {
	if !r.filtered || len(newFiles) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(newFiles))

	// Run as a binary, the function can tell a hidden file from a new one.
	step := r.ownStep()
	if r.top != "" && r.existsInPackage(kptfileName) {
		if i := slices.IndexFunc(names, r.existsInPackage); i >= 0 {
			r.log.Add(report.Errorf(report.OutputConflict, report.Place{File: &report.File{Path: names[i]}},
				"the step's selectors hide this file from laminate, so kpt would add a second copy to it").Suggestf("%s", cure))
			return
		}
		if step == nil {
			return
		}
	}

	for _, name := range names {
		// Without the Kptfile, sent output of the same kind is the best sign that this file is only new.
		if object := kyaml.NewRNode(newFiles[name]); step != nil && selects(step, object) || step == nil && sentKinds[object.GetKind()] {
			continue
		}
		result := report.Warnf(report.OutputHidden, r.config.place(), "if the step's selectors hide %s from laminate, each render adds another copy to that file", name).
			Suggestf("%s", cure)
		if step == nil && r.top != "" {
			result.Notef(report.Place{}, "the file is either new or hidden; with the selector `kind: Kptfile` as well, laminate can tell which")
		}
		r.log.Add(result)
		return
	}
}

func (r *run) existsInPackage(name string) bool {
	_, err := os.Lstat(filepath.Join(filepath.FromSlash(r.top), filepath.FromSlash(name)))
	return err == nil
}

// mutators returns the steps of the Kptfile that is being rendered, or nil if it was not sent.
func (r *run) mutators() []kptfileapi.Function {
	var kptfile struct{ Pipeline kptfileapi.Pipeline }
	if it := r.files.byPath[kptfileName]; it == nil || r.top == "" || it.raw.Decode(&kptfile) != nil {
		return nil
	}
	return kptfile.Pipeline.Mutators
}

// ownStep returns the mutator that runs this config, or nil if the Kptfile was not sent.
func (r *run) ownStep() *kptfileapi.Function {
	data := kyaml.NewRNode(r.functionConfig.raw).GetDataMap()
	for _, step := range r.mutators() {
		if step.ConfigPath != "" && filepath.Clean(step.ConfigPath) == filepath.Clean(r.functionConfig.path) || len(data) > 0 && maps.Equal(step.ConfigMap, data) {
			return &step
		}
	}
	return nil
}

// selects reports whether kpt sends an object to a step.
func selects(step *kptfileapi.Function, object *kyaml.RNode) bool {
	matches := func(s kptfileapi.Selector) bool {
		isOrUnset := func(want, has string) bool { return want == "" || want == has }
		return isOrUnset(s.APIVersion, object.GetApiVersion()) && isOrUnset(s.Kind, object.GetKind()) &&
			isOrUnset(s.Name, object.GetName()) && isOrUnset(s.Namespace, object.GetNamespace()) &&
			containsAll(object.GetLabels(), s.Labels) && containsAll(object.GetAnnotations(), s.Annotations)
	}
	excludes := func(s kptfileapi.Selector) bool { return !s.IsEmpty() && matches(s) }
	return (len(step.Selectors) == 0 || slices.ContainsFunc(step.Selectors, matches)) && !slices.ContainsFunc(step.Exclusions, excludes)
}

func containsAll(has, want map[string]string) bool {
	for key, value := range want {
		if got, ok := has[key]; !ok || got != value {
			return false
		}
	}
	return true
}
