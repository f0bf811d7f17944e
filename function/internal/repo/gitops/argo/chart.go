package argo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/values"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// remoteChart returns the chart that a source takes from a chart repository, or one with no URL.
func remoteChart(source *node.Node) helmchart.Remote {
	remote := helmchart.Remote{
		URL:     source.Get("repoURL").TextOrEmpty(),
		Name:    source.Get("chart").TextOrEmpty(),
		Version: source.Get("targetRevision").TextOrEmpty(),
	}
	namesArtifact := remote.Name == "" && path.Clean(source.Get("path").TextOrEmpty()) == "." ||
		remote.Name != "" && strings.HasSuffix(remote.URL, "/"+remote.Name)
	switch {
	case strings.HasPrefix(remote.URL, "oci://") && namesArtifact:
		remote.Name, remote.MediaType = "", helmchart.MediaType
	case remote.Name == "":
		return helmchart.Remote{}
	case !strings.Contains(remote.URL, "://"):
		remote.URL = "oci://" + remote.URL
	}
	if strings.HasPrefix(remote.Version, "sha256:") {
		remote.Digest, remote.Version = remote.Version, ""
	}
	host, _ := hosts.Of(remote.URL)
	remote.PlainHTTP = host.SkipsProxy() // as docker assumes of a registry on this machine
	return remote
}

func isSurelyChart(source *node.Node) bool {
	return source.Get("chart").TextOrEmpty() != "" || isSet(source.Get("helm"))
}

// chart is a source that helm renders.
type chart struct {
	build      *gitops.Build
	release    helmchart.Release
	parameters []parameter
	source     *node.Node
}

// documents returns what the chart prints, placed at the values that it came from.
func (c chart) documents() ([]*node.Node, *report.Result) {
	b, release := c.build, c.release
	if len(release.APIVersions) == 0 {
		release.APIVersions = b.Object.CustomKinds
	}
	written := writtenValues(b, release, c.parameters)
	rendered, err := b.Object.Repo.Top.Render(release)
	if err == nil {
		return values.Trace(object.OpenLists(rendered.Documents), written), nil
	}
	failure := *report.From(err, report.HelmFailed, report.Place{})
	complaint := values.ComplaintIn(&failure)
	blamed, _ := complaint.Blame(written)
	if len(complaint) == 0 && release.Remote.URL != "" {
		if strings.Contains(failure.Message, "version") {
			blamed = c.source.Get("targetRevision").Origin()
		}
		if !isSurelyChart(c.source) {
			failure.Code, failure.Severity = report.ReleaseSkipped, report.Info
			failure.Notef(report.Place{}, "it is left out, since the artifact may hold plain manifests")
		}
	}
	failure.Place = cmp.Or(failure.Place, blamed, b.At)
	return nil, &failure
}

func (c chart) render(options engine.Options) *engine.Output {
	docs, failure := c.documents()
	if failure != nil {
		return &engine.Output{Results: report.Results{*failure}}
	}
	docs, warnings := lastOfEach(c.build.Object, withGeneratedNames(slices.Clone(docs)))
	output := buildPlain(c.build, docs, options)
	output.Results = append(output.Results, warnings...)
	return output
}

// mayPrintApplications tells an app of apps without running helm, which the search cannot wait for
// with every chart. argocd-apps is Argo CD's own chart for the purpose.
func (c chart) mayPrintApplications() bool {
	const wellKnown = "argocd-apps"
	if remote := c.release.Remote; remote.URL != "" {
		return path.Base(cmp.Or(remote.Name, remote.URL)) == wellKnown
	}
	files := c.build.Object.Repo.Files
	return slices.ContainsFunc(c.build.Reads, func(input string) bool {
		names, _ := files.Below(input) // the build reports a folder that cannot be listed
		return slices.ContainsFunc(append(names, input), func(name string) bool {
			text := string(files.Text(name, source.Skimmed))
			return strings.Contains(text, "kind: Application") || strings.Contains(text, wellKnown)
		})
	})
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
