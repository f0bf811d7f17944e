package patch

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const directiveKey = "$patch"

// directive is the value of a map's $patch field.
type directive string

const (
	noDirective      directive = ""
	mergeDirective   directive = "merge"
	replaceDirective directive = "replace"
	deleteDirective  directive = "delete"
	unknownDirective directive = "unknown"
)

func directiveOf(n *node.Node) directive {
	value := n.Get(directiveKey)
	switch d := directive(value.Text()); {
	case value == nil, d == mergeDirective, d == replaceDirective, d == deleteDirective:
		return d
	}
	return unknownDirective
}

// listDirective returns the directive for a whole list, and the list without it. Only the first
// item with a $patch field can be one, and only if that is its sole field.
func listDirective(list *node.Node) (directive, *node.Node, *report.Result) {
	items := list.Items()
	i := slices.IndexFunc(items, func(item *node.Node) bool { return directiveOf(item) != noDirective })
	if i < 0 || items[i].Len() > 1 {
		return noDirective, list, nil
	}
	found := directiveOf(items[i])
	if found == unknownDirective {
		return found, nil, inItem(i, badDirective(items[i]))
	}
	rest := slices.DeleteFunc(slices.Clone(items), func(item *node.Node) bool {
		return isNullOrEmptyMap(item) || directiveOf(item) == found
	})
	return found, list.WithChildren(rest), nil
}

func badDirective(holder *node.Node) *report.Result {
	value := holder.Get(directiveKey)
	fault := report.Errorf(report.PatchFailed, value.Origin(), "%s must be delete, replace or merge", directiveKey)
	fault.Field = "." + directiveKey
	return fault.Propose(value.Text(), report.Nearest(value.Text(), []string{"delete", "replace", "merge"}))
}

// LeakedDirectives returns the keys of the merge directives left in a resource. kustomize obeys
// only $patch, and not inside a list that it replaces whole; the rest go out as if they were data.
func LeakedDirectives(root *node.Node) []*node.Node {
	return appendDirectives(nil, root)
}

func appendDirectives(keys []*node.Node, n *node.Node) []*node.Node {
	for key, value := range n.Fields() {
		if isDirectiveKey(key.Text()) {
			keys = append(keys, key)
		}
		keys = appendDirectives(keys, value)
	}
	for _, item := range n.Items() {
		keys = appendDirectives(keys, item)
	}
	return keys
}

func isDirectiveKey(key string) bool {
	return key == directiveKey || key == "$retainKeys" ||
		strings.HasPrefix(key, "$setElementOrder/") || strings.HasPrefix(key, "$deleteFromPrimitiveList/")
}
