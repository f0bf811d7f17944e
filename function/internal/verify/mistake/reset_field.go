package mistake

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// BeforeGeneratorMerge reports the fields beside its data that a resource loses to a generator's
// document: a Secret's type, and immutable.
func (c *Checks) BeforeGeneratorMerge(g spec.Generator, r *resource.Resource, doc *node.Node) {
	if g.Node == nil || !infer.HoldsData(r) {
		return
	}
	reset := func(field, cure string) {
		old := r.Root().Get(field)
		result := report.Warnf(report.PatchSideEffect, g.At, "%s loses %s: %s, as behavior: %s does not keep it",
			r, field, old.Text(), g.Behavior.Value).
			About(r.Ref(), field).Notef(old.Origin(), "it is set here").Suggestf("give this generator %s", cure)
		given := doc.Get(field).Origin()
		c.hold(r, result, func(root *node.Node) bool { return root.Get(field).Origin() == given })
	}
	// A replacement with other keys may well be another sort of Secret.
	keys := slices.Concat(r.Root().Get("data").Keys(), r.Root().Get("stringData").Keys())
	keepsKeys := g.Behavior.Value == "merge" || len(missingFrom(doc.Get("data"), keys)) == 0
	was := infer.StringOf(r.Root().Get("type"))
	if was != "" && was != "Opaque" && g.Node.Get("type") == nil && keepsKeys {
		reset("type", "type: "+was)
	}
	isDecided := doc.Get("immutable") != nil || g.Node.Get("options", "immutable") != nil
	if r.Root().Get("immutable").Text() == "true" && g.Behavior.Value == "merge" && !isDecided {
		reset("immutable", "options: {immutable: true}")
	}
}
