package fleet

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/flux"
)

var controllers = gitops.Controllers{flux.Controller{}, argo.Controller{}}

// appTarget returns the build that a Flux or Argo CD object asks for.
func appTarget(app gitops.App) Target {
	return Target{
		Name: app.Title(), Place: app.Place, Results: app.Results, Definition: app.Definition, Site: app.Site,
		Dir: app.Input.Dir, Spec: app.Input.Spec, Items: app.Input.Items, PostProcess: app.PostProcess,
		Controller: app.Input.Controller, Apply: app.Apply, Source: app.Source, Chart: app.Chart, Reads: app.Reads,
	}
}

// findApps searches a whole repository, since what deploys an object may be anywhere in it, but
// only if the paths lead to an object. It returns those objects and all that they deploy.
func (f *Fleet) findApps(ctx context.Context, builder Builder) []gitops.App {
	tops := map[string]bool{}
	for _, s := range f.scopes {
		if top, found := f.Tree.Files().Top(s.root); found {
			tops[top] = true
		}
	}
	if len(tops) == 0 {
		return nil
	}
	isSearched := func(name string) bool {
		return slices.ContainsFunc(f.scopes, func(s scope) bool { return s.covers(name) })
	}
	included := f.includedFiles(isSearched)
	if !controllers.MayHoldObjects(f.Tree.Files(), slices.AppendSeq(slices.Clone(f.Files), maps.Keys(included))) {
		return nil
	}
	isWanted := func(at report.Place, home string) bool {
		holdsRoot := slices.ContainsFunc(f.scopes, func(s scope) bool { return Within(home, s.root) })
		return isSearched(home) || isSearched(at.Path()) || holdsRoot && included[at.Path()]
	}
	isReported := func(at report.Place) bool { return isSearched(at.Path()) && !f.Excludes(at.Path()) }

	var apps []gitops.App
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		repository := f.repositoryAt(ctx, top, builder)
		found := gitops.Find(repository)
		f.found = append(f.found, found)
		if found.BuildsFolders {
			collect.Put(&f.deployed, top, deployedRepository{repository.Top, found})
		}
		apps = append(apps, collect.Filter(found.Apps, func(a gitops.App) bool { return isWanted(a.Place, a.Home) })...)
		f.LeftAlone = append(f.LeftAlone, collect.Filter(found.LeftAlone, func(o gitops.LeftAlone) bool {
			return isWanted(o.Place, o.Home) && !f.Excludes(o.Place.Path())
		})...)
		f.Unlisted = append(f.Unlisted, collect.Filter(found.Unlisted, func(o gitops.Unlisted) bool {
			return isReported(o.Place)
		})...)
		f.Results = append(f.Results, collect.Filter(found.Results, func(r report.Result) bool {
			return isReported(r.Place)
		})...)
	}
	return apps
}

// includedFiles returns the files of the layers that the overlays include from outside the paths.
func (f *Fleet) includedFiles(isSearched func(string) bool) map[string]bool {
	f.graph.Load(f.Folders)
	layers, files := map[string]bool{}, map[string]bool{}
	f.graph.Visit(layers, f.Folders...)
	for layer := range layers {
		if !isSearched(layer) {
			f.Tree.Files().Walk(layer, func(file string, _ fs.DirEntry) bool {
				files[file] = true
				return true
			})
		}
	}
	return files
}

func (f *Fleet) repositoryAt(ctx context.Context, top string, builder Builder) gitops.Repository {
	dir, _ := f.Tree.folder(top) // it holds .git
	return gitops.Repository{
		Top:         dir,
		Graph:       &f.graph,
		Controllers: controllers,
		GitIgnores:  f.Tree.GitIgnores,
		Clusters:    f.Tree.Clusters,
		Clone: func() gitops.Clone {
			clone, err := gitops.ReadClone(ctx, top)
			if err != nil {
				f.Results = append(f.Results, *report.Infof(report.RemoteFailed, report.Place{},
					"objects that name their repository by URL are left alone, since git cannot list this clone's remotes: %v", err))
			}
			return clone
		},
		Build: func(input engine.Input) *engine.Output {
			return builder.Build(Target{Name: input.Dir.Path(), Dir: input.Dir, Spec: input.Spec, Items: input.Items})
		},
	}
}
