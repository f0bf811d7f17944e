package object

import (
	"fmt"
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// What is shown for a Secret's value.
const (
	masked        = report.Masked
	maskedChanged = "(masked, changed)"
)

// IsSecret reports whether a resource's values must be masked.
func IsSecret(root *node.Node) bool {
	kind := root.Get("kind").Text()
	return kind == "Secret" || kind == "SecretList"
}

// Mask returns a Secret with only the keys of its data. A value that an earlier version of the
// Secret had otherwise gets another mask, so that comparing the two still finds the change.
func Mask(secret, earlier *node.Node) *node.Node {
	return secret.EditChildren(func(key, value *node.Node) *node.Node {
		switch key.Text() {
		case "apiVersion", "kind", "type", "immutable":
			return value
		case "metadata":
			return maskMetadata(value, earlier.Get("metadata"))
		}
		// All else counts as data, which may be misspelt.
		old := earlier.Get(key.Text())
		if value.Kind() != node.Map {
			return mask(value, old)
		}
		return maskData(value, old)
	})
}

func maskData(data, earlier *node.Node) *node.Node {
	pairs := make([]*node.Node, 0, 2*data.Len())
	for key, value := range data.Fields() {
		old := earlier.Get(key.Text())
		if at := key.Origin(); at.IsKeySecret() {
			key = node.NewString(fmt.Sprintf("(masked line %d of %s)", at.Line, path.Base(at.Path())), at)
			if earlier != nil && old == nil {
				old = key // any other text gives the mask for a change
			}
		}
		pairs = append(pairs, key, mask(value, old))
	}
	return data.WithChildren(pairs)
}

func maskMetadata(metadata, earlier *node.Node) *node.Node {
	metadata = metadata.EditChildren(func(key, value *node.Node) *node.Node {
		switch key.Text() {
		case "name", "namespace", "generateName", "labels", "annotations", "finalizers", "ownerReferences", "creationTimestamp", "resourceVersion", "uid":
			return value
		}
		return mask(value, earlier.Get(key.Text())) // data whose own key was lost ends up here
	})
	// kubectl keeps a copy of the whole Secret here, and exported files still have it.
	keys := []string{"annotations", "kubectl.kubernetes.io/last-applied-configuration"}
	if value := metadata.Get(keys...); value != nil {
		return metadata.Put(mask(value, earlier.Get(keys...)), keys...)
	}
	return metadata
}

func mask(value, earlier *node.Node) *node.Node {
	if earlier != nil && !node.Equal(value, earlier) {
		return node.NewString(maskedChanged, value.Origin())
	}
	return node.NewString(masked, value.Origin())
}
