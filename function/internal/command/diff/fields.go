package diff

import (
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// change is a field that differs. A side that lacks the field is nil.
type change struct {
	path          fieldpath.Path
	before, after *node.Node
	// order is set where the values are a list's identifiers, which have changed places.
	order bool
}

// compareFields appends the smallest fields in which two values differ.
func compareFields(changes []change, path fieldpath.Path, before, after *node.Node) []change {
	switch {
	case (before == nil) == (after == nil) && node.Equal(before, after):
		return changes
	case before.Kind() != after.Kind() || before.Kind() < node.Map:
		return append(changes, change{path: path, before: before, after: after})
	case before.Kind() == node.Map:
		return compareMaps(changes, path, before, after)
	}
	// A name is an item's identity. In a list of the same length, another port or host is an edit.
	if identifier := fieldpath.Identifier(before, after); identifier == "name" || identifier != "" && before.Len() != after.Len() {
		return compareIdentified(changes, path, identifier, before, after)
	}
	return compareSequences(changes, path, before.Items(), after.Items())
}

func compareMaps(changes []change, path fieldpath.Path, before, after *node.Node) []change {
	sides := map[string][2]*node.Node{}
	for side, m := range []*node.Node{before, after} {
		for key, value := range m.Fields() {
			values := sides[key.Text()]
			values[side] = value
			sides[key.Text()] = values
		}
	}
	for _, key := range slices.Sorted(maps.Keys(sides)) {
		changes = compareFields(changes, path.Key(key), sides[key][0], sides[key][1])
	}
	return changes
}

func compareIdentified(changes []change, path fieldpath.Path, identifier string, before, after *node.Node) []change {
	olds, news := index(before, identifier), index(after, identifier)
	var oldOrder, newOrder []*node.Node
	for _, item := range after.Items() {
		old := olds[item.Get(identifier).Text()]
		if old != nil {
			newOrder = append(newOrder, item.Get(identifier))
		}
		changes = compareFields(changes, fieldpath.ItemOf(path, item, identifier, 0), old, item)
	}
	for _, item := range before.Items() {
		if news[item.Get(identifier).Text()] != nil {
			oldOrder = append(oldOrder, item.Get(identifier))
		} else {
			changes = append(changes, change{path: fieldpath.ItemOf(path, item, identifier, 0), before: item})
		}
	}
	// Order matters to init containers, and to variables that use earlier ones.
	if !slices.EqualFunc(oldOrder, newOrder, func(a, b *node.Node) bool { return a.Text() == b.Text() }) {
		changes = append(changes, change{
			path: path, before: node.NewList(report.Place{}, oldOrder...), after: node.NewList(report.Place{}, newOrder...), order: true,
		})
	}
	return changes
}

func index(list *node.Node, identifier string) map[string]*node.Node {
	items := map[string]*node.Node{}
	for _, item := range list.Items() {
		items[item.Get(identifier).Text()] = item
	}
	return items
}

// compareSequences aligns equal items, so that one inserted item is one change.
// A removed item keeps its old index; any other has its new one.
func compareSequences(changes []change, path fieldpath.Path, before, after []*node.Node) []change {
	for _, edit := range lcs.DiffLines(spellings(before), spellings(after)) {
		olds, news := before[edit.Start:edit.End], after[edit.ReplStart:edit.ReplEnd]
		for i, item := range news {
			var old *node.Node
			if i < len(olds) {
				old = olds[i]
			}
			changes = compareFields(changes, fieldpath.ItemOf(path, item, "", edit.ReplStart+i), old, item)
		}
		for i := len(news); i < len(olds); i++ {
			changes = append(changes, change{path: fieldpath.ItemOf(path, olds[i], "", edit.Start+i), before: olds[i]})
		}
	}
	return changes
}

func spellings(items []*node.Node) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(node.RawJSON(item))
	}
	return texts
}
