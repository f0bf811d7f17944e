package field

import "github.com/laminate-fn/laminate/function/internal/node"

// What is shown for a Secret's value.
const (
	masked        = "(masked)"
	maskedChanged = "(masked, changed)"
)

// IsSecret reports whether a resource's values must be masked.
func IsSecret(root *node.Node) bool { return root.Get("kind").Text() == "Secret" }

// Mask returns a Secret with only the keys of its data. A value that an earlier version of the
// Secret had otherwise gets another mask, so that comparing the two still finds the change.
func Mask(secret, earlier *node.Node) *node.Node {
	return secret.EditChildren(func(key, value *node.Node) *node.Node {
		switch key.Text() {
		case "apiVersion", "kind", "type", "immutable":
			return value
		case "metadata":
			return maskAnnotations(value, earlier.Get("metadata"))
		}
		// All else counts as data, which may be misspelt.
		old := earlier.Get(key.Text())
		if value.Kind() != node.Map {
			return mask(value, old)
		}
		return value.EditChildren(func(key, value *node.Node) *node.Node { return mask(value, old.Get(key.Text())) })
	})
}

func maskAnnotations(metadata, earlier *node.Node) *node.Node {
	// kubectl keeps a copy of the whole Secret here, and exported files still have it.
	path := []string{"annotations", "kubectl.kubernetes.io/last-applied-configuration"}
	if value := metadata.Get(path...); value != nil {
		return metadata.Put(mask(value, earlier.Get(path...)), path...)
	}
	return metadata
}

func mask(value, earlier *node.Node) *node.Node {
	if earlier != nil && !node.Equal(value, earlier) {
		return node.NewString(maskedChanged, value.Origin())
	}
	return node.NewString(masked, value.Origin())
}
