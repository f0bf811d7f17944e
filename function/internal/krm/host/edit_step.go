package host

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file works out which step of which pipeline an edit is, and which items it may change.

// editStep returns the step, and the items that it works on.
func (r *run) editStep(loader *source.Loader) (*inplace.Step, []*item, error) {
	dir, err := loader.Root(path.Join(packageRoot, r.configFolder()))
	if err != nil {
		return nil, nil, err
	}
	step := &inplace.Step{
		Input:   engine.Input{Dir: dir, Spec: cmp.Or(r.overlay.Kustomization, node.NewMap(r.config.place())), PackageContext: r.packageContext},
		Options: r.engineOptions(),
	}
	step.Name, step.Pipeline = r.stepName()
	step.SelectedNamespaces = map[string]bool{}
	var settings map[string]bool
	settings, step.Fields = settingsOf(step.Input, loader)
	r.noteSelectedNamespaces(step.SelectedNamespaces, step.Input.Spec, settings)
	for _, it := range r.items {
		written := specOf(it)
		if written == nil {
			continue
		}
		files := map[string]bool{}
		kustomization, _ := spec.Parse(written)
		for _, ref := range outline.Refs(kustomization, outline.Setting) {
			file := path.Join(path.Dir(it.path), ref.Value)
			files[file], settings[file] = true, true
		}
		if it.pkg != "" || !step.Pipeline.RunsAfter(it.name(), step.Name) {
			r.noteSelectedNamespaces(step.SelectedNamespaces, written, files)
		}
	}
	targets := slices.DeleteFunc(r.packageResources(), func(it *item) bool { return settings[it.path] })
	return step, append(targets, r.pathless...), nil
}

// specOf returns the kustomization that an item is or holds, or nil.
func specOf(it *item) *node.Node {
	isOverlay := it.kind() == config.OverlayKind && it.group() == config.Group
	if !isOverlay && it.group() != "kustomize.config.k8s.io" && !source.IsKustomization(it.path) {
		return nil
	}
	doc, _ := it.document()
	if isOverlay {
		return doc.Get("spec", "kustomization")
	}
	return doc
}

// noteSelectedNamespaces adds the namespaces by which a spec and its files find resources.
func (r *run) noteSelectedNamespaces(found map[string]bool, written *node.Node, files map[string]bool) {
	var search func(key, value *node.Node) *node.Node
	search = func(key, value *node.Node) *node.Node {
		switch {
		case key.Text() == "namespace":
			found[value.Text()] = true
		case strings.Contains(value.Text(), "namespace"): // an inline patch
			docs, _ := node.ParseEmbedded(value)
			for _, doc := range docs {
				doc.EditChildren(search)
			}
		}
		return value.EditChildren(search)
	}
	written.Without("namespace").EditChildren(search)
	for file := range files {
		content, _ := r.files.items.Read(path.Join(packageRoot, file), source.Parsed)
		for _, doc := range content.Documents {
			doc.EditChildren(search)
		}
	}
}

// stepName returns the name by which the step knows its own records, and the names of all the
// mutators of its Kptfile.
func (r *run) stepName() (own string, pipeline inplace.Pipeline) {
	data, inline := kyaml.NewRNode(r.config.raw).GetDataMap(), 0
	isInline := r.config.kind() == "ConfigMap" && r.config.path == "" && cmp.Or(r.config.name(), inplace.Arguments) == inplace.Arguments
	if !isInline {
		own = configName(r.config)
	}
	for _, mutator := range r.mutators() {
		switch it := r.files.byPath[path.Clean(mutator.ConfigPath)]; {
		case it != nil:
			pipeline = append(pipeline, configName(it))
		case mutator.ConfigMap["mode"] == config.Edit:
			inline++
			name := inplace.InlineName(inline)
			if isInline && maps.Equal(mutator.ConfigMap, data) {
				own = cmp.Or(own, name)
				name = own // a second step with the same config cannot be told from the first
			}
			pipeline = append(pipeline, name)
		}
	}
	if own != "" {
		return own, pipeline
	}
	if written := r.overlay.Kustomization; r.filtered && r.top != "" && cmp.Or(written.Get("namePrefix"), written.Get("nameSuffix")) != nil {
		return inplace.UnknownInline, nil
	}
	return inplace.Arguments, nil
}

func configName(it *item) string { return cmp.Or(it.name(), path.Base(it.path)) }

// checkStepName refuses to write a record that could be taken for another step's.
func (r *run) checkStepName(step *inplace.Step, outcome *inplace.Outcome) {
	first := slices.Index(step.Pipeline, step.Name)
	switch {
	case outcome.Records && first >= 0 && slices.Contains(step.Pipeline[first+1:], step.Name):
		r.log.Add(report.Errorf(report.ConfigInvalid, r.config.place(), "two steps of the Kptfile have configs that cannot be told apart, and this one renames or generates").
			Suggestf("give each step an Overlay with a name of its own"))
	case outcome.Overrules && step.Name == inplace.UnknownInline:
		r.log.Add(report.Errorf(report.ConfigInvalid, r.config.place(), "an inline step has renamed these items before, and the selectors hide whether that was this step or another").
			Suggestf("add the selector `kind: Kptfile` to each inline step that renames"))
	}
}

// packageFolders returns the folders that hold a Kptfile.
func (r *request) packageFolders() map[string]bool {
	folders := map[string]bool{}
	for _, it := range r.items {
		if path.Base(it.path) == kptfileName {
			folders[path.Dir(it.path)] = true
		}
	}
	return folders
}

// packageIn returns the folder of the item's package, or "" for the top one. Only `kpt fn render`
// says which that is, so elsewhere it is the nearest with a Kptfile.
func (it *item) packageIn(packages map[string]bool) string {
	for folder := path.Dir(it.path); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if folder == it.pkg || packages[folder] {
			return folder
		}
	}
	return ""
}
