package fieldpath

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// itemOf returns the path of a list's item: by a field that identifies it, or for "" by its index.
func itemOf(list Path, item *node.Node, identifier string, index int) Path {
	if identifier == "" {
		return list.Index(index)
	}
	return list.Select(identifier, item.Get(identifier).Text())
}

// Identified returns a path of a tree with each list item named by an identifying field, if it has one.
func Identified(path Path, root *node.Node) Path {
	var named Path
	for _, segment := range path {
		child := segment.Child(root)
		if root.Kind() == node.List {
			named = itemOf(named, child, Identifier(root), segment.Position(root))
		} else {
			named = append(named, segment)
		}
		root = child
	}
	return named
}

// Follow returns the path of the same field in another version of a tree, if it is there.
func Follow(path Path, root, other *node.Node) (Path, bool) {
	followed := slices.Clone(path)
	for i, segment := range path {
		if other.Kind() != root.Kind() {
			return nil, false
		}
		if root.Kind() == node.List {
			index := counterpart(root, other, segment.Position(root))
			if index < 0 {
				return nil, false
			}
			followed[i] = Item(index)
		}
		root, other = segment.Child(root), followed[i].Child(other)
	}
	return followed, other != nil
}

// counterpart returns where an item is in another version of its list, or -1. In a list that kept
// its length, an item that is not found is taken to have been edited in its place.
func counterpart(list, other *node.Node, index int) int {
	item, identifier := list.Items()[index], Identifier(list, other)
	isSame := func(candidate *node.Node) bool {
		return node.Equal(item, candidate) || identifier != "" && node.Equal(item.Get(identifier), candidate.Get(identifier))
	}
	if index < other.Len() && isSame(other.Items()[index]) {
		return index
	}
	if found := slices.IndexFunc(other.Items(), isSame); found >= 0 || list.Len() != other.Len() {
		return found
	}
	return index
}

// Identifier returns a field that tells apart the items within each of the lists, or "".
func Identifier(lists ...*node.Node) string {
	keys := []string{"name", "mountPath", "containerPort", "port", "protocol", "host", "path", "key"}
	return collect.Find(keys, func(key string) bool { return identifies(key, lists) })
}

func identifies(key string, lists []*node.Node) bool {
	for _, list := range lists {
		seen := map[string]bool{}
		for _, item := range list.Items() {
			value := item.Get(key)
			if !value.IsScalar() || seen[value.Text()] {
				return false
			}
			seen[value.Text()] = true
		}
	}
	return true
}
