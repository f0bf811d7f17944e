package mistake

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// infersReferences reports whether a layer that a resource has passed through sets inferReferences.
func (c *Checks) infersReferences(r *resource.Resource) bool {
	for k := range c.kustomizationsOver(r) {
		if k.InferReferences {
			return true
		}
	}
	return false
}

// follow gives the stale references of a resource the present ids of their targets.
func (v *review) follow(r *resource.Resource, stale []*reference) {
	if len(stale) == 0 {
		return
	}
	root := r.Root()
	for _, ref := range slices.Backward(stale) { // so that the spans within one text stay in place
		root = ref.updateIn(root)
		if v.Trace {
			r.References = append(r.References, resource.Reference{Field: ref.path.Unescaped(), To: ref.target})
		}
	}
	v.Set.Update(r, root)
}

func (ref *reference) updateIn(root *node.Node) *node.Node {
	put := func(path fieldpath.Path, text string, origin report.Place) {
		if old := valueAt(root, path); old.Text() != text {
			root = path.Replace(root, resource.Overwrite(old, node.NewString(text, origin)))
		}
	}
	name, namespace := ref.target.ID().Name, cmp.Or(ref.target.ID().Namespace, ref.namespace)
	if span := ref.inText; span != nil {
		text := valueAt(root, ref.path).Text()
		put(ref.path, text[:span.start]+span.spell(namespace, name)+text[span.end:], nameOrigin(ref.target))
		return root
	}
	put(ref.path, name, nameOrigin(ref.target))
	if last := len(ref.path) - 1; ref.namespace != "" && namespaceOf(ref.target) != resource.NoNamespace {
		key := namespaceKey(ref.holder, ref.path[last].Text)
		put(ref.path[:last].Key(key), namespace, ref.target.Root().Get("metadata", "namespace").Origin())
	}
	return root
}

// AwaitedHashes returns the resources that are yet to be hashed, and that inferReferences makes
// some field follow which the references step does not know.
func (c *Checks) AwaitedHashes(output Output) map[*resource.Resource]bool {
	if !slices.ContainsFunc(output.Set.All(), c.infersReferences) {
		return nil
	}
	v, awaited := newReview(c, output), map[*resource.Resource]bool{}
	for _, s := range v.scans {
		for i := range s.references {
			ref := &s.references[i]
			if v.names.bind(ref); ref.target != nil && awaitsHash(ref.target) && c.infersReferences(ref.from) && !v.isListed(ref, ref.target.ID().GVK) {
				awaited[ref.target] = true
			}
		}
	}
	return awaited
}

func awaitsHash(r *resource.Resource) bool { return r.NeedsHash && r.Unhashed() == r.ID().Name }
