package program

import (
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var credentialKey = pattern.Lazy(`(?i)(pass(word|wd|phrase)?|secret|token|key|credential|literal|stringData)s?$`)

// IsCredentialKey reports whether a key is one such as password.
func IsCredentialKey(key string) bool { return credentialKey().MatchString(key) }

// Credentials returns the values in a program's settings that are marked as secret, or that stand under
// a key such as password.
func Credentials(settings *node.Node) []string {
	texts := node.SecretsIn(settings)
	for n := range settings.All() {
		for key, value := range n.Fields() {
			if IsCredentialKey(key.Text()) {
				texts = append(texts, Values(value, func(v *node.Node) bool { return v.Kind() != node.Bool })...)
			}
		}
	}
	return texts
}

// Values returns the texts of the scalars in a tree that pass a test, keys and nulls aside.
func Values(n *node.Node, test func(*node.Node) bool) (texts []string) {
	if n.IsScalar() && !n.IsNull() && test(n) {
		return []string{n.Text()}
	}
	n.EditChildren(func(_, child *node.Node) *node.Node {
		texts = append(texts, Values(child, test)...)
		return child
	})
	return texts
}
