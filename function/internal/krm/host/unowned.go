package host

import (
	"path"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// warnOfUnownedOutput warns of each output folder that no step of the Kptfile renders. It stays,
// since `kpt fn eval` may have written it, and `kpt live apply` on an emptied folder would delete
// its resources from the cluster.
func (r *run) warnOfUnownedOutput() {
	var owned map[string]bool
	for _, it := range r.items {
		owner := it.annotation(RenderedBy)
		if owner == "" || it.pkg != "" || !within(owner, it.path) || owned[owner] {
			continue
		}
		if owned == nil {
			if owned = r.pipelineOwners(); owned == nil {
				return
			}
		}
		if !owned[owner] {
			r.log.Add(report.Warnf(report.OutputUnowned, placeOf(owner),
				"no step of the Kptfile renders into this folder, so it is not kept up to date").
				Suggestf("delete it, or set `output: %s` in the config that should render it", owner))
			owned[owner] = true
		}
	}
}

// pipelineOwners returns the output folders of all the Kptfile's mutators, or nil if they are not known.
func (r *run) pipelineOwners() map[string]bool {
	if r.ownStep() == nil {
		return nil
	}
	owners := map[string]bool{}
	for _, step := range r.mutators() {
		it := r.configOf(step)
		if it == nil {
			return nil
		}
		switch other := r.withConfig(it); {
		case other.log.Failed(): // another function's config
		case other.overlay.Overlays.Value != "":
			for _, single := range other.overlayRuns() {
				owners[single.owner()] = true
			}
		case other.mode() == config.Add:
			owners[other.owner()] = true
		}
	}
	return owners
}

// configOf returns a step's functionConfig, or nil if its file was not sent.
func (r *run) configOf(step kptfileapi.Function) *item {
	if step.ConfigPath == "" {
		object := kyaml.MustParse("kind: ConfigMap")
		object.SetDataMap(step.ConfigMap)
		return newItem(object.YNode(), unnamedConfig, 0)
	}
	if file := path.Clean(step.ConfigPath); file != r.functionConfig.path {
		return r.files.byPath[file]
	}
	return r.functionConfig
}
