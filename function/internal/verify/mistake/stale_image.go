package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

// ImageRewriter returns what one run of the images step makes of an image, and the entry that says so.
type ImageRewriter func(image string) (rewritten string, by report.Place)

// ImagesRewritten notes a run of the images step on a layer's resources.
func (c *Checks) ImagesRewritten(layer *resource.Layer, rewriter ImageRewriter) {
	collect.Append(&c.images, layer.Owner(), rewriter)
}

// checkImages reports the images that a layer has updated in other fields only.
func (v *review) checkImages(r *resource.Resource, images []infer.Field) {
	for _, f := range images {
		written := f.Value.Text()
		wanted, by := v.rewriteImage(r, written)
		if wanted == written || f.Path.Get(r.AsRead).Text() != written {
			continue // it is right, or a step has set it
		}
		result := report.Warnf(report.ImageStale, f.Value.Origin(),
			"%s keeps the image %s, which is %s elsewhere", r, written, wanted).
			About(r.Ref(), f.Path.Unescaped()).Notef(by, "this entry does not reach the field")
		if f.Path.HasSuffix("value") { // a field spec would take every variable for an image
			v.report(result.Suggestf("copy the image into %s with a replacement", replacementPath(f, r.Root())))
		} else {
			v.report(result.Suggestf("add {kind: %s, path: %s} to images in a configurations file",
				r.ID().Kind, f.Path.Slashed()))
		}
	}
}

func (v *review) rewriteImage(r *resource.Resource, image string) (rewritten string, by report.Place) {
	for layer := r.Layer; layer != nil; layer = layer.Parent {
		for _, rewriter := range v.images[layer] {
			if next, at := rewriter(image); next != image {
				image, by = next, at
			}
		}
	}
	return image, by
}
