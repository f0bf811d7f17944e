package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func (m Merger) mergeList(s sides, t *schema.Type) (*node.Node, *report.Result) {
	keys, merged := t.MergeKeys()
	switch {
	case !merged && s.patch != nil && len(m.MergeBy) > 0:
		return m.mergeByChosenKey(s, t.Item())
	case !merged && s.patch != nil:
		return s.patch, nil
	case !merged:
		return s.target, nil
	case s.target.IsNull():
		s = adopt(s.patch.WithStyle(node.Plain)) // kustomize makes the list anew, and looks for no directive
	default:
		directive, rest, fault := listDirective(s.patch)
		if fault != nil || directive == deleteDirective {
			return nil, fault
		}
		if s.patch = rest; s.adopted || directive == replaceDirective {
			s = adopt(rest)
		}
	}
	items, fault := m.mergeItems(s, keys, t.Item())
	switch {
	case fault != nil:
		return nil, fault
	case slices.Equal(items, s.target.Items()):
		return s.target, nil
	}
	return s.target.WithChildren(items), nil
}

func (m Merger) mergeItems(s sides, keys []string, item *schema.Type) ([]*node.Node, *report.Result) {
	if len(keys) == 0 {
		return m.mergeSet(s, item)
	}
	for i, entry := range s.target.Items() {
		if !entry.IsNull() && entry.Kind() != node.Map {
			return nil, inItem(i, report.Errorf(report.PatchFailed, entry.Origin(),
				"this list is merged by %s, so its items must be maps, but one is %s", strings.Join(keys, " and "), entry.Kind()).
				Suggestf(`write the item as "- %s: ..."`, keys[0]))
		}
	}
	if s.patch == nil && (len(keys) == 1 || isPortList(keys)) && hasDistinctKeys(s.target, keys[0]) {
		return m.tidyItems(s.target, item)
	}
	mergeAll := m.mergeByKeys
	if isPortList(keys) {
		mergeAll = m.mergePortsOrAsKustomize
	}
	items, fault := mergeAll(s, keys, item)
	if fault == nil && m.Warn != nil {
		if loss := explainLoss(s, keys, items); loss != nil {
			m.Warn(loss)
		}
	}
	return items, fault
}

// hasDistinctKeys reports whether the first merge key tells all items apart, as it nearly always does.
func hasDistinctKeys(list *node.Node, key string) bool {
	seen := map[string]bool{"": true}
	for _, item := range list.Items() {
		id := keyText(item, key)
		if seen[id] {
			return false
		}
		seen[id] = true
	}
	return true
}

// tidyItems is the short way through a well-formed list that the patch does not mention.
func (m Merger) tidyItems(list *node.Node, t *schema.Type) ([]*node.Node, *report.Result) {
	items := slices.Clone(list.Items())
	for i, item := range items {
		var fault *report.Result
		if items[i], fault = m.merge(sides{target: item}, t); fault != nil {
			return nil, inItem(i, fault)
		}
	}
	return items, nil
}

// mergeSet merges a list of scalars, such as finalizers: the patch's come first, and none repeats.
func (m Merger) mergeSet(s sides, t *schema.Type) ([]*node.Node, *report.Result) {
	var items []*node.Node
	position := map[string]int{}
	for i, item := range slices.Concat(s.patch.Items(), s.target.Items()) {
		at, seen := position[item.Text()]
		switch {
		case directiveOf(item) == unknownDirective:
			return nil, inItem(i, badDirective(item))
		case isNullOrEmptyMap(item), (s.adopted || i < s.patch.Len()) && isNullOrEmptyMap(item.Without(directiveKey)):
		case !seen || !item.IsScalar():
			position[item.Text()] = len(items)
			items = append(items, item)
		case i >= s.patch.Len():
			items[at] = item
		}
	}
	i := slices.IndexFunc(items, func(item *node.Node) bool { return !item.IsScalar() })
	switch {
	case i < 0:
		return items, nil
	case len(items) == 1 && s.target.IsEmpty():
		only, fault := m.merge(sides{patch: items[0]}, t) // there is nothing to compare it with
		return slices.DeleteFunc([]*node.Node{only}, isNullOrEmptyMap), inItem(0, fault)
	}
	return nil, report.Errorf(report.PatchFailed, items[i].Origin(),
		"this list is merged by value, so its items must be scalars, but one is %s", items[i].Kind()).
		Suggestf("write a scalar, or give the list an x-kubernetes-patch-merge-key in the openapi file")
}

// keyText returns the value of an item's merge key, or "" if it has none.
func keyText(item *node.Node, key string) string { return item.Get(key).TextOrEmpty() }

// isNullOrEmptyMap reports whether an item is null or {}, which a merged list does not keep.
func isNullOrEmptyMap(item *node.Node) bool { return item.IsEmpty() && item.Kind() != node.List }

// inItem adds a list index to the field of a fault, if there is one.
func inItem(index int, fault *report.Result) *report.Result {
	if fault != nil {
		fault.Field = fmt.Sprintf("[%d]%s", index, fault.Field)
	}
	return fault
}
