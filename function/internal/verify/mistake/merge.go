package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Merge is a merge patch that is about to be applied to a resource.
type Merge struct {
	Resource *resource.Resource
	Patch    *node.Node
	Options  spec.PatchOptions
	MergeBy  spec.MergeKeys
	Schema   *schema.Schema
}

// mergeWalk follows a patch through the resource that it is applied to.
type mergeWalk struct {
	*Checks
	Merge
}

// mergeSite is one place that both the patch and the resource have.
type mergeSite struct {
	old, patch *node.Node
	// used is the type that the merge goes by, and kubernetes the one that Kubernetes gives the field.
	used, kubernetes *schema.Type
}

func (s mergeSite) field(key string) mergeSite {
	return mergeSite{s.old.Get(key), s.patch.Get(key), s.used.Field(key), s.kubernetes.Field(key)}
}

// BeforeMerge looks for what a merge patch will do beyond what it says.
func (c *Checks) BeforeMerge(m Merge) {
	w, kind := mergeWalk{c, m}, m.Resource.ID().GVK
	w.checkIgnoredIdentity()
	site := mergeSite{m.Resource.Root(), m.Patch, m.Schema.TypeOf(kind), schema.Builtin().TypeOf(kind)}
	w.walkMap(make(fieldpath.Path, 0, infer.UsualDepth), site)
}

// walkMap reuses path, so what keeps it must copy it.
func (w mergeWalk) walkMap(path fieldpath.Path, site mergeSite) {
	if hasDirective(site.patch) {
		return
	}
	if site.kubernetes == nil && site.old.Get("containers").Kind() == node.List { // a pod spec in a custom kind
		site.kubernetes = schema.Builtin().TypeOf(schema.GVK{Version: "v1", Kind: "Pod"}).Field("spec")
	}
	for key, value := range site.patch.Fields() {
		switch path := append(path, fieldpath.Segment{Text: key.Text()}); {
		case value.Kind() == node.Map && key.Text() != "metadata" && holdsCollection(value):
			w.walkMap(path, site.field(key.Text()))
		case value.Kind() == node.List && !site.old.Get(key.Text()).IsEmpty():
			w.walkList(path, key, site.field(key.Text()))
		}
	}
}

func (w mergeWalk) walkList(path fieldpath.Path, key *node.Node, site mergeSite) {
	keys, merged := site.used.MergeKeys()
	if chosen := w.MergeBy.KeyFor(site.old, site.patch); !merged && chosen != "" {
		keys, merged = []string{chosen}, true
	}
	switch {
	case slices.ContainsFunc(site.patch.Items(), func(item *node.Node) bool { return item.Len() == 1 && hasDirective(item) }):
	case !merged:
		if !w.checkReplacedList(path, key, site) {
			w.checkDroppedEntries(path, key, site)
		}
	case key.Text() == "env" && site.used != nil:
		w.checkEnvOrder(path, site)
	case key.Text() == "initContainers" && site.used != nil: // mergeBy keeps the order
		w.checkInitOrder(path, site)
	}
	if len(keys) != 1 || !slices.ContainsFunc(site.patch.Items(), holdsCollection) {
		return
	}
	old := entriesBy(site.old, keys[0])
	for _, item := range site.patch.Items() {
		if id := fieldpath.Lookup(item, keys[0]).Text(); old[id] != nil {
			w.walkMap(append(path, fieldpath.Path(nil).Select(keys[0], id)...), mergeSite{old[id], item, site.used.Item(), site.kubernetes.Item()})
		}
	}
}

// hasDirective reports whether a part of a patch says outright that it deletes or replaces.
func hasDirective(n *node.Node) bool {
	directive := n.Get("$patch")
	return directive != nil && directive.Text() != "merge"
}

func holdsCollection(n *node.Node) bool {
	for _, value := range n.Fields() {
		if !value.IsScalar() {
			return true
		}
	}
	return false
}

// entriesBy indexes the entries of a list that have a scalar under a key.
func entriesBy(list *node.Node, key string) map[string]*node.Node {
	entries := make(map[string]*node.Node, list.Len())
	for _, item := range list.Items() {
		if id := fieldpath.Lookup(item, key); id.IsScalar() {
			entries[id.Text()] = item
		}
	}
	return entries
}

// namesIn returns the name of each entry of a list.
func namesIn(list *node.Node) []string {
	return collect.Map(list.Items(), func(item *node.Node) string { return item.Get("name").Text() })
}
