package gitops

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Cluster tells the clusters of a repository apart, as far as its files do. Two may be the same.
type Cluster struct {
	// Home is App.Home, and Destination is empty for the cluster that the home's objects are in.
	Home, Destination string
}

// Site says where the resources of one build or one file go.
type Site struct {
	Cluster Cluster
	// Start is the outermost file or overlay that leads to them.
	Start string
	// Object is the one that deploys them, if any.
	Object *Object
	// Doubtful is set if they may not be deployed, or not as they are built here.
	Doubtful bool
	// Docs has the resources of a file that no build reads, which someone applies by hand.
	Docs []*node.Node
}

// IsHandApplied reports whether the site's object is in a file that no build reads.
func (s Site) IsHandApplied() bool {
	return s.Object.Parent == nil && s.Start == s.Object.Doc.Origin().Path()
}

func (f *finder) siteOf(o *Object) Site {
	site := Site{Cluster: Cluster{Home: f.shown(o.home)}, Object: o, Doubtful: o.Doubtful || isHidden(o.home)}
	for holder := o; holder != nil; holder = holder.Parent {
		_, controller := f.Controllers.kindOf(holder.Doc)
		site.Cluster.Destination = cmp.Or(site.Cluster.Destination, controller.Destination(holder.Doc))
		if site.Start = holder.Doc.Origin().Path(); f.layout.IsLayer(o.home) {
			site.Start = site.Cluster.Home
		}
	}
	return site
}

// looseSites returns the files beside the outermost objects, and others of the controllers' kinds.
func (f *finder) looseSites() (sites []Site) {
	loose := f.looseFiles()
	homes := collect.Set(collect.Filter(loose, func(name string) bool { return f.holdsObject[name] }), path.Dir)
	loose = collect.Filter(loose, func(name string) bool {
		return homes[path.Dir(name)] || f.Controllers.AreMentioned(f.Files.Text(name, source.Skimmed))
	})
	f.parse(loose)
	for _, name := range loose {
		sites = append(sites, Site{
			Cluster:  Cluster{Home: f.shown(path.Dir(name))},
			Start:    f.Top.Display(name),
			Doubtful: !homes[path.Dir(name)],
			Docs:     f.written[name].docs,
		})
	}
	return sites
}

// looseFiles returns the manifests that no build reads, and that were not switched off either.
func (f *finder) looseFiles() []string {
	return collect.Filter(ownFiles(f.Files), func(name string) bool {
		_, isLeftOut := f.layout.LayerAround(name)
		return !isLeftOut && !isHidden(name) && fspath.IsManifest(name) && len(f.readers[name]) == 0 &&
			slices.Equal(f.layout.Renderers(name), []string{name})
	})
}

// isHidden is for a folder such as .archive, where people keep what is no longer deployed.
func isHidden(name string) bool { return name != "." && strings.Contains("/"+name, "/.") }

// AreMentioned reports whether a file may hold a resource of one of the controllers.
func (cs Controllers) AreMentioned(text []byte) bool {
	for _, c := range cs {
		for _, kind := range c.Kinds() {
			if kind.Group != "" && bytes.Contains(text, []byte(kind.Group+"/v")) {
				return true
			}
		}
	}
	return false
}

// IsObject reports whether a resource is of a kind that deploys others.
func (cs Controllers) IsObject(id resource.ID) bool {
	return slices.ContainsFunc(cs, func(c Controller) bool {
		return slices.ContainsFunc(c.Kinds(), func(kind Kind) bool { return kind.Deploys && kind.Has(id) })
	})
}
