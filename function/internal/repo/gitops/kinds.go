package gitops

import (
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

// giveCustomKinds tells the objects that have a chart among their builds what their clusters serve.
func (f *finder) giveCustomKinds(deployed []*Object) {
	hasChart := func(o *Object) bool {
		kind, _ := f.Controllers.kindOf(o.Doc)
		return !kind.Generates && slices.ContainsFunc(o.Builds, func(b *Build) bool { return b.Render != nil })
	}
	for _, together := range collect.Group(deployed, func(o *Object) Cluster { return f.siteOf(o).Cluster }) {
		if withChart := collect.Filter(together, hasChart); len(withChart) > 0 {
			kinds := f.customKinds(collect.Filter(reachOf(together), f.Files.IsFile))
			for _, o := range withChart {
				o.CustomKinds = kinds
			}
		}
	}
}

// customKinds returns what a cluster serves besides the kinds of Kubernetes, as far as the files
// that are deployed to it show: the kinds that they define, and those that they use.
func (f *finder) customKinds(files []string) []string {
	f.parse(files)
	served := map[string]bool{}
	add := func(gvk schema.GVK) {
		isOfGroup := func(k *builtin.Kind) bool { return k.Group == gvk.Group }
		isBuiltin := slices.ContainsFunc(builtin.Versions(gvk.Kind), isOfGroup)
		if gvk.Group != "" && gvk.Kind != "" && !isBuiltin && !HasPlaceholder(gvk.APIVersion()+gvk.Kind) {
			served[gvk.APIVersion()], served[gvk.APIVersion()+"/"+gvk.Kind] = true, true
		}
	}
	for _, name := range files {
		for _, doc := range f.written[name].docs {
			for _, gvk := range append(object.Served(doc), resource.IDOf(doc).GVK) {
				add(gvk)
			}
		}
	}
	return slices.Sorted(maps.Keys(served))
}
