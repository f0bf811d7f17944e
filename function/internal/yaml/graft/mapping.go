package graft

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const mergeKey = "<<"

// fields returns the keys and values of a map. Those that remain keep their places.
func (g *grafter) fields(raw *yaml.Node, before, after *node.Node) []*yaml.Node {
	olds, news := before.FieldMap(), after.FieldMap()
	content := make([]*yaml.Node, 0, len(raw.Content)+2)
	var inherited, wasInherited *node.Node
	last := make(map[string]*yaml.Node, len(raw.Content)/2) // of a repeated key, only the last counts
	for pair := range slices.Chunk(raw.Content, 2) {
		last[keyText(pair[0])] = pair[1]
	}
	for pair := range slices.Chunk(raw.Content, 2) {
		key, value := pair[0], pair[1]
		switch name := keyText(key); {
		case name == mergeKey && key.Style&^yaml.TaggedStyle == 0:
			wasInherited = merged(value)
			value, inherited = g.merge(value, news)
		case olds[name] != nil && news[name] != olds[name] && g.isRestoredIn(after, name) &&
			!g.isRestoredIn(before, name):
			value, last[name] = nil, nil // one step removed the field and another added it, so it is written anew
		case last[name] == value:
			value = g.field(value, olds[name], news[name])
		case news[name] != nil:
			value = g.unchanged(value)
		default:
			value = nil
		}
		if value != nil {
			content = append(content, g.unchanged(key), value)
		}
	}
	content = withoutOverrides(content, func(name string) bool {
		now, was := inherited.Get(name), wasInherited.Get(name)
		return now != nil && was != nil && node.Equal(now, news[name]) && !node.Equal(was, olds[name])
	})
	for key, value := range after.Fields() {
		if last[key.Text()] != nil {
			continue
		}
		value = asWritten(olds[key.Text()], value)
		if from := inherited.Get(key.Text()); from == nil || !node.Equal(from, value) {
			content = slices.Insert(content, g.placeFor(key, after, content), g.created(key), g.created(value))
		}
	}
	return content
}

func (g *grafter) isRestoredIn(n *node.Node, key string) bool {
	return g.restored != nil && n.Key(key) != nil && g.restored(n.Key(key))
}

// field returns the new value of a field that raw has, or nil if the field goes.
func (g *grafter) field(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	switch {
	case after != nil:
		return g.value(raw, before, after)
	case before == nil && g.inAlias:
		return nil // a copy does not take what the engine was not shown
	case before.IsNull():
		// The engine never saw the field, or it dropped a null, as a merge patch does with all of them.
		return g.unchanged(raw)
	case raw.Kind == yaml.MappingNode && len(raw.Content) > 2*before.Len():
		if unseen := g.value(raw, before, node.NewMap(before.Origin())); len(unseen.Content) > 0 {
			return unseen
		}
	}
	return nil
}

// placeFor returns the index in content for a new key.
func (g *grafter) placeFor(key *node.Node, after *node.Node, content []*yaml.Node) int {
	if g.isRestored(key) {
		keys := after.Keys()
		later := keys[slices.Index(keys, key.Text())+1:]
		for i := 0; i < len(content); i += 2 {
			if slices.Contains(later, keyText(content[i])) {
				return i
			}
		}
	}
	return len(content)
}

// withoutOverrides drops the fields that the change has made needless, unless more would go with them.
func withoutOverrides(content []*yaml.Node, isNeedless func(name string) bool) []*yaml.Node {
	kept := content[:0]
	for pair := range slices.Chunk(content, 2) {
		if !isNeedless(keyText(pair[0])) || slices.ContainsFunc(pair, hasCommentOrAnchor) {
			kept = append(kept, pair...)
		}
	}
	return kept
}

func hasCommentOrAnchor(raw *yaml.Node) bool {
	return raw.HeadComment+raw.LineComment+raw.FootComment+raw.Anchor != "" ||
		slices.ContainsFunc(raw.Content, hasCommentOrAnchor)
}

// merge returns the value of a merge key, and the fields that it brings. It returns nil if the map
// can no longer use it: an anchor is gone, or it would bring a field that the map must not have.
func (g *grafter) merge(raw *yaml.Node, wanted map[string]*node.Node) (*yaml.Node, *node.Node) {
	relinked := g.relink(raw)
	if relinked == nil {
		return nil, nil
	}
	inherited := merged(relinked)
	usable := inherited != nil
	for key, value := range inherited.Fields() {
		usable = usable && (wanted[key.Text()] != nil || value.IsNull())
	}
	if !usable {
		g.forget(relinked)
		return nil, nil
	}
	return relinked, inherited
}

// merged returns the fields that a merge key with this value brings, or nil if it cannot have the value.
func merged(raw *yaml.Node) *node.Node {
	key := &yaml.Node{Kind: yaml.ScalarNode, Value: mergeKey}
	fields, _ := node.FromYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, raw}}, nil)
	return fields
}

// relink returns the value of a merge key with its aliases pointing into the new document, or nil.
func (g *grafter) relink(raw *yaml.Node) *yaml.Node {
	switch raw.Kind {
	case yaml.AliasNode:
		if target, ok := g.defined[raw.Value]; ok {
			return aliasOf(target, raw)
		}
		return nil
	case yaml.SequenceNode:
		content := make([]*yaml.Node, len(raw.Content))
		for i, source := range raw.Content {
			if content[i] = g.relink(source); content[i] == nil {
				g.forget(content[:i]...)
				return nil
			}
		}
		return withAnchor(g.withContent(raw, nil, content), "")
	}
	return g.unchanged(raw)
}

// forget undefines the anchors in trees that will not be written after all.
func (a *anchors) forget(trees ...*yaml.Node) {
	for _, raw := range trees {
		delete(a.defined, raw.Anchor)
		a.forget(raw.Content...)
	}
}

func keyText(key *yaml.Node) string {
	if key.Alias != nil {
		return key.Alias.Value
	}
	return key.Value
}
