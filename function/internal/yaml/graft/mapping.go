package graft

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const mergeKey = "<<"

// mapping keeps the fields that remain in their places, and adds the new ones at the end.
func (g *grafter) mapping(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	olds, news := fieldsOf(before), fieldsOf(after)
	var content []*yaml.Node
	var inherited map[string]*node.Node
	written := map[string]bool{}
	for pair := range slices.Chunk(raw.Content, 2) {
		key, value := pair[0], pair[1]
		if key.Value == mergeKey {
			value, inherited = g.merge(value, news)
		} else {
			value, written[key.Value] = g.field(value, olds[key.Value], news[key.Value]), true
		}
		if value != nil {
			content = append(content, field(key, value)...)
		}
	}
	for key, value := range after.Fields() {
		if from := inherited[key.Text()]; !written[key.Text()] && (from == nil || !node.Equal(from, value)) {
			content = append(content, created(node.NewString(key.Text(), key.Origin())), created(value))
		}
	}
	return withContent(raw, content)
}

// field returns the new value of a field that raw has, or nil if the field goes.
func (g *grafter) field(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	switch {
	case after != nil:
		return g.value(raw, before, after)
	case before == nil || before.IsNull():
		// The engine never saw the field, or it dropped a null, as a merge patch does with all of them.
		own, _ := node.FromYAML(raw, nil)
		return g.value(raw, own, own)
	case raw.Kind == yaml.MappingNode && len(raw.Content) > 2*before.Len():
		if unseen := g.value(raw, before, node.NewMap(before.Origin())); len(unseen.Content) > 0 {
			return unseen
		}
	}
	return nil
}

// field pairs a key with its value. The comment of a line that now opens a block belongs to the key.
func field(key, value *yaml.Node) []*yaml.Node {
	key = new(*key)
	if len(value.Content) > 0 && value.Style&yaml.FlowStyle == 0 && key.LineComment == "" {
		key.LineComment, value.LineComment = value.LineComment, ""
	}
	return []*yaml.Node{key, value}
}

// merge returns the value of a merge key, and the fields that it brings. It returns nil if the map
// can no longer use it: an anchor is gone, or it would bring a field that the map must not have.
func (g *grafter) merge(raw *yaml.Node, wanted map[string]*node.Node) (*yaml.Node, map[string]*node.Node) {
	relinked, ok := g.relink(raw)
	if !ok {
		return nil, nil
	}
	holder := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: mergeKey}, relinked}}
	merged, err := node.FromYAML(holder, nil)
	if err != nil {
		return nil, nil
	}
	for key, value := range merged.Fields() {
		if wanted[key.Text()] == nil && !value.IsNull() {
			return nil, nil
		}
	}
	return relinked, fieldsOf(merged)
}

// relink copies a tree with its aliases pointing into the new document.
func (g *grafter) relink(raw *yaml.Node) (_ *yaml.Node, ok bool) {
	edited := *raw
	if edited.Anchor = ""; raw.Kind == yaml.AliasNode {
		target, defined := g.anchors[raw.Alias]
		edited.Alias = target.raw
		return &edited, defined
	}
	edited.Content = make([]*yaml.Node, len(raw.Content))
	for i, child := range raw.Content {
		if edited.Content[i], ok = g.relink(child); !ok {
			return nil, false
		}
	}
	return &edited, true
}

func fieldsOf(n *node.Node) map[string]*node.Node {
	fields := make(map[string]*node.Node, n.Len())
	for key, value := range n.Fields() {
		fields[key.Text()] = value
	}
	return fields
}
