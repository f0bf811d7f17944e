package host

import (
	"maps"
	"path/filepath"
	"slices"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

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
