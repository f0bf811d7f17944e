package diff

import (
	"maps"
	"math"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

// withoutRedundantLayers drops each layer whose changes all show in the overlays that include it.
// The others stay, since a folder may be deployed although another includes it and overrides it.
func withoutRedundantLayers(candidates []*candidate, before, after *fleet.Fleet) []*candidate {
	if !slices.ContainsFunc(candidates, func(c *candidate) bool { return c.isLayer }) {
		return candidates
	}
	layers := map[*candidate]map[string]bool{}
	for _, c := range candidates {
		layers[c] = map[string]bool{}
		if c.before != nil {
			layers[c] = before.Layers(*c.before)
		}
		if c.after != nil {
			maps.Copy(layers[c], after.Layers(*c.after))
		}
	}
	// Targets come first, then the layers from the outside in: an outer one includes more folders.
	rank := func(c *candidate) int {
		if c.isLayer {
			return len(layers[c])
		}
		return math.MaxInt
	}
	outermostFirst := slices.SortedStableFunc(slices.Values(candidates), func(a, b *candidate) int { return rank(b) - rank(a) })

	shownAbove, redundant := map[string][]map[trace]bool{}, map[*candidate]bool{}
	for _, c := range outermostFirst {
		edits := editsOf(c.Resources)
		if c.isLayer && allShown(edits, shownAbove[c.name]) {
			redundant[c] = true
			continue
		}
		shown := map[trace]bool{}
		for _, e := range edits {
			shown[e.byValue], shown[e.byOrigin] = true, true
		}
		for layer := range layers[c] {
			shownAbove[layer] = append(shownAbove[layer], shown)
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return redundant[c] })
}

// edit is one change in a layer's output, with two ways to recognise it in an overlay's.
type edit struct {
	// byValue holds if the overlay leaves the new value alone, and byOrigin if it only renames it.
	byValue, byOrigin trace
}

type trace struct {
	resource     resource.ID
	where, value string
}

func editsOf(resources []Resource) []edit {
	var edits []edit
	for _, r := range resources {
		if r.status() != modified {
			whole := trace{resource: r.original, where: r.status()}
			edits = append(edits, edit{whole, whole})
		}
		for _, c := range r.fields {
			_, value := r.neutralValues(c)
			byValue := trace{r.original, c.Path.String(), value}
			e := edit{byValue, byValue}
			if before, after := c.Before.Origin(), c.After.Origin(); before.File != nil || after.File != nil {
				e.byOrigin = trace{r.original, before.String() + " " + after.String(), c.Path[len(c.Path)-1].Text}
			}
			edits = append(edits, e)
		}
	}
	return edits
}

func allShown(edits []edit, overlays []map[trace]bool) bool {
	return !slices.ContainsFunc(edits, func(e edit) bool {
		return !slices.ContainsFunc(overlays, func(shown map[trace]bool) bool { return shown[e.byValue] || shown[e.byOrigin] })
	})
}
