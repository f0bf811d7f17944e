package fleet

import (
	"context"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

// BuildApp builds the Flux or Argo CD object below a folder that is called [KIND/][NAMESPACE/]NAME.
func (b Builder) BuildApp(ctx context.Context, tree Tree, folder, name string) *engine.Output {
	f := search(tree, []string{folder})
	if why, missing := f.EmptyPaths[folder]; missing {
		return &engine.Output{Results: report.Results{why}}
	}
	apps := f.findApps(ctx, b)
	isMeant := func(app gitops.App) bool { return slices.Contains(namesOf(app), name) }
	if !slices.ContainsFunc(apps, isMeant) { // an app that is switched off can still be looked at
		for _, object := range f.Unlisted {
			apps = append(apps, object.Apps...)
		}
	}
	sources := collect.Filter(apps, isMeant)
	known := collect.Map(apps, func(app gitops.App) string { return namesOf(app)[0] })
	switch {
	case len(sources) == 0 && f.Results.Failed(): // a file that cannot be read may hold it
		return &engine.Output{Results: f.Results}
	case len(sources) == 0:
		return &engine.Output{Results: append(f.Results, *f.noSuchApp(folder, name, known))}
	}
	objects := slices.CompactFunc(slices.Clone(sources), func(a, b gitops.App) bool { return a.Object == b.Object })
	if len(objects) > 1 {
		longer := "NAMESPACE/NAME"
		if objects[0].NeedsKind {
			longer = "KIND/NAMESPACE/NAME"
		}
		result := report.Errorf(report.ResourceDuplicate, report.Place{}, "more than one object is named %s", name)
		for _, app := range objects {
			result.Notef(app.Place, "%s", app.Object)
		}
		result.Suggestf("name the folder of one cluster, or write %s", longer)
		return &engine.Output{Results: report.Results{*result}}
	}
	if failures := sources[0].HolderErrors; len(failures) > 0 { // what it deploys is not known for sure
		return &engine.Output{Results: failures}
	}
	targets := collect.Map(sources, appTarget)
	if slices.ContainsFunc(targets, func(t Target) bool { return len(t.Needs) > 0 }) {
		f.classify(collect.Map(apps, appTarget))
		f.guardCharts(ctx, b)
		for i := range targets {
			targets[i], _ = f.Lookup(targets[i].Name)
		}
	}
	output := b.buildSources(targets)
	if o := sources[0].Site.Object; sources[0].NeedsKind && o.LeftAlone != "" {
		output.Results = append(output.Results, *report.Infof(report.NotEnabled, sources[0].Place,
			"some of %s is left out, as it is an object %s", o.ID, o.LeftAlone))
	}
	return output
}

// namesOf returns what an app may be called, the briefest first.
func namesOf(app gitops.App) []string {
	qualified := app.Namespace + "/" + app.Name
	withKind := []string{app.Kind + "/" + app.Name, app.Kind + "/" + qualified}
	if app.NeedsKind {
		return withKind
	}
	return append([]string{app.Name, qualified}, withKind...)
}

// buildSources joins the builds of an Application's sources. As in Argo CD, a resource of a later
// source takes the place of its namesake.
func (b Builder) buildSources(sources []Target) *engine.Output {
	joined, indexes := &engine.Output{}, map[resource.ID]int{}
	var builds []report.Build
	for _, target := range sources {
		output := b.Build(target)
		if ReleaseSkipped(output) { // there is nothing to print
			output.Results[0].Severity = report.Error
		}
		builds = append(builds, report.Build{Path: target.Name, Results: output.Results})
		for _, r := range output.Resources {
			if i, repeated := indexes[r.Key()]; repeated {
				joined.Resources[i] = r
			} else {
				indexes[r.Key()], joined.Resources = len(joined.Resources), append(joined.Resources, r)
			}
		}
	}
	if joined.Results = report.Merge(builds); joined.Results.Failed() {
		joined.Resources = nil
	}
	return joined
}

func (f *Fleet) noSuchApp(folder, name string, known []string) *report.Result {
	root, isLocal := folder, len(f.scopes) > 0
	if isLocal {
		root = f.scopes[0].root
	}
	if _, inRepository := f.Tree.Files().Top(root); !isLocal || !inRepository {
		return report.Errorf(report.FileMissing, report.Place{}, "--app needs a folder in a git clone, since an object's path starts at the top of one")
	}
	for _, o := range f.LeftAlone {
		if name != o.ID.Kind+"/"+o.ID.Name && name != o.ID.Kind+"/"+o.ID.QualifiedName() {
			continue
		}
		if o.Reason == gitops.HelmNotEnabled || o.Reason == gitops.NeedsHelm {
			return report.Errorf(report.NotEnabled, o.Place, "%s needs helm, which runs only with --enable-helm", o.ID).
				Suggestf("add --enable-helm")
		}
		return report.Errorf(report.FileMissing, o.Place, "%s is left alone, as an object %s", o.ID, o.Reason)
	}
	result := report.Errorf(report.FileMissing, report.Place{}, "no Flux Kustomization or Argo CD Application named %s in or below %s points into this repository", name, root)
	if strings.HasPrefix(name, "HelmRelease/") || strings.HasPrefix(name, "ApplicationSet/") {
		result = report.Errorf(report.FileMissing, report.Place{}, "there is no %s in or below %s", name, root)
	} else if withKind := collect.Find(known, func(other string) bool {
		return strings.HasSuffix(other, "/"+name)
	}); withKind != "" {
		return result.Propose(name, withKind)
	}
	if meant := report.Nearest(name, known); meant != "" {
		return result.Propose(name, meant)
	}
	return result.Suggestf("an object is left alone if it deploys another repository, a tag or a commit, or needs helm, jsonnet or a plugin")
}
