package spec

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// modernForms has what replaces each deprecated key, by the key in lower case.
var modernForms = map[string]string{
	"bases":                 "the same entries under resources",
	"imagetags":             "the same entries under images",
	"commonlabels":          "labels: [{pairs: {KEY: VALUE}, includeSelectors: true}]",
	"patchesstrategicmerge": "patches: [{path: FILE}]",
	"patchesjson6902":       "the same entries under patches, which run before namespace, prefix and labels",
	"vars":                  "replacements: [{source: {kind, name, fieldPath}, targets: [{select, fieldPaths}]}]",

	"helmchartinflationgenerator": "helmCharts: [{name, repo, version, releaseName}]",
}

// deprecations gives a result for each deprecated key, with the form that replaces it.
func deprecations(doc *node.Node) []*report.Result {
	var results []*report.Result
	for key := range doc.Fields() {
		if modern := modernForms[strings.ToLower(key.Text())]; modern != "" {
			result := report.Infof(report.SpecDeprecated, key.Origin(), "%s is deprecated", key.Text()).Suggestf("write %s", modern)
			result.Field = key.Text()
			results = append(results, result)
		}
	}
	return results
}

// OldChart is an entry of helmChartInflationGenerator.
type OldChart struct {
	ChartName    string     `yaml:"chartName"`
	ChartVersion string     `yaml:"chartVersion"`
	ChartRepoURL string     `yaml:"chartRepoUrl"`
	ChartHome    string     `yaml:"chartHome"`
	HelmHome     string     `yaml:"helmHome"`
	Values       string     `yaml:"values"`
	ValuesLocal  *node.Node `yaml:"valuesLocal"`
	ValuesMerge  string     `yaml:"valuesMerge"`
	ReleaseName  string     `yaml:"releaseName"`

	// These are accepted and have no effect, as in kustomize.
	ChartRepoName    string   `yaml:"chartRepoName"`
	HelmBin          string   `yaml:"helmBin"`
	ReleaseNamespace string   `yaml:"releaseNamespace"`
	ExtraArgs        []string `yaml:"extraArgs"`

	At report.Place
}

func (k *Kustomization) modernizeCharts() {
	var globals helmchart.Globals
	for _, old := range k.HelmChartInflationGenerator {
		globals.ChartHome, globals.ConfigHome = cmp.Or(old.ChartHome, globals.ChartHome), cmp.Or(old.HelmHome, globals.ConfigHome)
		k.HelmCharts = append(k.HelmCharts, Chart{At: old.At, Chart: helmchart.Chart{
			Name: old.ChartName, Version: old.ChartVersion, Repo: old.ChartRepoURL, ReleaseName: old.ReleaseName,
			ValuesFile: old.Values, ValuesInline: old.ValuesLocal, ValuesMerge: old.ValuesMerge,
		}})
	}
	k.HelmGlobals, k.HelmChartInflationGenerator = cmp.Or(k.HelmGlobals, globals), nil
}
