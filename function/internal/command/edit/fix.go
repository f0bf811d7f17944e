package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Fixes is what Fix did.
type Fixes struct {
	// Done has a line for each change.
	Done []string
	// Left has a warning for each deprecated field that stays, with the reason.
	Left report.Results
}

// conversion is a deprecated field and the way to its modern form.
type conversion struct {
	from, to string
	convert  func(k *Kustomization) *node.Node
	// risk says how the modern form could build differently, or "" if it cannot. It may be nil.
	risk func(k *Kustomization) string
}

func conversions() []conversion {
	return []conversion{
		{from: "bases", to: "resources", convert: appendTo("bases", "resources")},
		{from: "imageTags", to: "images", convert: appendTo("imageTags", "images")},
		{from: oldCharts, to: "helmCharts", convert: (*Kustomization).withModernCharts},
		{from: "patchesStrategicMerge", to: "patches", convert: (*Kustomization).withModernMergePatches, risk: (*Kustomization).mergePatchRisk},
		{from: "commonLabels", to: "labels", convert: (*Kustomization).withModernLabels, risk: (*Kustomization).provenanceRisk},
		{from: "patchesJson6902", to: "patches", convert: appendTo("patchesJson6902", "patches"), risk: (*Kustomization).jsonPatchRisk},
	}
}

// fixer keeps each change that leaves the output as it is.
type fixer struct {
	*Kustomization
	Fixes
	before Outcome
	// unchecked says why there is no output to compare, if there is none.
	unchecked error
	// included is what the includers build to at first. It is nil until a change needs it.
	includers Includers
	included  map[string]Outcome
}

// Fix brings deprecated fields to their modern form, where the folder and its includers build to the
// same output. With no output to compare, it converts only what cannot make a difference. includers
// is nil if they cannot be found.
func (k *Kustomization) Fix(convertVars bool, includers Includers) Fixes {
	f := fixer{Kustomization: k, includers: includers}
	f.before, f.unchecked = k.baseline(k.root)
	if k.addType() {
		f.Done = append(f.Done, "added the missing apiVersion or kind")
	}
	for _, c := range conversions() {
		if keyOf(k.root, c.from) != nil {
			f.convert(c)
		}
	}
	f.convertEnvs(ConfigMaps)
	f.convertEnvs(Secrets)
	switch vars := keyOf(k.root, "vars"); {
	case vars == nil:
	case convertVars:
		f.convertVars()
	default:
		f.leave(vars.Origin(), "vars", "only --vars turns it into replacements")
	}
	return f.Fixes
}

func (f *fixer) convert(c conversion) {
	modern, risk := c.convert(f.Kustomization), ""
	if c.risk != nil {
		risk = c.risk(f.Kustomization)
	}
	var obstacle string
	if f.unchecked == nil {
		obstacle = f.before.differenceFrom(f.outcomeOf(modern))
	} else if risk != "" {
		obstacle = f.unchecked.Error()
	}
	if obstacle == "" {
		obstacle = f.includersDifference(modern, risk != "")
	}
	switch at := keyOf(f.root, c.from).Origin(); {
	case obstacle == "":
		f.Done = append(f.Done, fmt.Sprintf("moved %s to %s", c.from, c.to))
		if c.from == oldCharts {
			f.noteDroppedChartKeys(get(modern, "helmGlobals"))
		}
		f.root = modern
	case risk == "":
		f.leave(at, c.from, obstacle)
	default:
		f.leave(at, c.from, obstacle, report.Note{Message: risk})
	}
}

func (f *fixer) leave(at report.Place, what, why string, notes ...report.Note) {
	warning := report.Warnf(report.SpecDeprecated, at, "%s is left as it is: %s", what, why)
	warning.Related = notes
	f.Left = append(f.Left, *warning)
}

func appendTo(from, to string) func(*Kustomization) *node.Node {
	return func(k *Kustomization) *node.Node {
		return k.merged(k.root, from, to, slices.Concat(k.items(k.root, to), k.items(k.root, from)))
	}
}

// merged replaces a deprecated field and its modern one by the latter, with these items. Where the
// modern one has none yet, it takes the other's place.
func (k *Kustomization) merged(in *node.Node, from, to string, items []*node.Node) *node.Node {
	if len(items) == 0 || !get(in, to).IsEmpty() {
		return k.withItems(without(in, from), to, items)
	}
	return renamed(in, from, to, newList(items...))
}

func (k *Kustomization) withModernLabels() *node.Node {
	entries := k.items(k.root, "labels")
	if pairs := k.expect(k.root, "commonLabels", node.Map); !pairs.IsEmpty() {
		entries = append(entries, with(with(newMap(), "pairs", pairs), "includeSelectors", newTrue()))
	}
	return k.merged(k.root, "commonLabels", "labels", entries)
}

func (k *Kustomization) provenanceRisk() string {
	if k.hasBuildMetadata(spec.TransformerAnnotations) {
		return "transformerAnnotations records which steps ran"
	}
	return ""
}

// convertEnvs moves each generator's env to its envs.
func (f *fixer) convertEnvs(list GeneratorList) {
	entries := f.items(f.root, string(list))
	for i, entry := range entries {
		if textOf(entry, "env") != "" {
			entries[i] = f.merged(entry, "env", "envs", append(f.items(entry, "envs"), get(entry, "env")))
			f.Done = append(f.Done, fmt.Sprintf("moved env to envs in %s %s", list, nameOf(entry)))
		}
	}
	f.root = f.withItems(f.root, string(list), entries)
}

const oldCharts = "helmChartInflationGenerator"

// keysNotInCharts maps the keys that helmCharts lacks to their keys in helmGlobals, if they have one.
func keysNotInCharts() map[string]string {
	return map[string]string{
		"chartHome": "chartHome", "helmHome": "configHome",
		"chartRepoName": "", "helmBin": "", "releaseNamespace": "", "extraArgs": "",
	}
}

// noteDroppedChartKeys names each value of the old charts that the modern form does not have.
func (f *fixer) noteDroppedChartKeys(globals *node.Node) {
	keys := keysNotInCharts()
	for _, chart := range f.items(f.root, oldCharts) {
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if value := get(chart, key); value != nil && !node.Equal(value, get(globals, keys[key])) {
				f.Done = append(f.Done,
					fmt.Sprintf("dropped %s of the chart %s, which had no effect", key, textOf(chart, "chartName")))
			}
		}
	}
}

func (k *Kustomization) withModernCharts() *node.Node {
	charts := k.items(k.root, "helmCharts")
	var chartHome, configHome string
	for _, chart := range k.items(k.root, oldCharts) {
		chartHome, configHome = cmp.Or(textOf(chart, "chartHome"), chartHome), cmp.Or(textOf(chart, "helmHome"), configHome)
		for key := range keysNotInCharts() {
			chart = without(chart, key)
		}
		for from, to := range map[string]string{
			"chartName": "name", "chartVersion": "version", "chartRepoUrl": "repo", "values": "valuesFile", "valuesLocal": "valuesInline",
		} {
			if value := get(chart, from); value != nil {
				chart = renamed(chart, from, to, value)
			}
		}
		charts = append(charts, chart)
	}
	root := k.merged(k.root, oldCharts, "helmCharts", charts)
	if get(root, "helmGlobals").IsEmpty() {
		root = with(root, "helmGlobals", newMap("chartHome", chartHome, "configHome", configHome))
	}
	return root
}
