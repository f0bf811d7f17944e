package host

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// addOverlays renders each Overlay of the folder that the config names, as if it had a step of its
// own in add mode. kpt then starts one process and sends the package once, however many there are.
func (r *run) addOverlays(ctx context.Context) content {
	runs := r.overlayRuns()
	if r.log.Failed() {
		return content{}
	}
	outputs := make([]*engine.Output, len(runs))
	parallel.Each(len(runs), 1, func(i int) bool {
		if !runs[i].log.Failed() {
			outputs[i] = runs[i].build(ctx)
		}
		return ctx.Err() == nil
	})

	added := r.newAddition(collect.Map(runs, (*run).owner)...)
	builds := make([]report.Build, len(runs))
	for i, single := range runs {
		if output := outputs[i]; output != nil {
			single.built = output.Results
			single.addTo(added, output.Resources)
		}
		builds[i] = report.Build{Path: cmp.Or(single.overlay.Path.Value, single.config.path), Results: single.results()}
	}
	r.built = report.Merge(builds)
	return content{styled: added.items}
}

// overlayRuns returns a configured run for each Overlay in the folder. One that is the config of
// another step is left to that step.
func (r *run) overlayRuns() (runs []*run) {
	folder := r.overlay.Overlays
	configs := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool {
		return it.path == "" || path.Dir(it.path) != path.Clean(folder.Value) || it.kind() != config.OverlayKind || it.group() != config.Group
	})
	if len(configs) == 0 {
		r.log.Add(report.Errorf(report.ConfigInvalid, folder.At(), "the function received no Overlay from the folder %s", folder.Value).
			Suggestf("run `laminate adopt` to write one, and check that neither .krmignore nor the step's selectors hide that folder"))
	}
	stepConfigs, byOwner := r.stepConfigs(), map[string]*run{}
	for _, it := range configs {
		if stepConfigs[it.path] {
			continue
		}
		single := r.withConfig(it)
		if mode := single.overlay.Mode; mode.Value != "" && mode.Value != config.Add {
			single.log.Add(report.Errorf(report.ConfigInvalid, mode.At(), "an Overlay that shares a step with others cannot have mode %s", mode.Value).
				Suggestf("remove mode, or give this Overlay a step of its own with configPath"))
		}
		if other := byOwner[single.owner()]; other != nil && !single.log.Failed() {
			single.log.Add(report.Errorf(report.OutputConflict, it.place(), "this Overlay and %s both render into %s", other.config.path, single.owner()).
				Suggestf("give one of them another name or output"))
		}
		byOwner[single.owner()], runs = single, append(runs, single)
	}
	return runs
}

// withConfig returns a run of another config on the same items.
func (r *run) withConfig(it *item) *run {
	own := *r.request
	own.config = it
	other := &run{request: &own, options: r.options, files: r.files}
	other.decodeConfig()
	return other
}
