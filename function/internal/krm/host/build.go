package host

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helm"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// build runs the engine. It returns nil if the input could not be put together.
func (r *run) build(ctx context.Context) *engine.Output {
	loader := r.newLoader(ctx)
	defer loader.Close()

	input, err := r.input(loader)
	if err != nil {
		r.fail(err, cmp.Or(r.overlay.Path.At(), r.config.place()))
		return nil
	}
	options := r.engineOptions()
	// A folder built from nothing else is finished here, or kustomize would resolve it again in its own way.
	r.unfinished = r.caller == kustomizeBuild && (input.Spec != nil || len(input.Items) > 0)
	options.KustomizeFinishes, options.KustomizeMerges = r.unfinished, r.unfinished && r.isGenerator()
	if r.caller == kustomizeBuild { // kustomize prints what laminate gives it, so nothing differs
		options.Ignore = append(slices.Clip(options.Ignore), report.KustomizeDiffers)
	}
	output := engine.Build(input, options)
	r.secrets = output.Secrets
	output.Add(validate.Rejections(output.Resources, &options.Options, nil))
	if options.KustomizeMerges {
		explainGenerator(output.Results, r.config.file)
	}
	r.warnOfSkippedOutput(output.Resources)
	return output
}

func (r *run) newLoader(ctx context.Context) *source.Loader {
	files, carried := r.fileSystem()
	loader := source.NewLoader(files, source.Options{
		Context:      ctx,
		Fetcher:      fetch.Carried(carried.Remotes),
		Inflater:     &helm.Inflater{Carried: carried.Charts},
		Unrestricted: r.overlay.LoadRestrictor == option.Unrestricted,
	})
	r.files.mu.Lock()
	defer r.files.mu.Unlock()
	r.files.readings = append(r.files.readings, reading{loader, &r.overlay})
	return loader
}

// input says what to build: a folder, an inline spec, or a ConfigMap's fields around a folder.
func (r *run) input(loader *source.Loader) (input engine.Input, err error) {
	input.Spec, input.PackageContext = r.overlay.Kustomization, r.packageContext
	inputs := r.pathless
	switch folder := r.overlay.Path; {
	case input.Spec == nil && r.overlay.Mode.Value == config.Edit:
		input.Spec = node.NewMap(r.config.place())
		input.Dir, err = loader.Root(packageRoot)
	case input.Spec == nil:
		input.Dir, err = r.folder(loader)
	case folder.Value != "":
		input.Spec = input.Spec.With("resources", node.NewList(folder.At(), folder.Node))
		input.Dir, err = loader.Root(packageRoot)
	default:
		if input.Dir, err = loader.Root(path.Join(packageRoot, r.configFolder())); err == nil && spec.ResourcesKey(input.Spec) == nil {
			inputs = append(r.withoutSpecFiles(r.packageResources(), input, loader), inputs...)
		}
	}
	if err == nil {
		input.Items, err = documents(inputs)
	}
	return input, err
}

// folder returns the folder that path names; with no path, the top one.
func (r *run) folder(loader *source.Loader) (*source.Dir, error) {
	dir, err := loader.Root(packageRoot)
	if err != nil {
		return nil, err
	}
	if r.overlay.Path.Value != "" {
		if dir, err = dir.Sub(r.overlay.Path.Value); err != nil {
			return nil, err
		}
	}
	file, err := dir.Kustomization()
	if file == nil && r.overlay.Path.Value == "" {
		return nil, report.Errorf(report.ConfigInvalid, report.Place{}, "the functionConfig says nothing to render, and the top folder has no kustomization.yaml").
			Suggestf("set path to an overlay's folder, or give a kustomization")
	}
	return dir, err
}

// withoutSpecFiles drops the items of the files that the spec reads, such as patches. A trial build
// without items finds them, including those that a component or a plugin's config brings.
func (r *run) withoutSpecFiles(items []*item, input engine.Input, loader *source.Loader) []*item {
	if len(items) == 0 {
		return nil
	}
	engine.Build(input, engine.Options{Options: option.Options{Set: r.overlay.Set}})
	files := collect.Set(loader.Reads(), func(read source.Read) string { return read.Path })
	return slices.DeleteFunc(items, func(it *item) bool { return files[it.path] })
}

func documents(items []*item) ([]*node.Node, error) {
	docs := make([]*node.Node, len(items))
	for i, it := range items {
		var err error
		if docs[i], err = it.document(); err != nil {
			return nil, err
		}
	}
	return docs, nil
}
