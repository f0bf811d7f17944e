package host

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// isGenerator reports whether kustomize runs the function from generators:, where it sends no resources.
func (r *request) isGenerator() bool { return r.caller == kustomizeBuild && len(r.pathless) == 0 }

// explainGenerator adds the likely cure to each patch of an inline spec that matched nothing.
func explainGenerator(results report.Results, spec *report.File) {
	const cure = "kustomize sends a generator no resources; to patch those of its layer, list the function under transformers:"
	for i := range results {
		result := &results[i]
		// A patch in a file of its own has a note at the line that lists it.
		inSpec := result.Place.File == spec || len(result.Related) > 0 && result.Related[0].Place.File == spec
		switch {
		case result.Code != report.PatchUnmatched || !inSpec:
		case len(result.Proposals) > 0:
			result.Notef(report.Place{}, cure)
		default:
			result.Suggestf(cure)
		}
	}
}
