package object

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// IsSecret reports whether an object is a Secret, or a list of them.
func IsSecret(root *node.Node) bool {
	kind := root.Get("kind").Text()
	return kind == "Secret" || kind == "SecretList"
}

// WithSecretsMarked returns an object with the Secrets' values in it marked: its own if it is a Secret,
// and those that a Flux or Argo CD object holds. It returns root itself if there is nothing to mark.
func WithSecretsMarked(root *node.Node) *node.Node {
	switch root.Get("kind").Text() {
	case "Secret", "SecretList":
		return MarkedAsSecret(root)
	case "Kustomization", "HelmRelease", "ResourceSet", "FluxInstance", "Application", "ApplicationSet":
		return markHeld(nil, root)
	}
	return root
}

// MarkedAsSecret marks the values that an object has if it is a Secret, whatever its kind says.
func MarkedAsSecret(root *node.Node) *node.Node {
	return root.EditChildren(func(key, value *node.Node) *node.Node {
		switch key.Text() {
		case "apiVersion", "kind", "type", "immutable", "$patch":
			return value
		case "metadata":
			return markMetadata(value)
		}
		// All else counts as data, which may be misspelt.
		if value.Kind() != node.Map {
			return value.AsSecret()
		}
		return value.EditChildren(func(_, value *node.Node) *node.Node { return value.AsSecret() })
	})
}

func markMetadata(metadata *node.Node) *node.Node {
	return metadata.EditChildren(func(key, value *node.Node) *node.Node {
		// kubectl keeps a copy of the whole Secret here, and exported files still have it.
		const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
		switch key.Text() {
		case "annotations":
			if applied := value.Get(lastApplied); applied != nil {
				return value.With(lastApplied, applied.AsSecret())
			}
			return value
		case "name", "namespace", "generateName", "labels", "finalizers", "ownerReferences",
			"creationTimestamp", "resourceVersion", "uid":
			return value
		}
		return value.AsSecret() // data whose own key was lost ends up here
	})
}

// markHeld marks the Secrets, and the patches of Secrets, anywhere in a controller's object.
func markHeld(key, n *node.Node) *node.Node {
	patch := n.Get("patch")
	switch {
	case n.Kind() == node.String && (key == nil || key.Text() == "templatePatch") && patchesSecret(n.Text(), nil):
		return n.AsSecret()
	case IsSecret(n) && (n.Get("data") != nil || n.Get("stringData") != nil):
		return MarkedAsSecret(n)
	case patch.Kind() == node.String && patchesSecret(patch.Text(), n.Get("target")):
		return n.With("patch", patch.AsSecret())
	case patch.Kind() == node.List && patchesSecret(string(node.RawJSON(patch)), n.Get("target")):
		return n.With("patch", patch.EditChildren(func(_, operation *node.Node) *node.Node {
			if value := operation.Get("value"); value != nil {
				return operation.With("value", value.AsSecret())
			}
			return operation
		}))
	}
	return n.EditChildren(markHeld)
}

var dataField = pattern.Lazy(`\b(data|stringData)["']?\s*:|/(data|stringData)\b`)

// patchesSecret reports whether a patch is aimed at a Secret, or sets data and may reach one.
func patchesSecret(patch string, target *node.Node) bool {
	kind := target.Get("kind").Text()
	if kind == "Secret" || !strings.Contains(patch, "ata") || !dataField().MatchString(patch) {
		return kind == "Secret"
	}
	kinds, err := pattern.Regexp("^(?:" + kind + ")$")
	selects := err != nil || kinds.MatchString("Secret") // a pattern that cannot be read may be meant for one
	return selects || target != nil && kind == "" || strings.Contains(patch, "Secret")
}
