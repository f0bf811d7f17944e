// Package gitops finds the objects that deploy from a repository, and turns each into the builds
// that its controller would make. The packages flux and argo are the two kinds of Controller.
package gitops

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
)

// Repository is one version of a git repository.
type Repository struct {
	Top         *source.Dir
	Graph       *outline.Graph
	Controllers Controllers
	// Files are those below Top. Find sets it.
	Files source.View
	// FilesNamed returns the paths of those that have a name. Find sets it.
	FilesNamed func(name string) []string
	// AllFiles returns the paths of all of them, in order. Find sets it.
	AllFiles func() []string
	// GitIgnores tells which files no controller will see, and Clusters are those of the project file.
	GitIgnores source.GitIgnores
	Clusters   []project.Cluster
	// TemplateSteps counts the work that the templates of its objects have taken, which has a limit.
	TemplateSteps int
	// Clone is called only if an object names a repository by its URL, or a folder that is missing.
	Clone func() Clone
	// Build runs the engine. It is needed where a build renders objects, since it may patch them.
	Build func(engine.Input) *engine.Output
}

// App is one build that an object asks for. An Application has one for each of its sources.
type App struct {
	// Object tells the object from all others in the repository, and stays the same when its spec changes.
	Object                string
	Kind, Namespace, Name string
	// NeedsKind is set if a name without a kind never means the object, which builds no folder.
	NeedsKind bool
	Place     report.Place
	// Home is the folder, as results show it, of the outermost object or overlay that deploys
	// this one. It usually stands for a cluster.
	Home string
	// Source is the index among the Application's sources.
	Source int
	Site   Site

	// HolderErrors are those of a failed build that holds the object, or one that deploys it.
	// The object is then taken as it is written, without the patches that it may get there.
	HolderErrors report.Results

	// Input has no folder if Results hold an error, or if Chart is set.
	Input engine.Input
	Chart
	// Reads is Build.Reads, as results show paths.
	Reads   []string
	Results report.Results
	// PostProcess does to a build what the controller does after kustomize has run.
	PostProcess func(*engine.Output)
	Apply       apply.Policy
	// Definition differs between two versions of an app unless they build the same files alike.
	Definition string
}

// Title names the app in reports.
func (a App) Title() string {
	if a.Source == 0 {
		return a.Object
	}
	return fmt.Sprintf("%s, source %d", a.Object, a.Source+1)
}

// LeftAlone is an object that is not built, or only in part.
type LeftAlone struct {
	ID resource.ID
	// Place and Home are as in an App.
	Place  report.Place
	Home   string
	Reason Reason
}

// Found is what the objects of a repository deploy, and what they do not.
type Found struct {
	// Apps are in the order of their titles.
	Apps      []App
	LeftAlone []LeftAlone
	Unlisted  []Unlisted
	// Results tell of objects that could not be read.
	Results report.Results

	// BuildsFolders is set if some object may build a folder of the repository, and ReadsAnyFile
	// if such a build may read any file of it.
	BuildsFolders, ReadsAnyFile bool
	// Roots has the overlays, as results show them, from which objects reach a cluster.
	Roots map[string]bool
	// LooseFiles returns the files that no build reads, and that may be applied by hand.
	LooseFiles func() []Site
}

// Find searches a repository for objects, and follows them to all that they deploy.
func Find(repository Repository) *Found {
	f := newFinder(repository)
	f.allStarts = f.starts()
	objects := f.deployedObjects(f.allStarts)
	f.reportUnreadable(f.allStarts)
	f.giveCustomKinds(objects)
	switchedOff, unlisted := f.unlistedObjects()

	found := &Found{Unlisted: unlisted}
	found.LooseFiles = sync.OnceValue(f.looseSites)
	for _, o := range slices.Concat(objects, switchedOff) {
		kind, _ := f.Controllers.kindOf(o.Doc)
		found.BuildsFolders = found.BuildsFolders || o.mayBuildFolders()
		found.ReadsAnyFile = found.ReadsAnyFile || kind.ReadsAnyFile
	}
	for _, o := range objects {
		// Where an overlay fails, it is not known whether one of its own objects builds it.
		if o.Parent == nil && f.layout.IsLayer(o.home) && !o.Doubtful {
			collect.Put(&found.Roots, f.shown(o.home), true)
		}
	}
	releases := f.releases(objects, switchedOff, found)
	for _, o := range slices.Concat(objects, switchedOff, releases) {
		if o.LeftAlone != "" {
			left := LeftAlone{ID: o.ID, Place: o.file(), Home: f.shown(o.home), Reason: o.LeftAlone}
			found.LeftAlone = append(found.LeftAlone, left)
		}
	}
	found.Apps = f.apps(slices.Concat(objects, releases))
	found.Results = f.results
	return found
}

func (o *Object) mayBuildFolders() bool {
	if o.LeftAlone != "" {
		return o.LeftAlone != NeedsHelm
	}
	return len(o.Builds) == 0 || slices.ContainsFunc(o.Builds, func(b *Build) bool { return b.Render == nil })
}

func (f *finder) apps(objects []*Object) (apps []App) {
	objects = collect.Filter(objects, func(o *Object) bool { return len(o.Builds) > 0 })
	titles, defaults := f.titles(objects), sharedPatches(objects)
	for i, o := range objects {
		for _, b := range o.Builds {
			app := b.app(defaults)
			app.Object, app.Site = titles[i], f.siteOf(o)
			apps = append(apps, app)
		}
	}
	slices.SortStableFunc(apps, func(a, b App) int { return cmp.Compare(a.Object, b.Object) })
	return apps
}

// titles names each object as briefly as tells it from the others of its home.
func (f *finder) titles(objects []*Object) []string {
	brief := func(o *Object) string { return fmt.Sprintf("%s %s in %s", o.ID.Kind, o.ID.Name, f.shown(o.home)) }
	namesakes := map[string]int{}
	for _, o := range objects {
		namesakes[brief(o)]++
	}
	titles, taken := make([]string, len(objects)), map[string]int{}
	for i, o := range objects {
		if titles[i] = brief(o); namesakes[titles[i]] > 1 {
			titles[i] = fmt.Sprintf("%s in %s", o.ID, f.shown(o.home))
		}
		if taken[titles[i]]++; taken[titles[i]] > 1 {
			titles[i] += fmt.Sprintf(" (%d)", taken[titles[i]])
		}
	}
	return titles
}

// Ignores reports whether git ignores a file, by its path from the top.
func (r *Repository) Ignores(file string) bool { return r.GitIgnores.File(r.Top.Display(file)) }

// open returns a folder by its path from the top.
func (r *Repository) open(folder string) (*source.Dir, error) {
	// The "./" keeps a folder such as github.com/org/repo from being taken for a URL.
	return r.Top.Sub("./" + folder)
}

// shown returns a folder's path as results show it.
func (r *Repository) shown(folder string) string {
	if dir, err := r.open(folder); err == nil {
		return dir.Path()
	}
	return path.Join(r.Top.Path(), folder)
}
