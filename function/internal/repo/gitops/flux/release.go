package flux

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/values"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// releaseSpec is the part of a HelmRelease's spec, besides its chart and its inline values, that
// decides what it deploys.
type releaseSpec struct {
	ReleaseName        string            `yaml:"releaseName"`
	TargetNamespace    spec.Text         `yaml:"targetNamespace"`
	ValuesFrom         []valuesReference `yaml:"valuesFrom"`
	PostRenderers      []*node.Node      `yaml:"postRenderers"`
	PostRenderStrategy string            `yaml:"postRenderStrategy"`
	CommonMetadata     commonMetadata    `yaml:"commonMetadata"`
}

// release is what helm-controller does with one HelmRelease.
type release struct {
	build  *gitops.Build
	object *gitops.Object
	spec   releaseSpec
	chart  *chartSource
	values releaseValues
}

func planRelease(o *gitops.Object) gitops.Plan {
	written := o.Doc.Get("spec")
	switch {
	case written.Get("chartRef").IsEmpty() && written.Get("chart", "spec", "sourceRef").IsEmpty():
		return gitops.Plan{} // it is a patch
	case !o.Repo.Top.RendersCharts():
		return gitops.Plan{LeftAlone: gitops.HelmNotEnabled}
	}
	chart, leftAlone := chartOf(o)
	if leftAlone != "" {
		return gitops.Plan{LeftAlone: leftAlone}
	}
	b := o.NewBuild(spec.Text{})
	r := &release{build: b, object: o, chart: chart}
	b.Report(spec.DecodeLoosely(edit.Only(written, "releaseName", "targetNamespace", "valuesFrom",
		"postRenderers", "postRenderStrategy", "commonMetadata"), &r.spec)...)
	b.Report(chart.refusals...)
	if !written.Get("chartRef").IsEmpty() && !written.Get("chart").IsNull() && !o.Doubtful {
		b.Report(report.Errorf(report.SpecInvalid, written.Key("chartRef").Origin(),
			"Flux refuses a HelmRelease that has both chart and chartRef").Suggestf("remove one of them"))
	}
	r.gatherValues()
	b.Rules, b.Render, b.Reads, b.Package = r, r.render, chart.reads, chart.copy
	return gitops.Plan{Builds: []*gitops.Build{b}}
}

func (r *release) setting(keys ...string) *node.Node {
	return node.AsYAML11(r.object.Doc.Get("spec").Get(keys...))
}

