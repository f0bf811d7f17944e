package host

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// kpt does not send a file the same way twice. This file undoes that, so a second render changes nothing.

// withoutStrayComments drops the comments that kpt prints between an item's dash and its first key.
// They ended the item before, to which kpt gives them back. Echoed, they would multiply with each step.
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

// withoutClosingComments returns a copy of a tree less the comments after its last field. A host that
// tracks the item puts them back, and would keep the echo too, which it reads at another depth.
func withoutClosingComments(raw *yaml.Node) *yaml.Node {
	edited := *raw
	edited.FootComment, edited.Content = "", slices.Clone(raw.Content)
	last := 1
	if raw.Kind == yaml.MappingNode {
		last = 2 // a key and its value
		if size := len(raw.Content); size > 2 && raw.Content[size-2].Value == "metadata" {
			last = 4 // the host may have added that field, as it does to a kustomization
		}
	}
	for i := max(0, len(raw.Content)-last); i < len(raw.Content); i++ {
		edited.Content[i] = withoutClosingComments(raw.Content[i])
	}
	return &edited
}

// settled returns a rendered resource in a form that the first render's rewriting of its source
// does not change. earlier is the item that it replaces, or nil.
func settled(doc *node.Node, earlier *item) *yaml.Node {
	if doc.Style() == node.Flow {
		// It came from JSON, whose keys kpt sorts, and as it is it would fill one line.
		if docs, err := node.Parse(&report.File{Text: node.Append(nil, doc)}); err == nil {
			doc = docs[0]
		}
	}
	raw := doc.YAML()
	quoteFolded(raw)
	// A header that a blank line sets off is sent only once kpt has removed that line. It then waits
	// for the resource's next change.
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

// quoteFolded does what kpt does to a source's folded strings.
func quoteFolded(raw *yaml.Node) {
	if raw.Style == yaml.FoldedStyle {
		raw.Style = yaml.DoubleQuotedStyle
	}
	for _, kid := range raw.Content {
		quoteFolded(kid)
	}
}

// headComment returns the comment lines above an object's first key.
func headComment(raw *yaml.Node) string {
	lines := strings.FieldsFunc(raw.HeadComment+"\n"+raw.Content[0].HeadComment, func(r rune) bool { return r == '\n' })
	return strings.Join(lines, "\n")
}
