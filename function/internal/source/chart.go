package source

import "github.com/laminate-fn/laminate/function/internal/node"

// Chart is an entry of helmCharts.
type Chart struct {
	Name                  string     `yaml:"name"`
	Version               string     `yaml:"version"`
	Repo                  string     `yaml:"repo"`
	ReleaseName           string     `yaml:"releaseName"`
	Namespace             string     `yaml:"namespace"`
	AdditionalValuesFiles []string   `yaml:"additionalValuesFiles"`
	ValuesFile            string     `yaml:"valuesFile"`
	ValuesInline          *node.Node `yaml:"valuesInline"`
	ValuesMerge           string     `yaml:"valuesMerge"`
	IncludeCRDs           bool       `yaml:"includeCRDs"`
	SkipHooks             bool       `yaml:"skipHooks"`
	APIVersions           []string   `yaml:"apiVersions"`
	KubeVersion           string     `yaml:"kubeVersion"`
	NameTemplate          string     `yaml:"nameTemplate"`
	SkipTests             bool       `yaml:"skipTests"`
	Debug                 bool       `yaml:"debug"`
	Devel                 bool       `yaml:"devel"`
}

// HelmGlobals is the helmGlobals of a kustomization.
type HelmGlobals struct {
	ChartHome  string `yaml:"chartHome"`
	ConfigHome string `yaml:"configHome"`
}
