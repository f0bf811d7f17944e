package transform

import (
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// ImagesLeftToSet drops each entry that matches nothing because the resources have its newName
// already, as after an eval. Such an entry would change nothing, and is no mistake.
func ImagesLeftToSet(c *step.Context, entries []spec.Image, table *schema.Table) (left []spec.Image) {
	distinct := map[string]bool{}
	for _, r := range c.Set.All() {
		for _, image := range (imageFields{table}).TextsOf(r) {
			distinct[image] = true
		}
	}
	images := slices.Collect(maps.Keys(distinct))
	for _, entry := range entries {
		renamed := &imageRule{Image: entry}
		renamed.Name = entry.NewName
		isDone := func(image string) bool { return renamed.matches(image) && renamed.rewrite(image) == image }
		if entry.NewName == "" || !slices.ContainsFunc(images, isDone) ||
			slices.ContainsFunc(images, newImageRule(c, entry).matches) {
			left = append(left, entry)
		}
	}
	return left
}
