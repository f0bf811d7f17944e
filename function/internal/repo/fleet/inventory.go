package fleet

import (
	"cmp"
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/inventory"
)

// Cluster returns where a target's resources go. A plain folder counts as a cluster of its own.
func (t Target) Cluster() gitops.Cluster {
	return cmp.Or(t.Site.Cluster, gitops.Cluster{Home: t.Path()})
}

// Part lists what the target's build deploys.
func (t Target) Part(output *engine.Output) *inventory.Part {
	site := t.Site
	site.Cluster, site.Doubtful = t.Cluster(), site.Doubtful || t.Undeployed
	if len(output.Resources) == 0 && len(output.Results) > 0 {
		return inventory.Failed(t.Name, site)
	}
	return inventory.Built(controllers, t.Name, site, output.Resources)
}

// Parts builds targets only to learn what they deploy.
func (b Builder) Parts(ctx context.Context, targets []Target) []*inventory.Part {
	parts := make([]*inventory.Part, len(targets))
	b.Each(ctx, len(targets), func(i int) { parts[i] = targets[i].Part(b.Build(targets[i])) })
	return slices.DeleteFunc(parts, func(p *inventory.Part) bool { return p == nil }) // if interrupted
}

// Inventory joins the parts of some builds with the files below the paths that no build reads.
func (f *Fleet) Inventory(built []*inventory.Part) *inventory.Inventory {
	parts := slices.Clone(built)
	for _, found := range f.found {
		for _, site := range found.LooseFiles() {
			if _, isSearched := slices.BinarySearch(f.Files, site.Start); isSearched {
				parts = append(parts, inventory.Written(controllers, site))
			}
		}
	}
	return inventory.New(controllers, parts, f.Tree.Files(), f.top)
}

// MentionsController reports whether a file may hold a resource of Flux or Argo CD.
func (f *Fleet) MentionsController(file string) bool {
	return controllers.AreMentioned(f.Tree.Files().Text(file, source.Skimmed))
}

// HasObjects reports whether the paths lead to Flux or Argo CD objects.
func (f *Fleet) HasObjects() bool { return len(f.found) > 0 }
