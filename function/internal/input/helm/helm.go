// Package helm renders charts by running helm: those of helmCharts, which may also come from their
// carried output, and those of a controller's releases, whose output it caches.
package helm

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/chartrepo"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Options holds kustomize's flags for helm.
type Options struct {
	Enabled bool
	// Command is the program to run; "" is "helm".
	Command string
	// APIVersions and KubeVersion apply to a chart that names none of its own.
	APIVersions []string
	KubeVersion string
	Debug       bool
	// Steady is for a comparison: what a chart draws at random or from the clock becomes a placeholder.
	Steady bool
}

// Cluster is what the chart of a release sees as its Capabilities.
type Cluster struct {
	Version string
	// APIVersions has entries such as policy/v1 and policy/v1/PodDisruptionBudget.
	APIVersions []string
}

// Inflater is a source.Inflater for one source.Loader.
type Inflater struct {
	Options Options
	// Network says how charts are pulled. It is nil inside the function, where helm is never enabled.
	Network *fetch.Network
	// Carried is the output to use while helm is not enabled.
	Carried []helmchart.Carried
	// Repositories and Cluster are for releases.
	Repositories *chartrepo.Client
	Cluster      func() Cluster
	// Progress, if set, is told when helm starts and ends on a chart, from several goroutines.
	Progress func(what string, done bool)

	inflations   parallel.Memo[inflationKey, *inflation]
	pulls        parallel.Memo[string, struct{}]
	charts       parallel.Memo[chartKey, *loadedChart]
	schemaChecks parallel.Memo[*loadedChart, struct{}]
	identities   parallel.Memo[string, string]
	// rendered has as its keys each *loadedChart whose CRDs an output lacks.
	rendered sync.Map
}

// Enabled reports whether helm may run.
func (i *Inflater) Enabled() bool { return i.Options.Enabled }

func (i *Inflater) command() string { return cmp.Or(i.Options.Command, "helm") }

// release is a chart as one layer uses it.
type release struct {
	helmchart.Chart
	inflater *Inflater
	globals  helmchart.Globals
	layer    *source.Dir
	ref      string // from the layer to the chart's folder
	shown    string // the chart as results show it, if it has no ref
	values   []valuesFile
	result   *report.Result // about a values file
	// private has the texts that the chart gets from files that git ignores.
	private []string
	// crds are the files of the chart's crds folders, if the output lacks them.
	crds []*report.File
	// chance is noted only for a steady output, and timeZone is then that of the rendering under way.
	chance   chance
	timeZone string
	// timeout is helm's, if it is not the default.
	timeout time.Duration
}

type inflationKey struct {
	layer  *source.Dir
	inputs string
}

type inflation struct {
	carried helmchart.Carried
	release *release
	file    *source.File
}

// Inflate returns the documents of a chart. It renders each once for a layer and its settings.
func (i *Inflater) Inflate(ctx context.Context, layer *source.Dir, chart helmchart.Chart, globals helmchart.Globals) (*source.File, error) {
	if err := chart.Validate(); err != nil {
		return nil, err
	}
	r := &release{Chart: chart, inflater: i, globals: globals, layer: layer, ref: chart.Folder(globals)}
	if !i.Options.Enabled && len(i.Carried) == 0 {
		return nil, r.helmNotEnabled()
	}
	if err := r.readValues(); err != nil {
		return nil, err
	}
	inputs := r.inputsDigest()
	inflated, err := i.inflations.Get(inflationKey{layer, inputs}, func() (*inflation, error) { return r.inflate(ctx, inputs) })
	if err != nil {
		return nil, err
	}
	return inflated.file, nil
}

func (r *release) inflate(ctx context.Context, inputs string) (*inflation, error) {
	carried, err := r.findCarried(inputs)
	if err != nil && r.inflater.Options.Enabled {
		carried = helmchart.Carried{Name: r.Name, Inputs: inputs}
		carried.Output, carried.Source, err = r.render(ctx)
	}
	if err != nil {
		return nil, report.From(fspath.WithoutPath(err), report.HelmFailed, report.Place{})
	}
	file, err := r.parse(carried.Output)
	return &inflation{carried: carried, release: r, file: file}, err
}

// parse takes what draw returns.
func (r *release) parse(draws string) (*source.File, error) {
	output, second, _ := strings.Cut(draws, betweenDraws)
	content := source.Content{Data: []byte(output), Result: r.result}
	file, err := source.NewFile(r.displayPath()+" (helm output)", content, source.Parsed)
	file.Source.Printed = true
	if others, err := node.Parse(&report.File{Text: []byte(second)}); err == nil {
		steadyDocuments(file.Documents, others)
	}
	r.markSecrets(file)
	return file, err
}

// displayPath is the chart's folder as results show it.
func (r *release) displayPath() string {
	if r.shown != "" || fspath.IsAbsolute(r.ref) { // the same wherever the layer is
		return cmp.Or(r.shown, r.Name)
	}
	return r.layer.Display(r.ref)
}

func (r *release) inRemoteLayer() bool {
	_, _, _, remote := r.layer.Repo()
	return remote
}

func (r *release) helmNotEnabled() error {
	result := report.Errorf(report.NotEnabled, report.Place{}, "the chart %s needs helm, which runs only with --enable-helm", r.Name)
	if r.inflater.Network != nil {
		return result.Suggestf("add --enable-helm")
	}
	return result.Suggestf("the function never runs helm: run `laminate pack` or `laminate adopt` with --enable-helm, which carry the chart's output along")
}
