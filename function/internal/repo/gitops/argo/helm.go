package argo

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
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
	case awaitsMetadata(o, source.Get("helm")):
		return gitops.UnknownValues
	case hasPlaceholder(o, remote.URL+remote.Name+remote.Version):
		return gitops.UnknownSource
	}
	if remote.URL == "" {
		b.Reads = append(b.Reads, o.Repo.Files.ChartInputs(b.Folder)...)
	}
	b.Input.Dir = nil
	b.Rules = rules{build: b, inputs: fmt.Sprintf("%q", b.Reads)}
	c := chart{build: b, release: release, parameters: s.Parameters, source: source}
	if b.Render = c.render; !b.Results.Failed() && c.mayPrintApplications() {
		b.Objects, _ = c.documents() // the build reports a failure
	}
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
