package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/values"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// firstGeneration stands for that of a HelmChart, which only the cluster knows.
const firstGeneration = "1"

// chartSource is a release's chart as source-controller provides it.
type chartSource struct {
	// request says which chart to render, and top is the folder that its paths start at.
	request helmchart.Release
	top     *source.Dir
	// definition differs whenever the request or Flux's copy of the repository does.
	definition string
	// reads and copy are set for a chart of this repository.
	reads []string
	copy  *gitops.Package
	// refusals say why Flux would not provide it.
	refusals []*report.Result
}

// chartOf follows a HelmRelease to its chart, or says why that is not known.
func chartOf(o *gitops.Object) (*chartSource, gitops.Reason) {
	chartRef := o.Doc.Get("spec", "chartRef")
	if chartRef.IsEmpty() {
		return fromHelmChart(o, o.ID, o.Doc.Get("spec", "chart", "spec"))
	}
	ref := reference(o.ID, sourceGroup, chartRef)
	if ref.Kind != ociRepositoryKind && ref.Kind != helmChartKind {
		return nil, gitops.UnknownSource
	}
	switch doc := o.LookUp(ref); {
	case doc == nil:
		return nil, gitops.UnknownSource
	case ref.Kind == helmChartKind:
		return fromHelmChart(o, resource.ID{Namespace: ref.Namespace}, doc.Get("spec"))
	default:
		return fromOCIRepository(o, doc.Get("spec"))
	}
}

func fromOCIRepository(o *gitops.Object, settings *node.Node) (*chartSource, gitops.Reason) {
	c := &chartSource{top: o.Repo.Top}
	remote := helmchart.Remote{
		URL:       settings.Get("url").TextOrEmpty(),
		TagFilter: settings.Get("ref", "semverFilter").TextOrEmpty(),
		MediaType: settings.Get("layerSelector", "mediaType").TextOrEmpty(),
		PlainHTTP: node.AsYAML11(settings.Get("insecure")).Bool(),
	}
	remote.Digest = settings.Get("ref", "digest").TextOrEmpty()
	if remote.Version = settings.Get("ref", "semver").TextOrEmpty(); remote.Version == "" {
		remote.Tag = cmp.Or(settings.Get("ref", "tag").TextOrEmpty(), "latest")
	}
	c.request.VersionFromArtifact = true
	return c.withRemote(remote)
}

// fromHelmChart takes the spec of a HelmChart, or the template of one in a HelmRelease.
func fromHelmChart(o *gitops.Object, holder resource.ID, settings *node.Node) (*chartSource, gitops.Reason) {
	c, ref := &chartSource{top: o.Repo.Top}, reference(holder, sourceGroup, settings.Get("sourceRef"))
	if holdsVariable(edit.Only(settings, "chart", "valuesFiles")) {
		return nil, gitops.UnknownPath
	}
	// Only the beta versions of the API have valuesFile.
	for _, file := range append([]*node.Node{settings.Get("valuesFile")}, settings.Get("valuesFiles").Items()...) {
		if file.TextOrEmpty() != "" {
			c.request.BuildMetadata = firstGeneration
			c.request.Defaults = append(c.request.Defaults, helmchart.Values{
				File: file.Text(), At: file, InChart: ref.Kind != gitRepositoryKind,
				Optional: node.AsYAML11(settings.Get("ignoreMissingValuesFiles")).Bool(),
			})
		}
	}
	if ref.Kind == gitRepositoryKind {
		return c.inRepository(o, originOf(o, ref), settings)
	}
	if ref.Kind != helmRepositoryKind {
		return nil, gitops.UnknownSource
	}
	repository := o.LookUp(ref).Get("spec")
	c.definition, c.refusals = string(node.AppendJSON(nil, settings)), typeMismatch(repository)
	return c.withRemote(helmchart.Remote{
		URL:       repository.Get("url").TextOrEmpty(),
		Name:      settings.Get("chart").TextOrEmpty(),
		Version:   settings.Get("version").TextOrEmpty(),
		PlainHTTP: node.AsYAML11(repository.Get("insecure")).Bool(),
	})
}

// typeMismatch takes the spec of a HelmRepository, whose type must fit its URL.
func typeMismatch(repository *node.Node) []*report.Result {
	url, kind := repository.Get("url"), repository.Get("type").TextOrEmpty()
	if strings.HasPrefix(url.Text(), "oci://") == (kind == "oci") || gitops.HasPlaceholder(kind) {
		return nil
	}
	return []*report.Result{report.Errorf(report.SpecInvalid, url.Origin(),
		"Flux refuses a HelmRepository that has only one of type: oci and an oci:// URL").
		Suggestf("give it both for a registry, and else neither")}
}

func (c *chartSource) withRemote(remote helmchart.Remote) (*chartSource, gitops.Reason) {
	if remote.URL == "" || gitops.HasPlaceholder(remote.URL+remote.Version+remote.Tag+remote.Digest) {
		return nil, gitops.UnknownSource
	}
	c.request.Remote = remote
	c.definition += fmt.Sprintf("%#v", remote)
	return c, ""
}

func (c *chartSource) inRepository(o *gitops.Object, from origin, settings *node.Node) (*chartSource, gitops.Reason) {
	folder := fromTop(settings.Get("chart").TextOrEmpty())
	switch {
	case from.leftAlone != "":
		return nil, from.leftAlone
	case o.MayLack(folder, from.relation):
		return nil, gitops.FolderElsewhere
	}
	files := artifactOf(o.Repo, from.gitRepository)
	c.request.Path, c.top = folder, o.Copy(files.String(), files.filter())
	c.definition = string(node.AppendJSON(nil, settings)) + files.String()
	c.reads = o.Repo.Files.ChartInputs(folder)
	for _, file := range c.request.Defaults {
		c.reads = append(c.reads, fromTop(file.File))
	}
	if settings.Get("reconcileStrategy").Text() == "Revision" {
		// Both versions of a comparison get the work tree's commit, or every release would differ.
		const digits = 12
		commit := (o.Repo.Clone().Commit() + strings.Repeat("0", digits))[:digits]
		c.request.BuildMetadata = strings.TrimSuffix(commit+"."+c.request.BuildMetadata, ".")
		return c, ""
	}
	chart, err := helmchart.ReadMetadata(func(name string) []byte {
		return o.Repo.Files.Text(path.Join(folder, name), source.Exact)
	})
	if err == nil && chart.Version != "" {
		c.copy = &gitops.Package{
			Key: fmt.Sprintf("%q %q %s", chart.Name, chart.Version, node.AppendJSON(nil, settings)),
			Stale: report.Warnf(report.ChartStale, settings.Get("chart").Origin(),
				"Flux will not deploy the edit to the chart %s, since its version is still %s",
				chart.Name, chart.Version).
				Suggestf("raise the version in %s, or set reconcileStrategy: Revision",
					o.Repo.Top.Display(path.Join(folder, "Chart.yaml"))),
		}
	}
	return c, ""
}

// defaults returns the values of the valuesFiles that are in this repository, for blame alone.
func (c *chartSource) defaults() (merged *node.Node) {
	inGit := slices.DeleteFunc(slices.Clone(c.request.Defaults), func(v helmchart.Values) bool { return v.InChart })
	for _, given := range inGit {
		if file, err := c.top.YAML(fromTop(given.File)); err == nil && !file.Private && len(file.Documents) > 0 {
			merged = values.Merge(merged, file.Documents[0])
		}
	}
	return merged
}

// fromTop keeps a path inside the repository as Flux does, by ignoring a leading "/" or "..".
func fromTop(written string) string { return path.Join(".", path.Clean("/"+written)) }
