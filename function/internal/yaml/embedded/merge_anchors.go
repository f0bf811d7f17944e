package embedded

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
	"github.com/laminate-fn/laminate/function/internal/yaml/yamltext"
)

// goneTag marks the value of an anchor that the merge removes, to tell whether it still has users.
const goneTag = "!laminate-anchor-gone"

// mostAnchored bounds the nodes of the anchors that one merge changes, since anchors may hold aliases.
const mostAnchored = 1_000_000

var (
	errAnchorGone = errors.New("it removes an anchor that the base's file still uses")
	errAnchorSize = errors.New("the anchors that it changes stand for too much")
)

// withAnchorsFollowed takes the plain outcome of a merge, and gives the users of each changed anchor its new value.
func withAnchorsFollowed(merged *node.Node, base string, upper *node.Node) (*node.Node, error) {
	var raw yaml.Node
	if err := yaml.Unmarshal([]byte(base), &raw); err != nil || !node.HasAlias(&raw) {
		return merged, err
	}
	var m anchorMerge
	if m.mergeInto(raw.Content[0], upper); m.err != nil {
		return nil, m.err
	}
	reached, err := node.FromYAML(&raw, nil)
	if problem, failed := errors.AsType[*report.Result](err); failed && problem.Code == report.LimitExceeded {
		return nil, errAnchorSize
	} else if failed { // a merge key takes what is no map any more
		return nil, errAnchorGone
	}
	followed := mergeValues(reached, upper)
	if followed.Contains(func(n *node.Node) bool { return n.Tag() == goneTag }) {
		return nil, errAnchorGone
	}
	return withValuesOf(merged, followed), nil
}

// anchorMerge changes only the anchored values of a parsed file. Aliases point at those, and so follow.
type anchorMerge struct {
	nodes int
	err   error
}

// mergeInto goes in the order of the text, in which an anchor comes before its users.
func (m *anchorMerge) mergeInto(raw *yaml.Node, change *node.Node) {
	if change == nil || m.err != nil {
		return
	}
	if change.Kind() == node.Map && raw.Kind == yaml.MappingNode && (change.Tag() == "" || change.Tag() == raw.Tag) {
		changes := change.FieldMap()
		for pair := range slices.Chunk(raw.Content, 2) {
			m.mergeInto(pair[1], changes[pair[0].Value])
		}
	} else {
		markGone(raw.Content...)
	}
	switch {
	case raw.Anchor == "":
	case change.IsNull():
		markGone(raw)
	default:
		m.replace(raw, change)
	}
}

func (m *anchorMerge) replace(anchored *yaml.Node, change *node.Node) {
	old, err := node.FromYAML(anchored, nil)
	if err != nil {
		m.err = errAnchorGone
		return
	}
	value := mergeValues(old, change)
	m.nodes += value.Size()
	if m.nodes > mostAnchored {
		m.err = errAnchorSize
		return
	}
	name := anchored.Anchor
	*anchored = *value.YAML()
	anchored.Anchor = name
	respell(anchored, value)
}

// respell gives a converted tree its tags back, and takes off the quotes that it has gained.
func respell(raw *yaml.Node, n *node.Node) {
	if n.Style() == node.Plain {
		raw.Style = 0
	}
	if n.Tag() != "" {
		raw.Tag, raw.Style = n.Tag(), raw.Style|yaml.TaggedStyle
	}
	kids := slices.Clone(n.Items())
	for key, value := range n.Fields() {
		kids = append(kids, key, value)
	}
	for i, kid := range kids {
		respell(raw.Content[i], kid)
	}
}

func markGone(values ...*yaml.Node) {
	for _, raw := range values {
		if markGone(raw.Content...); raw.Anchor != "" {
			*raw = yaml.Node{Kind: yaml.ScalarNode, Style: yaml.TaggedStyle, Tag: goneTag, Anchor: raw.Anchor}
		}
	}
}

// withValuesOf returns a tree that says what want does. It keeps what it can of old, which is tied to a file's text.
func withValuesOf(old, want *node.Node) *node.Node {
	if old == nil || old.Kind() != want.Kind() || old.Tag() != want.Tag() || len(old.Items()) != len(want.Items()) ||
		old.IsScalar() && !node.Equal(old, want) {
		return yamltext.Imported(want)
	}
	if old.IsScalar() {
		return old
	}
	var kids []*node.Node
	for i, item := range old.Items() {
		kids = append(kids, withValuesOf(item, want.Items()[i]))
	}
	added := want.FieldMap()
	for key, value := range old.Fields() {
		if wanted := added[key.Text()]; wanted != nil {
			kids = append(kids, key, withValuesOf(value, wanted))
		}
		delete(added, key.Text())
	}
	for key, value := range want.Fields() {
		if added[key.Text()] != nil {
			kids = append(kids, yamltext.Imported(key), yamltext.Imported(value))
		}
	}
	return old.WithChildren(kids)
}
