package diff

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// changedFields returns the smallest fields in which two values differ.
func changedFields(before, after *node.Node) []fieldpath.Pair {
	return slices.Collect(fieldpath.Pair{Before: before, After: after}.Differences(pairAsRead))
}

// pairAsRead pairs the children of two maps or lists as a reader of the change would.
func pairAsRead(p fieldpath.Pair) []fieldpath.Pair {
	if p.Before.Kind() == node.Map {
		parts, key := p.Parts(), len(p.Path)
		slices.SortFunc(parts, func(a, b fieldpath.Pair) int { return cmp.Compare(a.Path[key].Text, b.Path[key].Text) })
		return parts
	}
	// A name is an item's identity. In a list of the same length, another port or host is an edit.
	if id := fieldpath.Identifier(p.Before, p.After); id == "name" || id != "" && p.Before.Len() != p.After.Len() {
		return pairIdentified(p, id)
	}
	return pairAligned(p)
}

func pairIdentified(lists fieldpath.Pair, identifier string) (parts []fieldpath.Pair) {
	idOf := func(item *node.Node) string { return item.Get(identifier).Text() }
	olds, news := collect.Index(lists.Before.Items(), idOf), collect.Index(lists.After.Items(), idOf)
	var oldOrder, newOrder []*node.Node
	for _, item := range lists.After.Items() {
		id := item.Get(identifier)
		if olds[id.Text()] != nil {
			newOrder = append(newOrder, id)
		}
		path := lists.Path.Select(identifier, id.Text())
		parts = append(parts, fieldpath.Pair{Path: path, Before: olds[id.Text()], After: item})
	}
	for _, item := range lists.Before.Items() {
		if id := item.Get(identifier); news[id.Text()] != nil {
			oldOrder = append(oldOrder, id)
		} else {
			parts = append(parts, fieldpath.Pair{Path: lists.Path.Select(identifier, id.Text()), Before: item})
		}
	}
	// Order matters to init containers, and to variables that use earlier ones.
	if !slices.EqualFunc(oldOrder, newOrder, func(a, b *node.Node) bool { return a.Text() == b.Text() }) {
		before, after := node.NewList(report.Place{}, oldOrder...), node.NewList(report.Place{}, newOrder...)
		parts = append(parts, fieldpath.Pair{Path: lists.Path, Before: before, After: after, Reordered: true})
	}
	return parts
}

// pairAligned aligns equal items, so that one inserted item is one change.
// A removed item keeps its old index; any other has its new one.
func pairAligned(lists fieldpath.Pair) (parts []fieldpath.Pair) {
	before, after := lists.Before.Items(), lists.After.Items()
	spelling := func(item *node.Node) string { return string(node.RawJSON(item)) }
	for _, edit := range lcs.DiffLines(collect.Map(before, spelling), collect.Map(after, spelling)) {
		old := edit.Start
		for i := edit.ReplStart; i < edit.ReplEnd; i++ {
			part := fieldpath.Pair{Path: lists.Path.Index(i), After: after[i]}
			if old < edit.End {
				part.Before, old = before[old], old+1
			}
			parts = append(parts, part)
		}
		for ; old < edit.End; old++ {
			parts = append(parts, fieldpath.Pair{Path: lists.Path.Index(old), Before: before[old]})
		}
	}
	return parts
}
