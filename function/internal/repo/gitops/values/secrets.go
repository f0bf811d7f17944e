package values

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// WithOtherSecrets returns the values with each letter and digit of the secret ones changed. What a
// chart then prints differently derives from a secret, however the chart has encoded or cut it.
func WithOtherSecrets(values *node.Node) *node.Node {
	if !values.IsScalar() {
		return values.EditChildren(func(_, child *node.Node) *node.Node { return WithOtherSecrets(child) })
	}
	if !values.IsSecret() {
		return values
	}
	text := strings.Map(successor, values.Text())
	if values.Kind() == node.String {
		return node.NewString(text, values.Origin()).WithStyle(node.DoubleQuoted)
	}
	return node.Infer(text, values.Origin())
}

// successor never gives a zero, which no number may start with.
func successor(c rune) rune {
	switch {
	case c == '9':
		return '1'
	case c == 'z' || c == 'Z':
		return c - ('z' - 'a')
	case '0' <= c && c < '9' || 'a' <= c && c < 'z' || 'A' <= c && c < 'Z':
		return c + 1
	}
	return c
}

// MarkDerived marks as secret each value of some documents that differs in those that the chart has
// printed for WithOtherSecrets.
func MarkDerived(docs, others []*node.Node) []*node.Node {
	byID, marked := collect.Index(others, resource.IDOf), make([]*node.Node, len(docs))
	for i, doc := range docs {
		other := byID[resource.IDOf(doc)]
		if other == nil && len(others) == len(docs) {
			other = others[i]
		}
		if marked[i] = doc; other != nil {
			marked[i] = markDiffering(doc, other)
		}
	}
	return marked
}

func markDiffering(n, other *node.Node) *node.Node {
	switch {
	case !n.IsScalar():
		return n.EditPaired(other, markDiffering)
	case n.IsSecret() || n.IsNull() || n.Kind() == node.Bool || other != nil && n.Text() == other.Text():
		return n
	}
	return n.WithSecrets([]string{n.Text()})
}
