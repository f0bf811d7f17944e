// Package outline says what a kustomization names, and in which role, without building or fetching
// anything. It also expands globs, and follows the folders that include each other.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
)

// Role is what a kustomization does with a path. Roles can be joined with |.
type Role uint8

const (
	// Resource is a file, a folder, a URL or a glob to build on.
	Resource Role = 1 << iota
	// Component is a component's folder.
	Component
	// Config is a file or a folder that configures generators, transformers or validators.
	Config
	// StepFile is a YAML file of patches, replacements or configurations.
	StepFile
	// Data is a schema, a chart's values, or a generator's file or glob.
	Data
	// Values is a file of values.
	Values
	// ChartHome is the folder of the charts.
	ChartHome

	// Entry has the roles in which a folder is built.
	Entry = Resource | Component | Config
	// Setting has the roles in which a file is read other than for its resources.
	Setting = Config | StepFile | Data | Values
)

// Refs returns the paths that a kustomization names in some roles. An inline document is no path.
func Refs(k *spec.Kustomization, roles Role) []spec.Text {
	var refs []spec.Text
	add := func(role Role, texts ...spec.Text) {
		for _, text := range texts {
			if roles&role != 0 && text.Value != "" && (role&(Config|StepFile) == 0 || !text.IsInline()) {
				refs = append(refs, text)
			}
		}
	}
	add(Resource, k.Resources...)
	add(Component, k.Components...)
	add(Config, configsOf(k)...)
	add(StepFile, slices.Concat(k.PatchesStrategicMerge, k.Configurations)...)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJSON6902) {
		add(StepFile, patch.Path)
	}
	for _, replacement := range k.Replacements {
		add(StepFile, replacement.Path)
	}
	add(Values, k.ValuesFrom...)
	add(Data, k.CRDs...)
	if k.OpenAPI != nil {
		add(Data, k.OpenAPI.Path)
	}
	for _, g := range k.DataGenerators() {
		add(Data, g.Envs...)
		for _, file := range g.Files {
			add(Data, spec.Text{Value: file.Value[strings.Index(file.Value, "=")+1:], Node: file.Node})
		}
	}
	for _, chart := range k.HelmCharts {
		add(ChartHome, spec.Text{Value: cmp.Or(k.HelmGlobals.ChartHome, "charts")})
		for _, file := range append(slices.Clip(chart.AdditionalValuesFiles), chart.ValuesFile) {
			add(Data, spec.Text{Value: file})
		}
	}
	return refs
}

// configsOf includes the configs that are inline.
func configsOf(k *spec.Kustomization) []spec.Text {
	return slices.Concat(k.Generators, k.Transformers, k.Validators)
}

// refsWithMatches is Refs with the files that each glob among them matches.
func refsWithMatches(dir *source.Dir, k *spec.Kustomization, roles Role) []spec.Text {
	refs := Refs(k, roles)
	for _, ref := range refs {
		if IsGlob(dir, ref.Value) {
			files, _ := MatchFiles(dir, ref) // the build reports a glob without a match
			refs = append(refs, files...)
		}
	}
	return refs
}
