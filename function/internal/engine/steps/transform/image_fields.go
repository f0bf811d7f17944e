package transform

import (
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// imageFields are the images of the containers and initContainers anywhere in a resource, and the
// fields of a table.
type imageFields struct{ table *schema.Table }

func (f imageFields) edit(r *resource.Resource, edit func(image *node.Node) *node.Node) (*node.Node, error) {
	if r.ID().Kind == "CustomResourceDefinition" {
		return r.Root(), nil
	}
	var inContainers func(key, n *node.Node) *node.Node
	inContainers = func(key, n *node.Node) *node.Node {
		if n.IsScalar() {
			return n
		}
		n = n.EditChildren(inContainers)
		if name := key.Text(); n.Kind() != node.List || name != "containers" && name != "initContainers" {
			return n
		}
		return n.EditChildren(func(_, container *node.Node) *node.Node {
			if image := container.Get("image"); image.IsScalar() {
				return container.With("image", edit(image))
			}
			return container
		})
	}
	return schema.EditAll(f.table.For(r.ID().GVK), inContainers(nil, r.Root()), schema.Editor{Edit: func(image *node.Node) (*node.Node, error) {
		if !image.IsScalar() {
			return nil, &fieldpath.TypeMismatch{Value: image, Needed: "a string"}
		}
		return edit(image), nil
	}})
}

// notAnImage stands for a field of the wrong type, which every run of the step must report.
const notAnImage = "\x00"

// TextsOf returns a resource's images.
func (f imageFields) TextsOf(r *resource.Resource) (images []string) {
	if _, err := f.edit(r, func(image *node.Node) *node.Node {
		images = append(images, image.Text())
		return image
	}); err != nil {
		return []string{notAnImage}
	}
	return images
}

// holders returns the resources that some entries may change, if the set can narrow them down.
func (f imageFields) holders(set *resource.Set, entries []spec.Image) (holders []*resource.Resource, narrowed bool) {
	prefixes := []string{notAnImage}
	for _, entry := range entries {
		own := resource.PlainPrefixes(entry.Name)
		if len(own) != 1 { // the name is not put in brackets, so only its first alternative is anchored
			return nil, false
		}
		prefixes = append(prefixes, own...)
	}
	return set.WithText(f, prefixes)
}