// name is that of the Helm release.
func (r *release) name() string {
	name := r.object.ID.Name
	if target := r.spec.TargetNamespace.Value; target != "" {
		name = target + "-" + name
	}
	name = cmp.Or(r.spec.ReleaseName, name)
	const longest, kept, hashBytes = 53, 40, 6
	if len(name) <= longest {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	return name[:kept] + "-" + hex.EncodeToString(hash[:hashBytes])
}

func (r *release) namespace() string {
	return cmp.Or(r.spec.TargetNamespace.Value, r.object.ID.Namespace, "default")
}

// Preview implements gitops.Rules.
func (*release) Preview(docs []*node.Node) []*node.Node { return docs }

// Resolve implements gitops.Rules.
func (r *release) Resolve() string {
	return fmt.Sprintf("%q %q %s %v %t %t", r.object.ID.Namespace, r.chart.definition,
		node.AppendJSON(nil, r.values.tree), r.values.integers, r.build.LacksValues, r.values.awaitsVariables)
}

// Finish implements gitops.Rules.
func (r *release) Finish(output *engine.Output) {
	for _, resource := range output.Resources {
		resource.Literal = !r.values.awaitsVariables
	}
}

func (r *release) render(options engine.Options) *engine.Output {
	request := r.request()
	known := values.Merge(r.chart.defaults(), r.values.tree)
	isPartial := r.build.LacksValues || r.values.awaitsVariables
	rendered, err := r.chart.top.Render(request)
	if err != nil && isPartial && !request.SkipSchemaValidation {
		if _, isSure := complaintIn(err).Blame(known); !isSure {
			request.SkipSchemaValidation = true
			rendered, err = r.chart.top.Render(request)
		}
	}
	if err != nil {
		failure := report.From(err, report.HelmFailed, report.Place{})
		at, isSure := complaintIn(err).Blame(known)
		if isPartial && !isSure && len(complaintIn(err)) > 0 {
			return r.leftOut()
		}
		failure.Place = cmp.Or(failure.Place, at, r.blameChart(failure))
		r.maskSecrets(failure, request)
		return &engine.Output{Results: report.Results{*failure.About(r.object.ID.Ref(), "")}}
	}
	output := r.postRender(values.Trace(r.withSecretsMarked(rendered, request), known), options)
	for i, result := range output.Results {
		if result.Code == report.ResourceDuplicate {
			output.Results[i].Suggestf("Flux refuses that, though helm template prints both")
		}
	}
	if isPartial && output.Results.Failed() && !hasFaultOfItsOwn(output.Results) {
		return r.leftOut()
	}
	return output
}

// withSecretsMarked renders a release that takes values from a Secret once more, to learn where those went.
// If it renders with no others, they may be anywhere.
func (r *release) withSecretsMarked(rendered *source.Rendered, request helmchart.Release) []*node.Node {
	if len(node.SecretsIn(r.values.tree)) == 0 {
		return rendered.Documents
	}
	rendered.Source.Conceal(0, math.MaxInt)
	request.SkipSchemaValidation = true
	for _, control := range values.Controls(r.values.tree) {
		if other, err := r.chart.top.Render(r.withValues(request, control)); err == nil {
			return values.MarkDerived(rendered.Documents, other.Documents)
		}
	}
	return values.MarkDerived(rendered.Documents, nil)
}

// maskSecrets does the same for what helm has said of a release that fails.
func (r *release) maskSecrets(failure *report.Result, request helmchart.Release) {
	if len(node.SecretsIn(r.values.tree)) == 0 || len(values.ComplaintIn(failure)) == 0 {
		return
	}
	var others []values.Complaint
	for _, control := range values.Controls(r.values.tree) {
		if _, err := r.chart.top.Render(r.withValues(request, control)); err != nil {
			others = append(others, complaintIn(err))
		}
	}
	values.MaskDerived(failure, others)
}

func (r *release) withValues(request helmchart.Release, tree *node.Node) helmchart.Release {
	request.Values, request.Set = []helmchart.Values{{Tree: tree}}, r.values.setArguments(tree)
	return request
}

func (r *release) request() helmchart.Release {
	request := r.withValues(r.chart.request, r.values.tree)
	request.Name, request.Namespace = r.name(), r.namespace()
	request.APIVersions = r.object.CustomKinds
	request.SkipSchemaValidation = r.setting("install", "disableSchemaValidation").Bool()
	request.IncludeCRDs = r.installsCRDs()
	return request
}

func (r *release) installsCRDs() bool {
	if policy := r.setting("install", "crds").TextOrEmpty(); policy != "" {
		return policy != "Skip"
	}
	return !r.setting("install", "skipCRDs").Bool()
}

func complaintIn(err error) values.Complaint {
	return values.ComplaintIn(report.From(err, report.HelmFailed, report.Place{}))
}

// blameChart returns the field that names a chart which cannot be had, or no place if helm has had it.
func (r *release) blameChart(failure *report.Result) report.Place {
	chart := r.object.Doc.Get("spec", "chart", "spec")
	switch version := chart.Get("version"); {
	case len(values.ComplaintIn(failure)) > 0:
		return report.Place{}
	case version.TextOrEmpty() != "" && strings.Contains(failure.Message, "version"):
		return version.Origin()
	}
	return cmp.Or(chart.Get("chart"), r.object.Doc.Get("spec", "chartRef", "name")).Origin()
}

// hasFaultOfItsOwn reports whether a post-renderer is wrong whatever the chart prints.
func hasFaultOfItsOwn(results report.Results) bool {
	for _, failure := range results.Errors() {
		if failure.Place.IsLocal() && (failure.Code == report.SpecInvalid || failure.Code == report.YAMLInvalid) {
			return true
		}
	}
	return false
}

// leftOut is the output of a release that fails for what may be the want of its values.
func (r *release) leftOut() *engine.Output {
	result := report.Infof(report.ReleaseSkipped, r.values.unknownAt,
		"%s is left out, since it does not render without the values that only its cluster has", r.object.ID)
	return &engine.Output{Results: report.Results{*result.About(r.object.ID.Ref(), "")}}
}
