package mistake

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Patching follows a layer's resources through its patches, and then through the settings that run
// after them. It is nil for a layer that lacks either.
type Patching struct {
	checks          *Checks
	resources       []*resource.Resource
	before, patched []*node.Node
	// settings has the field of the kustomization that each place belongs to.
	settings map[report.Place]string
}

// BeforePatches starts to follow the resources.
func (c *Checks) BeforePatches(k *spec.Kustomization, set *resource.Set) *Patching {
	if len(k.Patches)+len(k.PatchesStrategicMerge) == 0 {
		return nil
	}
	settings := settingsOf(k)
	if len(settings) == 0 {
		return nil
	}
	all := set.All()
	return &Patching{checks: c, resources: all, before: collect.Map(all, (*resource.Resource).Root), settings: settings}
}

// settingsOf leaves out images, which is often meant to complete the image that a patch gives.
func settingsOf(k *spec.Kustomization) (settings map[report.Place]string) {
	addPairs := func(field string, pairs spec.Pairs) {
		for _, pair := range pairs {
			collect.Put(&settings, pair.At, field)
		}
	}
	if k.Namespace.Value != "" {
		collect.Put(&settings, k.Namespace.At(), "namespace")
	}
	for _, entry := range k.Labels {
		addPairs("labels", entry.Pairs)
	}
	addPairs("commonLabels", k.CommonLabels)
	addPairs("commonAnnotations", k.CommonAnnotations)
	for _, entry := range k.Replicas {
		collect.Put(&settings, spec.GivenAt(entry.Node, entry.At, "count"), "replicas")
	}
	return settings
}

// AfterPatches notes what the patches have made of the resources.
func (p *Patching) AfterPatches() {
	if p != nil {
		p.patched = collect.Map(p.resources, (*resource.Resource).Root)
	}
}

// AfterSettings reports each value that a patch has set, and a setting of its layer has overwritten.
func (p *Patching) AfterSettings() {
	if p == nil {
		return
	}
	path := make(fieldpath.Path, 0, infer.UsualDepth)
	for i, r := range p.resources {
		p.compare(r, path, p.before[i], p.patched[i], r.Root())
	}
}

// compare goes only where both the patches and the settings have changed the tree.
func (p *Patching) compare(r *resource.Resource, path fieldpath.Path, before, patched, now *node.Node) {
	if before == patched || patched == now || now == nil {
		return
	}
	for key, value := range patched.Fields() {
		if name := key.Text(); name != "subjects" { // checkMovedSubjects has those, from any layer
			p.compare(r, append(path, fieldpath.Segment{Text: name}), before.Get(name), value, now.Get(name))
		}
	}
	if !patched.IsScalar() || patched.IsNull() || patched.Text() == before.Text() || patched.Text() == now.Text() {
		return
	}
	setting := p.settings[now.Origin()]
	if setting == "" || isStandIn(patched.Text()) || setting == "namespace" && isPlaceholder(patched.Text()) {
		return
	}
	path = slices.Clone(path)
	result := report.Warnf(report.PatchIneffective, patched.Origin(),
		"this sets %s of %s to %s, but %s overwrites it with %s",
		path.Unescaped(), r, patched.Text(), setting, now.Text()).
		About(r.Ref(), path.Unescaped()).Notef(now.Origin(), "this runs after the patches of its kustomization").
		Suggestf("remove one of the two, or move the patch to a kustomization that includes this one")
	p.checks.hold(r, result, func(root *node.Node) bool { return path.Get(root).Origin() == now.Origin() })
}

// isStandIn reports whether a value was written to be overwritten.
func isStandIn(value string) bool {
	value = strings.ToLower(value)
	words := []string{"placeholder", "change", "replace", "patch", "kustomize", "$", "{{"}
	return value == "" || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(value, word) })
}
