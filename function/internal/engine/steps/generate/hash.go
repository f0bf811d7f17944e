package generate

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Hash returns the suffix that kustomize gives a resource with this content.
func Hash(r *resource.Resource) string {
	sum := sha256.Sum256(node.AppendJSON(nil, hashed(r)))
	// Swapping out the vowels, and the digits that pass for them, keeps words out of names.
	return strings.Map(func(digit rune) rune {
		if i := strings.IndexRune("013ae", digit); i >= 0 {
			return rune("ghkmt"[i])
		}
		return digit
	}, hex.EncodeToString(sum[:5]))
}

// hashed returns the part of a resource that its hash covers. The name is in it, but always empty.
func hashed(r *resource.Resource) *node.Node {
	root, kind := r.Root(), r.ID().Kind
	field := func(key string) *node.Node {
		if value := root.Get(key); value.Kind() == node.Map {
			return value
		}
		return node.NewString(root.Get(key).Text(), r.At())
	}
	content := node.NewMap(r.At()).With("kind", field("kind")).With("name", node.NewString("", r.At())).With("data", field("data"))
	extra := "binaryData"
	switch kind {
	case "ConfigMap":
	case "Secret":
		content, extra = content.With("type", field("type")), "stringData"
	default:
		return root
	}
	if value := root.Get(extra); value.Kind() == node.Map {
		content = content.With(extra, value)
	}
	return content
}

// IsHash reports whether a word is one that Hash may return.
func IsHash(word string) bool { return len(word) == 10 && strings.Trim(word, "2456789bcdfghkmt") == "" }
