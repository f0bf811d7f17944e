package object

import (
	"fmt"
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// maskedChanged is shown for a value that differs from its earlier version.
const maskedChanged = "(masked, changed)"

// Mask returns an object as people may see it, without the value of any Secret.
func Mask(root *node.Node) *node.Node { return mask(WithSecretsMarked(root), nil, report.Masked) }

// MaskChange is Mask for two versions of an object. Comparing the two still finds each change.
func MaskChange(before, after *node.Node) (_, _ *node.Node) {
	before, after = WithSecretsMarked(before), WithSecretsMarked(after)
	return mask(before, after, report.Masked), mask(after, before, maskedChanged)
}

// mask also hides a plain value if the other version has copied that from a Secret.
func mask(n, other *node.Node, ifChanged string) *node.Node {
	switch {
	case !n.IsSecret() && !n.MayDeriveFrom(other):
		return maskKeys(n.EditPaired(other, func(child, counterpart *node.Node) *node.Node {
			return mask(child, counterpart, ifChanged)
		}), other, ifChanged)
	case other != nil && !node.Equal(n, other):
		return node.NewString(ifChanged, n.Origin())
	}
	return node.NewString(report.Masked, n.Origin())
}

// maskKeys names each marked key by its place. The lines of a value in a .env file become such keys.
func maskKeys(fields, other *node.Node, ifChanged string) *node.Node {
	var pairs []*node.Node
	changed := false
	for key, value := range fields.Fields() {
		if at := key.Origin(); key.IsSecret() {
			if other != nil && other.Get(key.Text()) == nil {
				value = node.NewString(ifChanged, at)
			}
			masked := fmt.Sprintf("(masked line %d of %s)", at.Line, path.Base(at.Path()))
			key, changed = node.NewString(masked, at), true
		}
		pairs = append(pairs, key, value)
	}
	if !changed {
		return fields
	}
	return fields.WithChildren(pairs)
}
