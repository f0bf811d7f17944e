package argo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/values"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// helmSettings is an Application's source.helm.
type helmSettings struct {
	ReleaseName string `yaml:"releaseName"`
	Namespace   string `yaml:"namespace"`

	ValueFiles              []spec.Text `yaml:"valueFiles"`
	IgnoreMissingValueFiles bool        `yaml:"ignoreMissingValueFiles"`
	Values                  spec.Text   `yaml:"values"`
	ValuesObject            *node.Node  `yaml:"valuesObject"`
	Parameters              []parameter `yaml:"parameters"`
	FileParameters          []struct {
		Name string    `yaml:"name"`
		Path spec.Text `yaml:"path"`
	} `yaml:"fileParameters"`

	KubeVersion          string   `yaml:"kubeVersion"`
	APIVersions          []string `yaml:"apiVersions"`
	SkipCRDs             bool     `yaml:"skipCrds"`
	SkipTests            bool     `yaml:"skipTests"`
	SkipSchemaValidation bool     `yaml:"skipSchemaValidation"`

	// These choose the helm program, and where its credentials go.
	Version         string `yaml:"version"`
	PassCredentials bool   `yaml:"passCredentials"`
}

// parameter is one --set, or with ForceString one --set-string.
type parameter struct {
	Name        string `yaml:"name"`
	Value       string `yaml:"value"`
	ForceString bool   `yaml:"forceString"`
	At          report.Place
}

// argument keeps helm from splitting the value at commas, unless it is a list such as {a,b}.
func (p parameter) argument() string {
	if strings.HasPrefix(p.Value, "{") && strings.HasSuffix(p.Value, "}") {
		return p.Name + "=" + p.Value
	}
	return p.Name + "=" + strings.NewReplacer(`\,`, `\,`, ",", `\,`).Replace(p.Value)
}

// remoteChart returns the chart that a source takes from a chart repository, or one with no URL.
func remoteChart(source *node.Node) helmchart.Remote {
	url, name := source.Get("repoURL").TextOrEmpty(), source.Get("chart").TextOrEmpty()
	version := source.Get("targetRevision").TextOrEmpty()
	isArtifact := strings.HasPrefix(url, "oci://") &&
		(name == "" && isSet(source.Get("helm")) || name != "" && strings.HasSuffix(url, "/"+name))
	switch {
	case isArtifact && strings.HasPrefix(version, "sha256:"):
		return helmchart.Remote{URL: url, Digest: version}
	case isArtifact:
		return helmchart.Remote{URL: url, Version: version}
	case name == "":
		return helmchart.Remote{}
	case !strings.Contains(url, "://"):
		url = "oci://" + url
	}
	return helmchart.Remote{URL: url, Name: name, Version: version}
}

// planHelm makes a build render a remote chart, or else the one in its folder.
func planHelm(b *gitops.Build, source *node.Node, remote helmchart.Remote) gitops.Reason {
	o := b.Object
	var s helmSettings
	b.Report(spec.DecodeLoosely(source.Get("helm"), &s)...)
	release := helmchart.Release{
		Name:        cmp.Or(s.ReleaseName, o.ID.Name),
		Namespace:   cmp.Or(s.Namespace, destinationNamespace(o).TextOrEmpty()),
		Path:        b.Folder,
		Remote:      remote,
		KubeVersion: s.KubeVersion, APIVersions: s.APIVersions,
		IncludeCRDs: !s.SkipCRDs, SkipTests: s.SkipTests, SkipSchemaValidation: s.SkipSchemaValidation,
	}
	files := valueFiles{build: b, environment: buildEnvironment(b, source), inRemoteChart: remote.URL != ""}
	if files.revision = gitops.SameBranch; remote.URL == "" {
		files.revision = o.Repo.Clone().RelationTo(source.Get("targetRevision").TextOrEmpty())
	}
	release.Values = append(files.resolve(s.ValueFiles, s.IgnoreMissingValueFiles), s.inlineValues(b)...)
	for i := range s.Parameters {
		p := &s.Parameters[i]
		if p.Value = files.environment.expand(p.Value); p.ForceString {
			release.SetString = append(release.SetString, p.argument())
		} else {
			release.Set = append(release.Set, p.argument())
		}
	}
	for _, parameter := range s.FileParameters {
		release.SetLiteral = append(release.SetLiteral, parameter.Name+"="+files.text(parameter.Path))
	}
	switch {
	case !o.Repo.Top.RendersCharts():
		return gitops.NeedsHelm // by now its value files count as used
	case files.unknown != "":
		return files.unknown
	case hasPlaceholder(o, remote.URL+remote.Name+remote.Version):
		return gitops.UnknownSource
	}
	if remote.URL == "" {
		b.Reads = append(b.Reads, o.Repo.Files.ChartInputs(b.Folder)...)
	}
	b.Input.Dir = nil
	b.Rules = rules{build: b, inputs: fmt.Sprintf("%q", b.Reads)}
	b.Render = func(options engine.Options) *engine.Output { return renderChart(b, release, s.Parameters, options) }
	return ""
}

// inlineValues returns valuesObject, or else values.
func (s helmSettings) inlineValues(b *gitops.Build) []helmchart.Values {
	tree := s.ValuesObject
	if tree.IsNull() && s.Values.Value != "" {
		docs, err := node.ParseEmbedded(s.Values.Node)
		if err != nil {
			b.Report(report.From(err, report.YAMLInvalid, s.Values.At()))
		} else if len(docs) > 0 {
			tree = node.AsYAML11(docs[0])
		}
	}
	if tree.IsNull() {
		return nil
	}
	if tree.Kind() != node.Map {
		b.Report(report.Errorf(report.SpecInvalid, tree.Origin(),
			"these values are %s, but must be a map", tree.Kind()))
	}
	return []helmchart.Values{{Tree: tree}}
}

func renderChart(
	b *gitops.Build, release helmchart.Release, parameters []parameter, options engine.Options,
) *engine.Output {
	written := writtenValues(b, release, parameters)
	rendered, err := b.Object.Repo.Top.Render(release)
	if err != nil {
		failure := report.From(err, report.HelmFailed, report.Place{})
		blamed, _ := values.ComplaintIn(failure).Blame(written)
		failure.Place = cmp.Or(failure.Place, blamed, b.At)
		return &engine.Output{Results: report.Results{*failure}}
	}
	docs := values.Trace(object.OpenLists(rendered.Documents), written)
	docs, warnings := lastOfEach(b.Object, withGeneratedNames(slices.Clone(docs)))
	output := buildPlain(b, docs, options)
	output.Results = append(output.Results, warnings...)
	return output
}

// writtenValues merges the values that the repository gives a chart. They serve only to place results,
// so what cannot be read is left for helm to report.
func writtenValues(b *gitops.Build, release helmchart.Release, parameters []parameter) *node.Node {
	merged := node.NewMap(b.At)
	for _, v := range release.Values {
		if v.Tree == nil && !v.InChart {
			if file, err := b.Object.Repo.Top.YAML("./" + v.File); err == nil && len(file.Documents) > 0 {
				v.Tree = file.Documents[0]
			}
		}
		if v.Tree.Kind() == node.Map {
			merged = values.Merge(merged, v.Tree)
		}
	}
	for _, p := range parameters {
		assignments, _ := values.ParseSet(p.argument(), p.ForceString, p.At)
		for _, assignment := range assignments {
			if changed, err := assignment.Apply(merged); err == nil {
				merged = changed
			}
		}
	}
	return merged
}
