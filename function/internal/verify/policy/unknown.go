package policy

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// unknownText stands for a value that may be anything, or absent. As a key, it says that its map
// may have further fields.
const unknownText = "${...}"

var unknown = text(unknownText)

func text(s string) *node.Node { return node.NewString(s, report.Place{}) }

func isUnknown(n *node.Node) bool { return n.Text() == unknownText }

// isKnownIn reports whether it is known if a map has a field, and with which scalar if so.
func isKnownIn(fields *node.Node, key string) bool {
	if value := fields.Get(key); value != nil {
		return !isUnknown(value)
	}
	return !isUnknown(fields) && fields.Get(unknownText) == nil
}

func holdsUnknown(n *node.Node) bool { return n.Contains(isUnknown) }

// withPlaceholdersUnknown returns a document with all that a deployer still fills in as unknown.
func withPlaceholdersUnknown(doc inspect.Document) *node.Node {
	isPlaceholder := inspect.New(doc).IsPlaceholder
	var mark func(_, n *node.Node) *node.Node
	mark = func(_, n *node.Node) *node.Node {
		if isPlaceholder(n.Text()) {
			return unknown
		}
		for key := range n.Fields() {
			if isPlaceholder(key.Text()) {
				n = n.Without(key.Text()).With(unknownText, unknown)
			}
		}
		return n.EditChildren(mark)
	}
	return mark(nil, doc.Root)
}

// withAbsentUnknown is for a value whose defaults are not known.
func withAbsentUnknown(_, n *node.Node) *node.Node {
	if n = n.EditChildren(withAbsentUnknown); n.Kind() == node.Map {
		return n.With(unknownText, unknown)
	}
	return n
}
