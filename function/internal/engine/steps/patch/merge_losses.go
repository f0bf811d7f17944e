package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// explainLoss returns a warning if merging a keyed list has lost something that nobody asked it to.
func explainLoss(s sides, keys []string, merged []*node.Node) *report.Result {
	key := keys[0]
	items := slices.Concat(s.patch.Items(), s.target.Items())
	i := slices.IndexFunc(items, func(item *node.Node) bool { return keyText(item, key) == "" })
	if i < 0 {
		return cmp.Or(explainRepeat(s, keys, merged), explainRepeatInPatch(s.patch, keys, merged))
	}
	keyless, lost := items[i], firstLost(items, merged, key)
	warn := func(format string) *report.Result {
		return report.Warnf(report.PatchLosesItems, keyless.Origin(), format, key).Suggestf("give the item a %s, or remove it", key)
	}
	switch {
	case lost != nil && keyless.Len() == 1 && directiveOf(keyless) != noDirective:
		return warn("this directive is taken for an item with no %s, so merging its list drops other items").
			Notef(lost.Origin(), "this one is dropped").
			Suggestf("remove it: it works only where the resource has the list, and only once")
	case lost != nil:
		return warn("this item has no %s, so merging its list drops other items").Notef(lost.Origin(), "this one is dropped")
	case i < s.patch.Len() && !s.adopted && !isNullOrEmptyMap(keyless) && keyless.Get(key) == nil:
		return warn("this item has no %s, so it is ignored")
	}
	return nil
}

// firstLost returns an item whose key is gone from the merged list, though nothing deleted it.
func firstLost(items, merged []*node.Node, key string) *node.Node {
	accounted := map[string]bool{"": true}
	for _, item := range merged {
		accounted[keyText(item, key)] = true
	}
	for _, item := range items {
		id := keyText(item, key)
		if directiveOf(item) == deleteDirective {
			accounted[id] = true
		}
		if !accounted[id] {
			return item
		}
	}
	return nil
}

// explainRepeat warns of a patch's item that a repeated item of the target has overruled.
func explainRepeat(s sides, keys []string, merged []*node.Node) *report.Result {
	if s.adopted || len(keys) > 1 || hasDistinctKeys(s.target, keys[0]) {
		return nil
	}
	key := keys[0]
	idOf := func(item *node.Node) string { return keyText(item, key) }
	written, stayed := collect.Group(s.target.Items(), idOf), collect.Index(merged, idOf)
	for _, item := range s.patch.Items() {
		if id := idOf(item); len(written[id]) > 1 && stayed[id] != nil && directiveOf(item) != replaceDirective {
			return report.Warnf(report.PatchLosesItems, item.Origin(), "this item is ignored, because the resource has several with its %s", key).
				Notef(stayed[id].Origin(), "the last one stays, as it is").
				Suggestf("remove the repeats from the resource")
		}
	}
	return nil
}

// explainRepeatInPatch warns of two items of a patch that differ, and of which the merge has kept one.
func explainRepeatInPatch(patch *node.Node, keys []string, merged []*node.Node) *report.Result {
	if patch.Len() < 2 || hasDistinctKeys(patch, keys[0]) {
		return nil
	}
	idOf := func(item *node.Node) string {
		return strings.Join(collect.Map(keys, func(key string) string { return keyText(item, key) }), "\x00")
	}
	items := collect.Filter(patch.Items(), func(item *node.Node) bool { return directiveOf(item) == noDirective })
	written, stayed := collect.Group(items, idOf), collect.Group(merged, idOf)
	for _, item := range items {
		if first := written[idOf(item)][0]; len(stayed[idOf(item)]) == 1 && !node.Equal(first, item) {
			return report.Warnf(report.PatchLosesItems, item.Origin(),
				"the patch has two items with this %s, and the merge keeps only one", keys[0]).
				Notef(first.Origin(), "this is the other").
				Suggestf("join them, or give each its own %s", strings.Join(keys, " or "))
		}
	}
	return nil
}
