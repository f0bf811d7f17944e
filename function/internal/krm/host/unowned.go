package host

import (
	"io/fs"
	"os"
	"path"
	"slices"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// warnOfUnownedOutput warns of each output folder that no step of the Kptfile renders. It stays,
// since `kpt fn eval` may have written it, and `kpt live apply` on an emptied folder would delete
// its resources from the cluster.
func (r *run) warnOfUnownedOutput() {
	var owned map[string]bool
	for _, it := range slices.Concat(r.items, r.hiddenOutput()) {
		owner := it.outputFolder()
		isFromTop := it.pkg == "" && (owner == it.annotation(RenderedBy) || within(renderedFolder, owner))
		if owner == "" || !isFromTop || owned[owner] {
			continue
		}
		if owned == nil {
			if owned = r.pipelineOwners(); owned == nil {
				return
			}
		}
		if !owned[owner] {
			cure := "delete it"
			if owner == it.annotation(RenderedBy) {
				cure += ", or set `output: " + owner + "` in the config that should render it"
			}
			r.log.Add(report.Warnf(report.OutputUnowned, report.InFile(owner),
				"no step of the Kptfile renders into this folder, so it is not kept up to date").Suggestf("%s", cure))
			owned[owner] = true
		}
	}
}

// hiddenOutput returns an item for each folder in rendered/ whose output was not sent, as happens to the
// old folder when a step selects only its own.
func (r *run) hiddenOutput() (hidden []*item) {
	if r.files.disk == nil {
		return nil
	}
	_ = fs.WalkDir(os.DirFS(r.files.disk.dir), renderedFolder, func(file string, _ fs.DirEntry, _ error) error {
		if r.files.byPath[file] != nil || !fspath.IsYAML(file) {
			return nil
		}
		if it := r.savedItem(file); it != nil && it.isOutput() {
			hidden = append(hidden, it)
			return fs.SkipDir
		}
		return nil
	})
	return hidden
}

// savedItem returns the first document of a file on disk, or nil.
func (r *run) savedItem(file string) *item {
	docs := r.files.disk.documents(file)
	if len(docs) == 0 {
		return nil
	}
	it := newItem(docs[0].YAML(), file, 0)
	it.moveTo(file, 0)
	return it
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
			if r.filtered && len(r.mutators()) > 1 {
				return nil // it may be sent other Overlays than this step is
			}
			for _, single := range other.overlayRuns() {
				owners[single.owner()] = true
			}
		case other.mode() == config.Add:
			owners[other.owner()] = true
		}
	}
	return owners
}

// configOf returns a step's functionConfig, or nil if its file was not sent and cannot be read.
func (r *run) configOf(step kptfileapi.Function) *item {
	if step.ConfigPath == "" {
		object := kyaml.MustParse("kind: ConfigMap")
		object.SetDataMap(step.ConfigMap)
		return newItem(object.YNode(), unnamedConfig, 0)
	}
	if file := path.Clean(step.ConfigPath); file != r.functionConfig.path {
		if it := r.files.byPath[file]; it != nil {
			return it
		}
		return r.savedItem(file)
	}
	return r.functionConfig
}
