package host

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The first render reformats the sources, so the second one receives them with other comments and
// styles. This file evens out those differences, so that a second render changes nothing.

// withoutStrayComments drops the comments that kpt prints between an item's dash and its first key.
// They are the previous item's closing comments, which kpt restores itself. If they were returned,
// each step would add another copy.
func withoutStrayComments(text []byte) []byte {
	if !bytes.Contains(text, []byte("\n-\n#")) {
		return text
	}
	kept, afterDash := make([]byte, 0, len(text)), false
	for line := range bytes.Lines(text) {
		if !afterDash || line[0] != '#' && line[0] != '\n' {
			kept, afterDash = append(kept, line...), string(line) == "-\n"
		}
	}
	return kept
}

// withoutClosingComments returns a tree without the comments after its last field. A host
// that tracks the item restores them, and would also keep the returned ones, at another indentation.
func withoutClosingComments(raw *yaml.Node) *yaml.Node {
	bare, _ := cutClosingComments(raw)
	return bare
}

// cutClosingComments is withoutClosingComments, and also returns those comments.
func cutClosingComments(raw *yaml.Node) (_ *yaml.Node, closing string) {
	edited := raw
	own := func() *yaml.Node {
		if edited == raw {
			edited = new(*raw)
			edited.Content = slices.Clone(raw.Content)
		}
		return edited
	}
	if raw.FootComment != "" {
		own().FootComment = ""
	}
	last := 1
	if raw.Kind == yaml.MappingNode {
		last = 2 // a key and its value
		if size := len(raw.Content); size > 2 && raw.Content[size-2].Value == "metadata" {
			last = 4 // the host may have added that field, as it does to a kustomization
		}
	}
	for i := max(0, len(raw.Content)-last); i < len(raw.Content); i++ {
		if bare, inner := cutClosingComments(raw.Content[i]); bare != raw.Content[i] {
			own().Content[i], closing = bare, inner+"\n"+closing // a key's comment follows its value's
		}
	}
	return edited, strings.TrimSpace(closing + raw.FootComment)
}

// stableOutput formats a rendered resource so that it is the same before and after kpt has reformatted
// its source. original is the resource as it was read, and earlier the item that it replaces, or nil.
func stableOutput(doc, original *node.Node, earlier *item) *yaml.Node {
	if doc.Style() == node.Flow {
		// The source is JSON. kpt will sort its keys, and flow style would put it all on one line.
		if docs, err := node.Parse(&report.File{Text: node.Append(nil, doc)}); err == nil {
			doc = docs[0]
		}
	}
	raw := doc.YAML()
	dropKptComments(raw, doc, original)
	raw = graft.QuoteFolded(raw)
	// kpt does not send a header comment that a blank line follows, until a render has removed that line.
	// To keep the second render clean, such a header is added only when the resource next changes.
	head := headComment(raw)
	if earlier != nil && strings.HasSuffix(head, headComment(resolved(earlier.raw))) {
		if old, err := earlier.document(); err == nil && sameText(old, withoutHostAnnotations(doc, false)) {
			head = headComment(resolved(earlier.raw))
		}
	}
	raw.HeadComment, raw.Content[0].HeadComment = "", head
	return raw
}

func sameText(a, b *node.Node) bool { return bytes.Equal(node.Append(nil, a), node.Append(nil, b)) }

// headComment returns the comment lines above an object's first key.
func headComment(raw *yaml.Node) string {
	lines := strings.FieldsFunc(raw.HeadComment+"\n"+raw.Content[0].HeadComment, func(r rune) bool { return r == '\n' })
	return strings.Join(lines, "\n")
}
