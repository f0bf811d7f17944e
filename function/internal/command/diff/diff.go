// Package diff compares builds, resource by resource and field by field.
package diff

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Overlay is how two builds differ. Before and After are folders, and one is "" for an overlay that is new or gone.
type Overlay struct {
	Before, After string
	// App names the Flux or Argo CD object that builds those folders, if one does.
	App       string
	Resources []Resource
	// NotCompared says why one side has no resources, so that a failure never reads as "no changes".
	NotCompared string
}

// isOneTarget reports whether two versions of one overlay are compared, and not two overlays.
func (o Overlay) isOneTarget() bool { return o.App != "" || o.Before == o.After }

// Resource is one that was added, removed or modified. Its trees are masked, and nil where absent.
type Resource struct {
	before, after *node.Node
	// old and now are the resources themselves, which are not masked and must not be shown.
	old, now *resource.Resource
	// movedTo names the overlay that adds the object which this one removes.
	movedTo string
	fields  []fieldpath.Pair
	// original is what the resource was called where it was defined, before any layer renamed it.
	original resource.ID
	// inPlace means that both versions are one object to the API server, which has to update it.
	inPlace bool
	// update is what its controller does if the API server refuses the change.
	update apply.Update
	// target is the release of that server.
	target validate.Version
	// spared is set if its controller leaves the earlier version in the cluster.
	spared bool
	// names are those of the two builds that it is part of.
	names *buildNames
	// crds are the CustomResourceDefinitions of the later build.
	crds []*node.Node
}

// Compare returns what was added or modified, in the order of after, and then what was removed.
func Compare(before, after []*resource.Resource, target validate.Version) []Resource {
	var changes []Resource
	earlier, kept := pair(before, after), map[*resource.Resource]bool{}
	names := &buildNames{before: namesOf(before), after: namesOf(after)}
	crds := collect.Filter(collect.Map(after, (*resource.Resource).Root), crd.IsDefinition)
	add := func(change Resource, r *resource.Resource) {
		change.crds = crds
		change.original, change.names = resource.ID{GVK: unhashed(r).GVK, Name: original(r).Name}, names
		change.target = target
		changes = append(changes, change)
	}
	for _, r := range after {
		old := earlier[r]
		kept[old] = true
		if old == nil {
			add(versions(nil, r), r)
		} else if !node.Equal(old.Root(), r.Root()) {
			add(modification(old, r), r)
		}
	}
	for _, r := range before {
		if !kept[r] {
			add(versions(r, nil), r)
		}
	}
	return changes
}

func versions(old, now *resource.Resource) Resource {
	before, after := object.MaskChange(rootOf(old), rootOf(now))
	return Resource{before: before, after: after, old: old, now: now}
}

func rootOf(r *resource.Resource) *node.Node {
	if r == nil {
		return nil
	}
	return r.Root()
}

func modification(before, after *resource.Resource) Resource {
	r := versions(before, after)
	r.inPlace = unhashed(before) == unhashed(after) && before.ID().Name == after.ID().Name
	if isRecreated(after.Root()) {
		r.update = apply.Recreates
	}
	r.fields = slices.DeleteFunc(changedFields(r.before, r.after), func(c fieldpath.Pair) bool {
		// The new hash only follows from the rest.
		return c.Path.Is("metadata", "name") && before.Unhashed() == after.Unhashed()
	})
	return r
}

// pair finds each resource's earlier self: by its id, else by its id without the hash, else by
// what its base called it, which pairs staging-web with prod-web.
func pair(before, after []*resource.Resource) map[*resource.Resource]*resource.Resource {
	earlier, taken := map[*resource.Resource]*resource.Resource{}, map[*resource.Resource]bool{}
	isFree := func(r *resource.Resource) bool { return !taken[r] }
	for _, keyOf := range []func(*resource.Resource) resource.ID{(*resource.Resource).Key, unhashed, original} {
		olds := collect.Group(collect.Filter(before, isFree), keyOf)
		for key, news := range collect.Group(collect.Filter(after, isFree), keyOf) {
			if len(news) == 1 && len(olds[key]) == 1 {
				earlier[news[0]], taken[news[0]], taken[olds[key][0]] = olds[key][0], true, true
			}
		}
	}
	return earlier
}

// unhashed leaves out the API version too, since one object answers to all of them.
func unhashed(r *resource.Resource) resource.ID {
	key := r.Key()
	key.Version, key.Name = "", r.Unhashed()
	return key
}

func original(r *resource.Resource) resource.ID {
	key := unhashed(r)
	if former := r.Former(); len(former) > 0 {
		key.Namespace, key.Name = former[0].Namespace, former[0].Name
	}
	return key
}
