package host

import (
	"context"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// validate checks what is applied from the package: each folder of rendered output, or if there
// is none, the package's own resources.
func (r *run) validate(ctx context.Context) {
	byFolder := byOutputFolder(r.items)
	loader := r.newLoader(ctx)
	defer loader.Close()
	if len(byFolder) == 0 {
		byFolder = map[string][]*item{".": r.editedResources(loader)}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		input := engine.Input{Spec: node.NewMap(r.config.place())}
		var err error
		if input.Dir, err = loader.Root(packageRoot); err == nil {
			input.Items, err = documents(byFolder[folder])
		}
		if err != nil {
			r.fail(err, r.config.place())
			return
		}
		output := engine.Build(input, engine.Options{Options: r.overlay.Options})
		output.Add(validate.Rejections(output.Resources, &r.overlay.Options, nil))
		r.built = append(r.built, output.Results...)
	}
}
