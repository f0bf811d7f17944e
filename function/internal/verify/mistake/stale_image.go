package mistake

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ImageRewriter returns what one run of the images step makes of an image, and the entry that says so.
type ImageRewriter func(image string) (rewritten string, by report.Place)

// ImagesRewritten notes a run of the images step on a layer's resources.
func (c *Checks) ImagesRewritten(layer *resource.Layer, rewriter ImageRewriter) {
	if c.images == nil {
		c.images = map[*resource.Layer][]ImageRewriter{}
	}
	c.images[layer.Owner()] = append(c.images[layer.Owner()], rewriter)
}

// isImageField reports whether a key of a map holds an image that the images step may not reach.
func isImageField(holderKey string, holder *node.Node, key string) bool {
	if key == "value" { // an operator gets the images that it runs in variables such as AGENT_IMAGE
		return holderKey == "env" && strings.Contains(holder.Get("name").Text(), "IMAGE") && strings.ContainsAny(holder.Get(key).Text(), ":/")
	}
	return (endsWithWord(key, "Image") || key == "imageName") && !isContainerList(holderKey) && !hasTagApart(holder, key)
}

// hasTagApart reports whether a key holds only a repository, as image does beside imageTag.
func hasTagApart(holder *node.Node, key string) bool {
	if strings.ContainsAny(path.Base(holder.Get(key).Text()), ":@") || holder.Len() > mostCandidates {
		return false
	}
	return slices.ContainsFunc(holder.Keys(), func(other string) bool {
		return endsWithWord(other, "Tag") || endsWithWord(other, "Version") || endsWithWord(other, "Digest")
	})
}

// checkImages reports the images that a layer has updated in other fields only.
func (v *review) checkImages(r *resource.Resource, images []field) {
	for _, f := range images {
		written := f.value.Text()
		wanted, by := v.rewriteImage(r, written)
		if wanted == written || valueAt(r.AsRead, f.path).Text() != written {
			continue // it is right, or a step has set it
		}
		result := report.Warnf(report.ImageStale, f.value.Origin(), "%s keeps the image %s, which is %s elsewhere", r, written, wanted).
			About(r.Ref(), f.path.Unescaped()).Notef(by, "this entry does not reach the field")
		if f.path.HasSuffix("value") { // a field spec would take every variable for an image
			v.report(result.Suggestf("copy the image into %s with a replacement", f.replacementPath(r.Root())))
		} else {
			v.report(result.Suggestf("add {kind: %s, path: %s} to images in a configurations file", r.ID().Kind, f.specPath()))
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
