package host

import (
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kpt leaves marks in a package's files that steer its later commands. A rendered copy must not repeat them.
const (
	// UpstreamIdentifier and mergeComment tell `kpt pkg update` which upstream resource an item is.
	// On a copy they would make two items claim to be that resource.
	UpstreamIdentifier = inplace.UpstreamIdentifier
	mergeComment       = "kpt-merge:"
	// setterComment tells apply-setters to overwrite a value, which would undo the overlay's change to it.
	setterComment = "kpt-set:"
)

// dropKptComments removes, in place, every merge comment and the setter comments of changed values.
// raw is doc as a yaml.Node, and original is the resource as it was read.
func dropKptComments(raw *yaml.Node, doc, original *node.Node) {
	originals := sync.OnceValue(func() map[report.Place]*node.Node { return valuesByPlace(original) })
	// place is that of the value's key, or that of the value itself in a list.
	drop := func(commented *yaml.Node, place report.Place, value *node.Node) {
		switch comment := strings.TrimLeft(commented.LineComment, "# "); {
		case strings.HasPrefix(comment, mergeComment):
			commented.LineComment = ""
		case strings.HasPrefix(comment, setterComment):
			if was := originals()[place]; was == nil || was.Origin() != value.Origin() || !node.Equal(was, value) ||
				value.Origin().File != original.Origin().File { // a value filled it as it was read
				commented.LineComment = ""
			}
		}
	}
	var walk func(raw *yaml.Node, doc *node.Node)
	walk = func(raw *yaml.Node, doc *node.Node) {
		for i, item := range doc.Items() {
			drop(raw.Content[i], item.Origin(), item)
			walk(raw.Content[i], item)
		}
		pairs := raw.Content
		for key, value := range doc.Fields() {
			drop(pairs[0], key.Origin(), value)
			drop(pairs[1], key.Origin(), value)
			walk(pairs[1], value)
			pairs = pairs[2:]
		}
	}
	walk(raw, doc)
}

// valuesByPlace indexes a tree's fields by the places of their keys, and the scalars in its lists by their own.
func valuesByPlace(doc *node.Node) map[report.Place]*node.Node {
	values := map[report.Place]*node.Node{}
	var walk func(n *node.Node)
	walk = func(n *node.Node) {
		for _, item := range n.Items() {
			values[item.Origin()] = item
			walk(item)
		}
		for key, value := range n.Fields() {
			values[key.Origin()] = value
			walk(value)
		}
	}
	walk(doc)
	return values
}
