package graft

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// wasAlias starts the anchor of a value that was written out in the place of an alias, as in
// &was-labels or &was2-labels. By it the alias comes back once the two values agree again.
const wasAlias = "was"

// anchors is what a grafter knows of the document's anchors.
type anchors struct {
	// taken holds the names in use, and is nil if the document has no anchor.
	taken map[string]bool
	// defined holds what each name stands for at this point of the new tree.
	defined map[string]anchor
	// inAlias is set while an alias is being written out, which must not define its anchors again.
	inAlias bool
}

type anchor struct {
	raw   *yaml.Node
	value *node.Node
}

func (a *anchors) hasAnchors() bool { return a.taken != nil }

func (a *anchors) findAnchors(raw *yaml.Node) {
	if raw.Anchor != "" {
		if a.taken == nil {
			a.taken, a.defined = map[string]bool{}, map[string]anchor{}
		}
		a.taken[raw.Anchor] = true
	}
	for _, child := range raw.Content {
		a.findAnchors(child)
	}
}

// anchored edits a value that has an anchor, and notes what has become of it.
func (g *grafter) anchored(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	after = asWritten(before, after)
	if target, ok := g.holding(originalName(raw.Anchor), after); ok && target.raw.Anchor != raw.Anchor {
		return aliasOf(target, raw)
	}
	edited := g.content(raw, before, after)
	if g.inAlias {
		return withAnchor(edited, "")
	}
	return g.define(raw.Anchor, edited, after)
}

// alias keeps an alias if its anchor, or a copy of that, has the value that is wanted here.
// It writes out any other.
func (g *grafter) alias(raw *yaml.Node, before, after *node.Node) *yaml.Node {
	after = asWritten(before, after)
	original := originalName(raw.Value)
	name := original
	for copies := 1; g.taken[name]; copies++ {
		if target, ok := g.holding(name, after); ok {
			return aliasOf(target, raw)
		}
		name = copyName(original, copies)
	}
	if target, ok := g.holding(raw.Value, after); ok {
		return aliasOf(target, raw)
	}
	outer := g.inAlias
	g.inAlias = true
	written := new(*withAnchor(g.content(raw.Alias, before, after), ""))
	copyComments(written, raw)
	if g.inAlias = outer; outer {
		return written
	}
	return g.define(name, written, after)
}

func (a *anchors) holding(name string, value *node.Node) (anchor, bool) {
	target, ok := a.defined[name]
	return target, ok && node.Equal(target.value, value)
}

func (a *anchors) define(name string, raw *yaml.Node, value *node.Node) *yaml.Node {
	raw = withAnchor(raw, name)
	a.taken[name], a.defined[name] = true, anchor{raw, value}
	return raw
}

func withAnchor(raw *yaml.Node, name string) *yaml.Node {
	if raw.Anchor != name {
		raw = new(*raw)
		raw.Anchor = name
	}
	return raw
}

// aliasOf returns an alias to stand in the place of raw.
func aliasOf(target anchor, raw *yaml.Node) *yaml.Node {
	if raw.Alias == target.raw {
		return raw
	}
	alias := &yaml.Node{Kind: yaml.AliasNode, Value: target.raw.Anchor, Alias: target.raw}
	copyComments(alias, raw)
	return alias
}

func copyName(original string, number int) string {
	if number == 1 {
		return wasAlias + "-" + original
	}
	return fmt.Sprintf("%s%d-%s", wasAlias, number, original)
}

// originalName is the reverse of copyName, and returns any other name as it is.
func originalName(name string) string {
	if first, rest, _ := strings.Cut(name, "-"); rest != "" && strings.TrimRight(first, "0123456789") == wasAlias {
		return rest
	}
	return name
}
