package host

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/option"
	"github.com/laminate-fn/laminate/function/internal/overlay"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/source/fetch"
	"github.com/laminate-fn/laminate/function/internal/source/helm"
)

// build runs the engine. It returns nil if the input could not be put together.
func (r *run) build(ctx context.Context) *overlay.Output {
	files, carried := r.fileSystem()
	loader := source.NewLoader(files, source.Options{
		Context:      ctx,
		Fetcher:      fetch.Carried(carried.Remotes),
		Inflater:     &helm.Inflater{Carried: carried.Charts},
		Unrestricted: r.overlay.LoadRestrictor == option.Unrestricted,
	})
	defer loader.Close()

	input, err := r.input(loader)
	if err != nil {
		r.fail(err, cmp.Or(r.overlay.Path.At(), r.config.place()))
		return nil
	}
	options := overlay.Options{Options: r.overlay.Options}
	// A folder built from nothing else is finished here, or kustomize would resolve it again in its own way.
	r.unfinished = r.caller == kustomizeBuild && (input.Spec != nil || len(input.Items) > 0)
	options.KustomizeFinishes, options.KustomizeMerges = r.unfinished, r.unfinished && r.isGenerator()
	output := overlay.Build(input, options)
	if options.KustomizeMerges {
		explainGenerator(output.Results, r.config.file)
	}
	r.warnOfSkippedOutput(output.Resources)
	return output
}

// input says what to build: a folder, an inline spec, or a ConfigMap's fields around a folder.
func (r *run) input(loader *source.Loader) (input overlay.Input, err error) {
	input.Spec, input.PackageContext = r.overlay.Kustomization, r.packageContext
	inputs := r.pathless
	switch folder := r.overlay.Path; {
	case input.Spec == nil:
		input.Dir, err = r.folder(loader)
	case folder.Value != "":
		input.Spec = input.Spec.With("resources", node.NewList(folder.At(), folder.Node))
		input.Dir, err = loader.Root(packageRoot)
	default:
		if input.Dir, err = loader.Root(path.Join(packageRoot, r.configFolder())); err == nil && !hasResources(input.Spec) {
			inputs = append(withoutSpecFiles(r.packageResources(), input, loader), inputs...)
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

func hasResources(spec *node.Node) bool {
	for key, value := range spec.Fields() {
		if (strings.EqualFold(key.Text(), "resources") || strings.EqualFold(key.Text(), "bases")) && !value.IsEmpty() {
			return true
		}
	}
	return false
}

// withoutSpecFiles drops the items of the files that the spec reads, such as patches. A trial build
// without inputs finds those files, including the ones that a component or a plugin's config names.
func withoutSpecFiles(items []*item, input overlay.Input, loader *source.Loader) []*item {
	if len(items) == 0 {
		return nil
	}
	overlay.Build(input, overlay.Options{})
	named := map[string]bool{}
	for _, read := range loader.Reads() {
		named[read.Path] = true
	}
	return slices.DeleteFunc(items, func(it *item) bool { return named[it.path] })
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
