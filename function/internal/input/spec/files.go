package spec

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// SettingsFiles returns the paths of the files that the kustomization reads other than as
// resources: patches, replacements, plugin configs and the inputs of generators.
func (k *Kustomization) SettingsFiles() []string {
	refs := slices.Concat(k.PatchesStrategicMerge, k.Configurations, k.CRDs, k.Generators, k.Transformers, k.Validators)
	if k.OpenAPI != nil {
		refs = append(refs, k.OpenAPI.Path)
	}
	for _, chart := range k.HelmCharts {
		for _, file := range append(slices.Clip(chart.AdditionalValuesFiles), chart.ValuesFile) {
			refs = append(refs, Text{Value: file})
		}
	}
	for _, patch := range slices.Concat(k.Patches, k.PatchesJSON6902) {
		refs = append(refs, patch.Path)
	}
	for _, replacement := range k.Replacements {
		refs = append(refs, replacement.Path)
	}
	for _, g := range k.generators() {
		refs = append(refs, g.Envs...)
		for _, file := range g.Files {
			file.Value = file.Value[strings.Index(file.Value, "=")+1:]
			refs = append(refs, file)
		}
	}
	var paths []string
	for _, ref := range refs {
		if !ref.IsInline() {
			paths = append(paths, ref.Value)
		}
	}
	return paths
}

// ResourcesKey returns the key under which a kustomization lists resources, or nil if it lists none.
func ResourcesKey(kustomization *node.Node) *node.Node {
	for key, value := range kustomization.Fields() {
		if (strings.EqualFold(key.Text(), "resources") || strings.EqualFold(key.Text(), "bases")) && !value.IsEmpty() {
			return key
		}
	}
	return nil
}
