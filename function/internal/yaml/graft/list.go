package graft

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// items gives each item of after the text of the item that it was made from, if there is one.
func (g *grafter) items(raw *yaml.Node, before, after *node.Node) []*yaml.Node {
	content := make([]*yaml.Node, after.Len())
	for i, from := range matchItems(before.Items(), after.Items()) {
		if item := after.Items()[i]; from < 0 {
			content[i] = g.created(item)
		} else {
			content[i] = g.value(raw.Content[from], before.Items()[from], item)
		}
	}
	return content
}

// matchItems returns for each new item the index of its earlier version, or -1. Items are matched
// by identity, by value, by where they were written, by name, and last, if they have none, by position.
func matchItems(olds, news []*node.Node) []int {
	if len(olds) == 1 && len(news) == 1 && olds[0].Kind() == news[0].Kind() &&
		olds[0].Get("name").Text() == news[0].Get("name").Text() {
		return []int{0}
	}
	from, taken := slices.Repeat([]int{-1}, len(news)), make([]bool, len(olds))
	for _, keyOf := range []func(item *node.Node, index int) string{
		func(item *node.Node, _ int) string { return fmt.Sprintf("%p", item) },
		func(item *node.Node, _ int) string { return string(node.AppendJSON(nil, item)) },
		func(item *node.Node, _ int) string { return placeOf(item) },
		func(item *node.Node, _ int) string { return item.Get("name").Text() },
		func(item *node.Node, index int) string {
			return fmt.Sprint(index, item.IsScalar(), item.Get("name").Text())
		},
	} {
		free := map[string][]int{}
		for i, old := range olds {
			if !taken[i] {
				key := keyOf(old, i)
				free[key] = append(free[key], i)
			}
		}
		delete(free, "")
		for i, item := range news {
			if from[i] >= 0 {
				continue
			}
			if key := keyOf(item, i); len(free[key]) > 0 {
				from[i], free[key] = free[key][0], free[key][1:]
				taken[from[i]] = true
			}
		}
	}
	return from
}

func placeOf(n *node.Node) string {
	if at := n.Origin(); at.Line > 0 {
		return fmt.Sprintf("%p:%d:%d", at.File, at.Line, at.Column)
	}
	return ""
}
