package fieldpath

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Get returns what the whole path leads to, or nil.
func (p Path) Get(root *node.Node) *node.Node {
	if value, rest := p.Find(root); len(rest) == 0 {
		return value
	}
	return nil
}

// Keys returns the path without the items of lists.
func (p Path) Keys() Path {
	return slices.DeleteFunc(slices.Clone(p), func(s Segment) bool { return s.IsItem })
}

// Slashed spells the path as a field spec does, which leads through lists without naming them.
func (p Path) Slashed() string {
	keys := collect.Map(p.Keys(), func(key Segment) string { return strings.ReplaceAll(key.Text, "/", `\/`) })
	return strings.Join(keys, "/")
}

// Lookup returns a map's value for a key, or else for the dotted path that the key spells.
func Lookup(fields *node.Node, key string) *node.Node {
	if value := fields.Get(key); value != nil || !strings.Contains(key, ".") {
		return value
	}
	return ParseDotted(key).Get(fields)
}
