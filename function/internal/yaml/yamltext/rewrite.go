package yamltext

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// rewriter walks the written tree and the wanted one side by side.
type rewriter struct {
	output
	layout  layout
	entries map[identity]*entry
	// changedAnchors are those whose value changes or goes, so their aliases must be written out.
	changedAnchors map[*yaml.Node]bool
	// moved are the entries that are written anew, with their comments.
	moved map[*entry]bool
}

// rewrite returns a text, which says old, changed to say want.
func rewrite(text string, old, want *node.Node, newline string) string {
	s := scanner{source: source(text), cursor: cursor{position: position{1, 1}}, entries: map[identity]*entry{}}
	root := s.scanDocument(old)
	r := rewriter{layout: s.layout.withDefaults(root), entries: s.entries, changedAnchors: map[*yaml.Node]bool{}, moved: map[*entry]bool{}}
	for range 2 { // the first walk only finds out which anchors change and which entries move
		r.output = output{source: s.source, newline: newline}
		r.updateRoot(root, want)
	}
	return string(r.text)
}

func (r *rewriter) updateRoot(root *written, want *node.Node) {
	switch {
	case root == nil:
		r.copyTo(len(r.source))
		r.writeEntries(want, 0)
	case root.isFlow():
		r.updateInline(root, want, true)
	default:
		bottom := root.entries[len(root.entries)-1].bottom
		r.updateBlock(root, want, r.commentsBelow(bottom))
		r.copyCommentsTo(r.lineStart(r.nextToken(bottom)))
	}
	r.copyTo(len(r.source))
}

// updateInline updates a value that is no block: a scalar, an alias, or a map or list in flow style.
func (r *rewriter) updateInline(v *written, want *node.Node, inFlow bool) {
	switch {
	case v.isEditableAs(want):
		r.updateFlow(v, want)
	case !r.stillSays(v, want):
		style, mayQuote := v.node.Style(), want.Kind() == node.String && !keepsSpelling(want)
		if mayQuote && v.node.Tag() == "" && (style == node.SingleQuoted || style == node.DoubleQuoted) {
			want = want.WithStyle(style)
		}
		r.dropAnchors(v)
		r.replace(v, r.layout.inline(want, inFlow))
	}
}

// isEditableAs reports whether a map or a list can become the wanted value entry by entry.
func (v *written) isEditableAs(want *node.Node) bool {
	return len(v.entries) > 0 && !v.bareFlow && v.node.Kind() == want.Kind() && v.node.Tag() == want.Tag() && (v.isFlow() || want.Len() > 0)
}

func (r *rewriter) stillSays(v *written, want *node.Node) bool {
	return says(v.node, want) && !r.usesChangedAnchor(v)
}

func (r *rewriter) replace(v *written, text string) {
	r.copyTo(v.start)
	r.write(text)
	r.discardTo(v.end)
}

func (r *rewriter) updateKey(e *entry, want *node.Node, inFlow bool) {
	if e.key != nil && (e.keyText() != want.Text() || r.usesChangedAnchor(e.key)) {
		r.dropAnchors(e.key)
		r.replace(e.key, r.layout.inline(want, inFlow))
	}
}

func (r *rewriter) noteChangedAnchor(v *written, want *node.Node) {
	if v.raw.Anchor != "" && !says(v.node, want) {
		r.changedAnchors[v.raw] = true
	}
}

// dropAnchors notes the anchors in a value whose text goes.
func (r *rewriter) dropAnchors(v *written) {
	if v == nil {
		return
	}
	if v.raw.Anchor != "" {
		r.changedAnchors[v.raw] = true
	}
	for _, e := range v.entries {
		r.dropAnchors(e.key)
		r.dropAnchors(e.value)
	}
}

func (r *rewriter) usesChangedAnchor(v *written) bool {
	return v != nil && (r.changedAnchors[v.raw.Alias] || slices.ContainsFunc(v.entries, func(e *entry) bool {
		return r.usesChangedAnchor(e.key) || r.usesChangedAnchor(e.value)
	}))
}
