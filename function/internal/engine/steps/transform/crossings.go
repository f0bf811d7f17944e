package transform

import (
	"cmp"
	"maps"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Crossing is a field, such as a binding's subjects, that names resources with their namespaces,
// where either its holder or the resource that it names is exempt from a namespace. The namespace
// step takes it that the two move together, and so does the search for references.
type Crossing struct {
	holder    *resource.Resource
	path      fieldpath.Path
	written   *node.Node
	referents map[namespacedName]referent
}

// referent is the resource that a reference means. No build holds a namespace's default account,
// so an implied referent is a resource that shows where that account goes.
type referent struct {
	*resource.Resource
	implied bool
}

// namespacedName is a reference as it is written.
type namespacedName struct{ kind, namespace, name string }

// FindCrossings is called before the namespace step.
func FindCrossings(set *resource.Set, exempt map[*resource.Resource]bool, table *schema.Table) (crossings []Crossing) {
	if len(exempt) == 0 {
		return nil
	}
	defaults := defaultAccounts(set, exempt)
	for _, holder := range set.All() {
		for _, path := range namespacedReferences(holder, table) {
			x := Crossing{holder, path, path.Get(holder.Root()), map[namespacedName]referent{}}
			for _, entry := range append(x.written.Items(), x.written) {
				ref := x.nameIn(entry)
				to := referent{Resource: x.find(set, ref)}
				if to.Resource == nil && ref.kind == "ServiceAccount" && ref.name == "default" {
					to = referent{defaults[cmp.Or(ref.namespace, holder.ID().Namespace, resource.DefaultNamespace)], true}
				}
				if to.Resource != nil && exempt[to.Resource] != exempt[holder] {
					x.referents[ref] = to
				}
			}
			if len(x.referents) > 0 {
				crossings = append(crossings, x)
			}
		}
	}
	return crossings
}

// defaultAccounts returns for each namespace the resource that its default account moves with: a
// workload if all of them move alike, since their pods use it, and otherwise the Namespace.
func defaultAccounts(set *resource.Set, exempt map[*resource.Resource]bool) map[string]*resource.Resource {
	accounts, divided := map[string]*resource.Resource{}, map[string]bool{}
	for _, r := range set.All() {
		if namespace := r.Key().Namespace; object.RunsPods(r.Root()) {
			accounts[namespace] = cmp.Or(accounts[namespace], r)
			divided[namespace] = divided[namespace] || exempt[r] != exempt[accounts[namespace]]
		}
	}
	maps.DeleteFunc(accounts, func(namespace string, _ *resource.Resource) bool { return divided[namespace] })
	for _, r := range set.All() {
		if isNamespace(r) {
			accounts[r.ID().Name] = cmp.Or(accounts[r.ID().Name], r)
		}
	}
	return accounts
}

func isNamespace(r *resource.Resource) bool { return r.ID().Kind == "Namespace" && r.ID().Group == "" }

func namespacedReferences(r *resource.Resource, table *schema.Table) (paths []fieldpath.Path) {
	if isBinding(r.ID().Kind) {
		return []fieldpath.Path{fieldpath.Of("subjects")}
	}
	for _, field := range table.For(r.ID().GVK) {
		if parent, found := strings.CutSuffix(field.Path, "/namespace"); found && parent != "metadata" {
			paths = append(paths, fieldpath.ParseSlashed(parent))
		}
	}
	return paths
}

func (x Crossing) nameIn(entry *node.Node) namespacedName {
	kind := entry.Get("kind").Text()
	if x.path.HasSuffix("service") {
		kind = "Service"
	}
	return namespacedName{kind, entry.Get("namespace").Text(), entry.Get("name").Text()}
}

// find returns the one resource that a reference means, or nil.
func (x Crossing) find(set *resource.Set, ref namespacedName) *resource.Resource {
	if ref.kind == "" || ref.name == "" {
		return nil
	}
	named := func(namespace string) []*resource.Resource {
		return set.Named(resource.ID{GVK: schema.GVK{Kind: ref.kind}, Namespace: namespace, Name: ref.name}, func(r *resource.Resource) bool {
			return r.Had(func(key resource.ID) bool {
				return key.Kind == ref.kind && key.Name == ref.name && (namespace == "" || key.Namespace == namespace)
			})
		})
	}
	found := named(cmp.Or(ref.namespace, x.holder.Key().Namespace))
	// Where the namespace step overwrites what is written, that is often a placeholder.
	if len(found) == 0 && (!x.path.Is("subjects") || ref.namespace == "" && x.holder.ClusterScoped()) {
		found = named("")
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// Restore undoes what the namespace step did to the references.
func (x Crossing) Restore(set *resource.Set) {
	x.edit(set, func(i int, entry *node.Node) *node.Node {
		written := x.written
		if written.Kind() == node.List {
			written = written.Items()[i]
		}
		if _, crosses := x.referents[x.nameIn(written)]; crosses {
			return written
		}
		return entry
	})
}

// Follow gives the references that are still as written the final namespaces of their resources.
func (x Crossing) Follow(set *resource.Set) {
	x.edit(set, func(_ int, entry *node.Node) *node.Node {
		to, crosses := x.referents[x.nameIn(entry)]
		if !crosses {
			return entry
		}
		r := to.Survivor()
		metadata := r.Root().Get("metadata")
		switch {
		case isNamespace(r):
			return withText(entry, "namespace", metadata.Get("name"))
		case r.ID().Namespace != "":
			return withText(entry, "namespace", metadata.Get("namespace"))
		case !x.path.Is("subjects") || x.holder.ID().Namespace == "":
			return entry
		}
		// The account has no namespace, and a subject without one would mean the binding's. The
		// search for references does not find such an account, so its name is followed here too.
		if entry.Get("namespace").Text() == "" {
			entry = entry.With("namespace", node.NewString(resource.DefaultNamespace, entry.Origin()))
		}
		if to.implied {
			return entry
		}
		return withText(entry, "name", metadata.Get("name"))
	})
}

func withText(entry *node.Node, key string, value *node.Node) *node.Node {
	if entry.Get(key).Text() == value.Text() {
		return entry
	}
	return entry.With(key, resource.Overwrite(entry.Get(key), value))
}

func (x Crossing) edit(set *resource.Set, edit func(i int, entry *node.Node) *node.Node) {
	old := x.path.Get(x.holder.Root())
	if old == nil || x.holder.Removed() {
		return
	}
	var edited *node.Node
	if i := -1; old.Kind() == node.List {
		edited = old.EditChildren(func(_, entry *node.Node) *node.Node { i++; return edit(i, entry) })
	} else {
		edited = edit(0, old)
	}
	if edited != old {
		set.Update(x.holder, x.path.Replace(x.holder.Root(), edited))
	}
}
