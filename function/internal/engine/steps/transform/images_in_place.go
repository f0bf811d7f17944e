package transform

import (
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// ImagesInPlace adapts the entries of images to resources that they may have changed before. An
// entry that matches nothing goes by its newName instead, and is left out if its work is done.
func ImagesInPlace(c *step.Context, entries []spec.Image, table *schema.Table) (adapted []spec.Image) {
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
		switch {
		case entry.NewName == "" || !slices.ContainsFunc(images, renamed.matches) || slices.ContainsFunc(images, newImageRule(c, entry).matches):
			adapted = append(adapted, entry)
		case !slices.ContainsFunc(images, isDone):
			adapted = append(adapted, renamed.Image)
		}
	}
	return adapted
}
