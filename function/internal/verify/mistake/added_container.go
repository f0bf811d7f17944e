package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkAddedContainers reports a container that a step has added without an image, which it mostly
// does because it has the name of the one that it means wrong.
func (v *review) checkAddedContainers(r *resource.Resource, lists []infer.Field) {
	for _, list := range lists {
		asRead := list.Path.Get(r.AsRead)
		if countWithoutImage(list.Value) <= countWithoutImage(asRead) {
			continue // they were written that way, though perhaps under other names
		}
		// An operator may fill in the images of a custom kind.
		if schema.Builtin().TypeOf(r.ID().GVK) == nil &&
			(!list.Path[:len(list.Path)-1].HasSuffix("template", "spec") ||
				asRead.IsEmpty() || countWithoutImage(asRead) > 0) {
			continue
		}
		written := entriesBy(asRead, "name")
		var complete []string
		for _, container := range list.Value.Items() {
			if !hasNoImage(container) {
				complete = append(complete, container.Get("name").Text())
			}
		}
		for _, container := range list.Value.Items() {
			if name := container.Get("name"); hasNoImage(container) && written[name.Text()] == nil {
				field := infer.Field{Path: list.Path.Select("name", name.Text()), Value: name}
				v.report(addedContainer(r, field, complete))
			}
		}
	}
}

func addedContainer(r *resource.Resource, name infer.Field, others []string) *report.Result {
	given := name.Value.Text()
	result := report.Warnf(report.PatchSideEffect, name.Value.Origin(),
		"%s has no container %s, so this adds one, which has no image", r, given).
		About(r.Ref(), name.Path.Unescaped()).Suggestf("give the new container an image")
	if len(others) == 0 {
		return result
	}
	result.Notef(r.At(), "it has %s", listed(others))
	if len(others) == 1 {
		return result.Propose(given, others[0])
	}
	return result.Propose(given, report.Nearest(given, others[:min(len(others), mostCandidates)]))
}

func countWithoutImage(containers *node.Node) int {
	return len(collect.Filter(containers.Items(), hasNoImage))
}

func hasNoImage(container *node.Node) bool {
	return container.Get("image") == nil && container.Get("name") != nil && !hasDirective(container)
}
