package source

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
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

// HelmGlobals is the helmGlobals of a kustomization.
type HelmGlobals struct {
	ChartHome  string `yaml:"chartHome"`
	ConfigHome string `yaml:"configHome"`
}

// The ways to combine valuesInline with the values file.
const (
	inlineWins = "override"
	fileWins   = "merge"
	inlineOnly = "replace"
)

func (c Chart) validate() error {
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
	case !slices.Contains([]string{"", inlineWins, fileWins, inlineOnly}, c.ValuesMerge):
		return invalid("valuesMerge cannot be %q", c.ValuesMerge).Suggestf("use %s, %s or %s", inlineWins, fileWins, inlineOnly)
	case !c.ValuesInline.IsNull() && c.ValuesInline.Kind() != node.Map:
		return invalid("valuesInline is %s, where a map is needed", c.ValuesInline.Kind())
	}
	return nil
}

// folder returns the reference to the chart's own folder, which is where kustomize keeps it.
func (c Chart) folder(globals HelmGlobals) string {
	home := filepath.ToSlash(cmp.Or(globals.ChartHome, "charts"))
	if c.Repo != "" && c.Version != "" {
		return path.Join(home, c.Name+"-"+c.Version, c.Name)
	}
	return path.Join(home, c.Name)
}

// withDefaults fills in what the command line says of every chart.
func (c Chart) withDefaults(flags Helm) Chart {
	if len(c.APIVersions) == 0 {
		c.APIVersions = flags.APIVersions
	}
	c.KubeVersion, c.Debug = cmp.Or(c.KubeVersion, flags.KubeVersion), c.Debug || flags.Debug
	return c
}

// arguments is a command line of helm. Each value follows its own flag, which takes it whatever it
// starts with.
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

func (c Chart) templateArguments(folder string, valuesFiles []string) arguments {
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

func (c Chart) pullArguments(into string) arguments {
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
