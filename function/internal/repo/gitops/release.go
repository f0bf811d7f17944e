package gitops

import (
	"maps"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// releaseFinder finds the objects that install a chart. They build no folder, so they have no say in
// which other objects are deployed, and are looked for once that is known.
type releaseFinder struct {
	*finder
	// holdsRelease has the files in which they are written.
	holdsRelease map[string]bool
	// reach has the files and folders that are deployed from each home.
	reach map[string][]string
}

// releases returns those that some objects deploy, and those of the overlays and files that none reads.
func (f *finder) releases(deployed, switchedOff []*Object, found *Found) []*Object {
	r := releaseFinder{finder: f, holdsRelease: map[string]bool{}, reach: map[string][]string{}}
	f.parse(f.releaseFiles)
	for _, name := range f.releaseFiles {
		if len(r.writtenIn([]string{name})) > 0 {
			r.holdsRelease[name] = true
		}
	}
	if len(r.holdsRelease) == 0 {
		return nil
	}
	for _, o := range deployed {
		r.reach[o.home] = append(r.reach[o.home], reachOf([]*Object{o})...)
	}
	releases := r.deployedBy(deployed)
	for _, start := range r.starts(deployed, switchedOff) {
		releases = append(releases, r.outermost(start, found)...)
	}
	copies, kinds := map[string]*source.Dir{}, map[string][]string{}
	for _, o := range releases {
		if _, known := kinds[o.home]; !known && r.Top.RendersCharts() {
			kinds[o.home] = r.customKinds(collect.Filter(r.reach[o.home], r.Files.IsFile))
		}
		o.copies, o.CustomKinds = copies, kinds[o.home]
		f.plan(o)
	}
	return releases
}

// Copy returns the repository's top as a release's controller has it. Filters with one key are alike,
// so that a chart in that copy is read once.
func (o *Object) Copy(key string, filter *source.Filter) *source.Dir {
	if o.copies[key] == nil {
		collect.Put(&o.copies, key, o.Repo.Top.Filtered(filter))
	}
	return o.copies[key]
}

func (r releaseFinder) deployedBy(parents []*Object) (releases []*Object) {
	var builds []*Build
	for _, o := range parents {
		builds = append(builds, collect.Filter(o.Builds, func(b *Build) bool {
			return slices.ContainsFunc(b.Reach, func(name string) bool { return r.holdsRelease[name] })
		})...)
	}
	if r.Top.RendersCharts() {
		parallel.Each(len(builds), 1, func(i int) bool { return r.renderBuild(builds[i]) != nil })
	}
	for _, b := range builds {
		rendered := r.newRendering(nil)
		if r.Top.RendersCharts() {
			rendered = r.preview(b)
		}
		for _, o := range r.objectsOf(rendered, b.Reach) {
			o.Parent, o.home, o.Doubtful = b.Object, b.Object.home, o.Doubtful || b.Object.Doubtful
			releases = append(releases, o)
		}
	}
	return releases
}

// starts returns the outermost overlays and the loose files with releases that no object reads.
func (r releaseFinder) starts(deployed, switchedOff []*Object) []string {
	isRead := collect.Set(reachOf(switchedOff), func(name string) string { return name })
	// Where all objects are known to be ours, a file that lies apart from them is a patch, or is not deployed.
	homes := collect.Set(deployed, func(o *Object) string { return o.home })
	isLeftAlone := func(o *Object) bool { return o.LeftAlone != "" }
	mayBeAnywhere := len(deployed) == 0 || slices.ContainsFunc(deployed, isLeftAlone)
	starts := map[string]bool{}
	for name := range r.holdsRelease {
		for _, start := range r.layout.Renderers(name) {
			_, needsListing := r.listerOf(start)
			isStray := !r.layout.IsLayer(start) && !mayBeAnywhere && !homes[path.Dir(start)]
			if !needsListing && !isStray && !isRead[start] && len(r.readers[start]) == 0 && !isHidden(start) {
				starts[start] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(starts))
}

func (r releaseFinder) outermost(start string, found *Found) []*Object {
	home, reach, rendered := path.Dir(start), []string{start}, r.newRendering(nil)
	if r.layout.IsLayer(start) {
		dir, err := r.open(start)
		if err != nil || r.Graph.At(dir).Spec.IsComponent() {
			return nil
		}
		home, reach = start, r.layout.Reach(r.Graph.At(dir))
	}
	r.reach[home] = append(r.reach[home], reach...)
	if r.Top.RendersCharts() {
		rendered = r.render(start)
	}
	releases := r.objectsOf(rendered, reach)
	for _, o := range releases {
		// An object that is left alone may deploy it, with patches and variables.
		o.home, o.Doubtful = home, o.Doubtful || found.BuildsFolders && !found.Roots[r.shown(home)]
	}
	return releases
}

// objectsOf takes the releases as they are written if their build fails, or if they are only counted.
func (r releaseFinder) objectsOf(rendered *rendering, reach []string) []*Object {
	docs, failed := rendered.releases, len(rendered.errors) > 0
	if failed || !r.Top.RendersCharts() {
		docs = r.writtenIn(reach)
	}
	return collect.Map(collect.Filter(docs, r.admit), func(doc *node.Node) *Object {
		return &Object{Doc: doc, ID: resource.IDOf(doc), siblings: rendered, Doubtful: failed, isRelease: true}
	})
}

func (r releaseFinder) writtenIn(names []string) (docs []*node.Node) {
	for _, name := range names {
		if file := r.written[name]; file != nil {
			docs = append(docs, r.newRendering(file.docs).releases...)
		}
	}
	return docs
}
