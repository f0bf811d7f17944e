package node

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

const mergeKey = "<<"

// anchor is a value that aliases share.
type anchor struct {
	node   *Node // nil until all of it is converted
	extent extent
	depth  int
}

func (c *converter) define(raw *yaml.Node, depth int) *anchor {
	a := &anchor{}
	collect.Put(&c.anchors, raw, a)
	before, deepest := c.made, c.deepest
	c.deepest = depth
	a.node = c.build(raw, depth)
	a.extent = extent{nodes: c.made.nodes - before.nodes, bytes: c.made.bytes - before.bytes}
	a.depth = c.deepest - depth
	c.deepest = max(c.deepest, deepest)
	return a
}

func (c *converter) alias(raw *yaml.Node, depth int) *Node {
	a := c.anchors[raw.Alias]
	switch {
	case c.problem != nil:
		return &Node{}
	case raw.Alias == nil:
		c.fail(unknownAlias(c.place(raw)))
		return &Node{}
	case a == nil: // the anchor lies outside the tree given to FromYAML
		a = c.define(raw.Alias, depth)
	case a.node == nil:
		c.fail(report.Errorf(report.YAMLInvalid, c.place(raw), "the alias *%s is part of the value that it stands for", raw.Value).
			Notef(c.place(raw.Alias), "&%s starts here", raw.Value).
			Suggestf("move the alias out of that value, or give the anchor to a smaller one"))
		return &Node{}
	}
	c.made.add(a.extent)
	c.aliased.add(a.extent)
	c.fail(c.aliased.checkAliases(c.place(raw)))
	c.reach(depth+a.depth, raw)
	if raw.HeadComment == "" && raw.LineComment == "" && raw.FootComment == "" {
		return a.node
	}
	commented := a.node.withOwnNotes()
	commented.notes.head, commented.notes.line, commented.notes.foot = raw.HeadComment, raw.LineComment, raw.FootComment
	return commented
}

// merge adds the fields that a merge key brings. The map's own fields win, and then those of the
// earlier source; as in kustomize, those of the later source are listed first.
func (c *converter) merge(fields *mapBuilder, merged *Node) {
	sources := []*Node{merged}
	if merged.kind == List {
		sources = merged.kids()
	}
	own := len(fields.pairs)
	for _, source := range slices.Backward(sources) {
		if source.kind != Map {
			c.fail(report.Errorf(report.YAMLInvalid, merged.origin, "the merge key << takes a map or a list of maps, but is given %s", source.kind))
			return
		}
		c.aliased.add(extent{nodes: source.Len()}) // nested merges copy fields over and over, even without an alias
		if c.fail(c.aliased.checkAliases(merged.origin)); c.problem != nil {
			return
		}
		for key, value := range source.Fields() {
			switch i := fields.index.find(fields.pairs, key.text()); {
			case i < 0:
				fields.pairs = append(fields.pairs, key, value)
			case i >= own:
				fields.pairs[i], fields.pairs[i+1] = key, value
			}
		}
	}
}
