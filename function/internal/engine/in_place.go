package engine

import (
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// moveGenerated puts generated resources in the namespaces that later steps gave them last time,
// which is where the items that refer to them are by now.
func (l *layer) moveGenerated() {
	if len(l.movedTo) == 0 || l.spec.Namespace.Value != "" {
		return
	}
	for _, r := range l.Set.All() {
		if namespace := l.movedTo[r.Original()]; namespace != "" && r.Key().Namespace == r.Original().Namespace {
			l.Set.RecordID(r)
			l.Set.Update(r, r.Root().Put(resource.Text(namespace, r.Entry), "metadata", "namespace"))
		}
	}
}

// images returns the entries of images to apply.
func (l *layer) images() []spec.Image {
	if !l.InPlace {
		return l.spec.Images
	}
	return transform.ImagesInPlace(l.Context, l.spec.Images, l.fields.Tables[schema.Images])
}
