package graft

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// A host that tracks an item gives the reply the comments and key order of what it sent. That is the
// only way in which a file's header survives, since the host does not send one that a blank line sets
// off. But it pairs list items by their positions, and it fails where a value has changed its kind.

// Spacer is an empty comment. It holds a place into which the host would copy another node's comment.
const Spacer = "#"

// Tracking says what a host that tracks an item would do to its edited version.
type Tracking struct {
	// Disturbs is set if the host would add a comment or move a key.
	Disturbs bool
	// Spaced is the edited version with spacers, so that the host adds no comment. It is nil if the host
	// would fail, or if no spacer can stop it.
	Spaced *yaml.Node
}

// Track compares an item as the host sent it with its edited version.
func Track(sent, edited *yaml.Node) Tracking {
	var t tracker
	if spaced := t.value(sent, Printable(edited)); !t.fails && !t.breaksBlock(spaced) {
		return Tracking{Disturbs: t.disturbs, Spaced: spaced}
	}
	return Tracking{Disturbs: true}
}

type tracker struct {
	disturbs, fails bool
	// adrift is set while the host holds a key's spacer, which it prints on the next line that can take one.
	adrift bool
}

// breaksBlock reports whether the host would print a spacer before a block's anchor or tag, which is not YAML.
func (t *tracker) breaksBlock(raw *yaml.Node) bool {
	for i, child := range raw.Content {
		switch {
		case raw.Kind != yaml.MappingNode || i%2 == 0:
		case isEmpty(child) && raw.Content[i-1].LineComment == Spacer:
			t.adrift = true
		case isBlock(child) && t.adrift && hasProperties(child):
			return true
		case isBlock(child) || child.Kind == yaml.ScalarNode && child.LineComment == "":
			t.adrift = false
		}
		if isBlock(child) && t.breaksBlock(child) {
			return true
		}
	}
	return false
}

func (t *tracker) value(sent, edited *yaml.Node) *yaml.Node {
	switch {
	case sent == edited || sent.Kind == yaml.AliasNode:
		return edited
	case sent.Kind != edited.Kind:
		t.fails = t.fails || sent.ShortTag() != "!!null" && edited.ShortTag() != "!!null"
		return t.comments(sent, edited)
	}
	edited = t.comments(sent, edited)
	switch sent.Kind {
	case yaml.MappingNode:
		edited = withOwnContent(edited)
		t.fields(sent.Content, edited.Content)
	case yaml.SequenceNode:
		edited = withOwnContent(edited)
		for i, item := range edited.Content[:min(len(sent.Content), len(edited.Content))] {
			if from := sent.Content[i]; from.Value == item.Value || from.Kind == yaml.SequenceNode {
				edited.Content[i] = t.value(from, item)
			}
		}
		t.movedItems(sent.Content, edited.Content)
	}
	return edited
}

// movedItems also pairs items by name, as the host does in a list that it knows a merge key for.
func (t *tracker) movedItems(sent, edited []*yaml.Node) {
	at := make(map[string]int, len(sent))
	for i, item := range sent {
		at[nameOf(item)] = i
	}
	delete(at, "")
	for i, item := range edited {
		if from, wasSent := at[nameOf(item)]; wasSent && from != i {
			edited[i] = t.value(sent[from], item)
		}
	}
}

func nameOf(raw *yaml.Node) string {
	for i := 0; raw.Kind == yaml.MappingNode && i < len(raw.Content); i += 2 {
		if raw.Content[i].Value == "name" {
			return raw.Content[i+1].Value
		}
	}
	return ""
}

func (t *tracker) fields(sent, edited []*yaml.Node) {
	at := make(map[string]int, len(sent)/2)
	for i := len(sent) - 2; i >= 0; i -= 2 {
		at[sent[i].Value] = i
	}
	previous := 0
	for pair := range slices.Chunk(edited, 2) {
		i, wasSent := at[pair[0].Value]
		if !wasSent {
			previous = len(sent)
			continue
		}
		t.disturbs, previous = t.disturbs || i < previous, i
		pair[0], pair[1] = t.field(sent[i], sent[i+1], pair[0], pair[1])
	}
}

func (t *tracker) field(sentKey, sentValue, key, value *yaml.Node) (_, _ *yaml.Node) {
	value = t.value(sentValue, value)
	switch {
	case sentKey.LineComment == "" || key.LineComment != "" || isBlock(value) || isEmpty(value):
	case value.Kind == yaml.ScalarNode && value.LineComment == sentKey.LineComment:
		sentKey, value = new(*sentKey), new(*value)
		sentKey.LineComment, value.LineComment = "", "" // the host puts it back there
	default:
		t.fails = true // no spacer can stand between a key and a value on its line
	}
	return t.comments(sentKey, key), value
}

// comments returns edited with a spacer for each comment that it would get from sent.
func (t *tracker) comments(sent, edited *yaml.Node) *yaml.Node {
	spaced := *edited
	for _, place := range []struct {
		from string
		to   *string
	}{
		{sent.HeadComment, &spaced.HeadComment},
		{sent.LineComment, &spaced.LineComment},
		{sent.FootComment, &spaced.FootComment},
	} {
		if place.from != "" && *place.to == "" {
			*place.to, edited, t.disturbs = Spacer, &spaced, true
		}
	}
	if edited.LineComment != "" && isBlock(edited) {
		spaced.Style, edited = edited.Style|yaml.FlowStyle, &spaced // a block has no line of its own
	}
	return edited
}

// WithoutSpacers returns a tree without its empty comments. It is raw itself if there are none.
func WithoutSpacers(raw *yaml.Node) *yaml.Node {
	return rewrite(raw, func(part *yaml.Node) *yaml.Node {
		if part.HeadComment != Spacer && part.LineComment != Spacer && part.FootComment != Spacer {
			return part
		}
		part = new(*part)
		for _, comment := range []*string{&part.HeadComment, &part.LineComment, &part.FootComment} {
			if *comment == Spacer {
				*comment = ""
			}
		}
		return part
	})
}

// QuoteFolded puts folded strings in quotes, as a host will once it tracks them.
func QuoteFolded(raw *yaml.Node) *yaml.Node {
	return rewrite(raw, func(part *yaml.Node) *yaml.Node {
		if part.Style == yaml.FoldedStyle {
			part = new(*part)
			part.Style = yaml.DoubleQuotedStyle
		}
		return part
	})
}

// rewrite passes each node through change, and copies only the paths to those that it replaces.
func rewrite(raw *yaml.Node, change func(*yaml.Node) *yaml.Node) *yaml.Node {
	edited := raw
	for i, child := range raw.Content {
		if changed := rewrite(child, change); changed != child {
			if edited == raw {
				edited = withOwnContent(raw)
			}
			edited.Content[i] = changed
		}
	}
	return change(edited)
}
