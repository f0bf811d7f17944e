package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkIgnoredIdentity reports a patch that has nothing but an id, which differs from its target's.
// One that changes other fields often has a name only because it must, such as "any".
func (w mergeWalk) checkIgnoredIdentity() {
	metadata := w.Patch.Get("metadata")
	if w.Patch.Len() > 3 || metadata.Len() > 2 || !hasOnly(w.Patch, "apiVersion", "kind", "metadata") || !hasOnly(metadata, "name", "namespace") {
		return
	}
	r, given := w.Resource, resource.IDOf(w.Patch)
	ignored := func(path fieldpath.Path, cure string) {
		value := path.Get(w.Patch)
		result := report.Warnf(report.PatchIneffective, value.Origin(), "this patch changes nothing in %s, as its %s is ignored", r, path[len(path)-1])
		w.hold(r, result.About(r.Ref(), path.Unescaped()).Suggestf("%s", cure), func(root *node.Node) bool {
			return path.Get(root).Text() != value.Text()
		})
	}
	switch {
	case w.Options != spec.PatchOptions{}:
	case given.Name != r.ID().Name && !slices.ContainsFunc(r.Former(), func(f resource.Former) bool { return f.Name == given.Name }):
		ignored(fieldpath.Of("metadata", "name"), "to rename the resource, give the entry options: {allowNameChange: true}")
	case given.Kind != r.ID().Kind:
		ignored(fieldpath.Of("kind"), "to change the kind, give the entry options: {allowKindChange: true}")
	case given.Namespace != "" && !r.Had(func(id resource.ID) bool { return id.Namespace == given.Namespace }):
		ignored(fieldpath.Of("metadata", "namespace"), "to move the resource, set /metadata/namespace with a JSON patch")
	}
}

func hasOnly(n *node.Node, keys ...string) bool {
	for key := range n.Fields() {
		if !slices.Contains(keys, key.Text()) {
			return false
		}
	}
	return true
}
