// Package helmchart describes a chart as a kustomization names it, and as a pack stores its output.
package helmchart

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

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

// Globals is the helmGlobals of a kustomization.
type Globals struct {
	ChartHome  string `yaml:"chartHome"`
	ConfigHome string `yaml:"configHome"`
}

// Carried is what helm printed for a chart, with digests that tell when it is out of date.
type Carried struct {
	Name string `json:"name" yaml:"name"`
	// Folder is the end of the layer's path, which tells apart charts with the same inputs.
	Folder string `json:"folder,omitempty" yaml:"folder,omitempty"`
	// Inputs is a digest of the chart's settings and values.
	Inputs string `json:"inputs" yaml:"inputs"`
	// Source is a digest of the files of a local chart, without those that .helmignore lists.
	Source string `json:"source,omitempty" yaml:"source,omitempty"`
	Output string `json:"output" yaml:"output"`

	// LegacySource is Source as the first release computed it, with the ignored files. It is not stored.
	LegacySource string `json:"-" yaml:"-"`
	// LocalFolder is where a chart that has no repo is on this machine. It is not stored.
	LocalFolder string `json:"-" yaml:"-"`
	// ValuesFiles are the user's values files, as results show them. They are not stored.
	ValuesFiles []string `json:"-" yaml:"-"`
}

// KeepLegacyDigests gives each chart its legacy digest if that is the stored one, so that a package
// which has not changed is not rewritten.
func KeepLegacyDigests(charts, stored []Carried) {
	isStored := collect.Set(stored, func(chart Carried) string { return chart.Source })
	for i, chart := range charts {
		if chart.LegacySource != "" && isStored[chart.LegacySource] {
			charts[i].Source = chart.LegacySource
		}
	}
}

// The ways to combine valuesInline with the values file.
const (
	InlineWins = "override"
	FileWins   = "merge"
	InlineOnly = "replace"
)

// Validate refuses settings that helm must not be given.
func (c Chart) Validate() error {
	invalid := func(format string, args ...any) *report.Result {
		return report.Errorf(report.SpecInvalid, report.Place{}, format, args...)
	}
	switch {
	case c.Name == "":
		return invalid("the chart has no name")
	case strings.HasPrefix(c.Name, "-"):
		return invalid("the chart's name %q starts with a dash, so helm would take it for an option", c.Name)
	case strings.HasPrefix(c.ReleaseName, "-"):
		return invalid("the releaseName %q starts with a dash, so helm would take it for an option", c.ReleaseName)
	case c.Repo != "" && (strings.Contains(c.Name, "..") || strings.ContainsAny(c.Version, `/\`)):
		return invalid("the name and version of the chart %s would lead its download out of chartHome", c.Name)
	case !slices.Contains([]string{"", InlineWins, FileWins, InlineOnly}, c.ValuesMerge):
		return invalid("valuesMerge cannot be %q", c.ValuesMerge).Suggestf("use %s, %s or %s", InlineWins, FileWins, InlineOnly)
	case !c.ValuesInline.IsNull() && c.ValuesInline.Kind() != node.Map:
		return invalid("valuesInline is %s, where a map is needed", c.ValuesInline.Kind())
	}
	return nil
}

// Folder returns the reference to the chart's own folder, which is where kustomize keeps it.
func (c Chart) Folder(globals Globals) string {
	home := filepath.ToSlash(cmp.Or(globals.ChartHome, "charts"))
	if c.Repo != "" && c.Version != "" {
		return path.Join(home, c.Name+"-"+c.Version, c.Name)
	}
	return path.Join(home, c.Name)
}

// arguments is a command line of helm. Each value follows its own flag, so a value that starts
// with a dash is not taken for an option.
type arguments []string

func (a *arguments) value(flag string, values ...string) {
	for _, value := range values {
		if value != "" {
			*a = append(*a, flag, value)
		}
	}
}

func (a *arguments) toggle(flag string, on bool) {
	if on {
		*a = append(*a, flag)
	}
}

// TemplateArguments returns the command line that renders the chart.
func (c Chart) TemplateArguments(folder string, valuesFiles []string) []string {
	args := arguments{"template", cmp.Or(c.ReleaseName, "--generate-name"), folder}
	args.value("--namespace", c.Namespace)
	args.value("--name-template", c.NameTemplate)
	args.value("-f", valuesFiles...)
	args.value("--api-versions", c.APIVersions...)
	args.value("--kube-version", c.KubeVersion)
	args.toggle("--include-crds", c.IncludeCRDs)
	args.toggle("--skip-tests", c.SkipTests)
	args.toggle("--no-hooks", c.SkipHooks)
	args.toggle("--debug", c.Debug)
	args.toggle("--devel", c.Devel)
	return args
}

// PullArguments returns the command line that downloads the chart.
func (c Chart) PullArguments(into string) []string {
	args := arguments{"pull", "--untar", "--untardir", into}
	if strings.HasPrefix(c.Repo, "oci://") {
		args = append(args, strings.TrimSuffix(c.Repo, "/")+"/"+c.Name)
	} else {
		args = append(args, "--repo", c.Repo, c.Name)
	}
	args.value("--version", c.Version)
	args.toggle("--devel", c.Devel)
	return args
}
