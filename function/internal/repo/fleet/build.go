package fleet

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
)

// Builder builds overlays with one set of options.
type Builder struct {
	Options engine.Options
	// Progress, if set, is told how many overlays are done. Calls do not overlap.
	Progress func(done, total int)
}

// Build builds one target. Even a fault in laminate is only that target's error.
func (b Builder) Build(target Target) (output *engine.Output) {
	defer func() {
		if cause := recover(); cause != nil {
			fault := report.Errorf(report.InternalError, report.Place{}, "laminate has a fault, met in %s: %v", target.Name, cause).
				Suggestf("please report it, with the smallest tree that causes it")
			output = &engine.Output{Results: report.Results{*fault}}
		}
	}()
	if target.Results.Failed() {
		return &engine.Output{Results: target.Results}
	}
	if target.IsChart() {
		output = target.Render(b.Options)
	} else {
		input := engine.Input{Dir: target.Dir, Spec: target.Spec, Items: target.Items, Controller: target.Controller}
		output = engine.Build(input, b.Options)
	}
	if target.PostProcess != nil {
		target.PostProcess(output)
	}
	if target.IsChart() {
		target.placeAtObject(output.Results)
	}
	output.Results = slices.Concat(target.Results, output.Results)
	return output
}

// Each calls work for each of so many overlays, on all cores, until the context ends.
func (b Builder) Each(ctx context.Context, total int, work func(i int)) {
	var mu sync.Mutex
	done := 0
	// Twice the cores, since a build may be waiting for git or helm.
	pool := parallel.Pool{Workers: 2 * runtime.GOMAXPROCS(0)}
	for i := range total {
		pool.Do(func() {
			if ctx.Err() != nil {
				return
			}
			work(i)
			mu.Lock()
			defer mu.Unlock()
			if done++; b.Progress != nil {
				b.Progress(done, total)
			}
		})
	}
	pool.Wait()
}
