package gitops

import (
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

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
