package diff

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
)

// deletion is the removal of an object that takes other objects or stored data with it.
type deletion struct {
	// id is the object's in the first of the overlays.
	id       resource.ID
	overlays []string
	// movedTo is set if another overlay adds the object. It is still deleted if that one is for another cluster.
	movedTo string
}

func (d *deletion) verb() string {
	if d.movedTo != "" {
		return "moves"
	}
	return "deletes"
}

// describe gives "Namespace shop in prod". quote is for the names that a user chose.
func (d *deletion) describe(quote func(string) string) string {
	text := quote(d.id.String()) + " in " + quote(d.overlays[0])
	if d.movedTo != "" {
		text = quote(d.id.String()) + " from " + quote(d.overlays[0]) + " to " + quote(d.movedTo)
	}
	if len(d.overlays) > 1 {
		text += ", and likewise in " + quote(report.FirstFew(d.overlays[1:], namesInHeading))
	}
	return text
}

func (c Changes) deletions() []*deletion {
	type key struct {
		original resource.ID
		repeat   int // tells apart namesakes within an overlay
		moved    bool
	}
	var deletions []*deletion
	byKey := map[key]*deletion{}
	for _, overlay := range c {
		repeats := map[resource.ID]int{}
		for _, r := range overlay.Resources {
			if !holdsData(r.original) || !r.isDeleted(overlay) {
				continue
			}
			k := key{r.original, repeats[r.original], r.movedTo != ""}
			if repeats[r.original]++; byKey[k] == nil {
				byKey[k] = &deletion{id: resource.IDOf(r.before), movedTo: r.movedTo}
				deletions = append(deletions, byKey[k])
			}
			byKey[k].overlays = append(byKey[k].overlays, overlay.title())
		}
	}
	return deletions
}

func (r Resource) isDeleted(overlay Overlay) bool {
	if r.status() != modified {
		return r.status() == removed && !r.spared
	}
	// To a cluster, a rename is a deletion too. Between two overlays it is only a difference.
	isRenamed := !r.inPlace && !r.spared
	isRecreated := r.inPlace && r.update == apply.Recreates && len(r.refusedFields()) > 0
	return overlay.isOneTarget() && (isRenamed || isRecreated)
}

func holdsData(id resource.ID) bool {
	return id.Group == "" && slices.Contains([]string{"Namespace", "PersistentVolumeClaim", "PersistentVolume"}, id.Kind) ||
		id.Group == "apiextensions.k8s.io" && id.Kind == "CustomResourceDefinition"
}
