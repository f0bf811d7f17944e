package replace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// writeEmbedded handles a path that leads into a string holding YAML or JSON, such as a
// ConfigMap's config.json. It reports whether the path is of that sort and was written.
func (w *writer) writeEmbedded() (*node.Node, bool) {
	scalar, rest := w.path.Find(w.r.Root())
	if len(rest) == 0 || scalar.Kind() != node.String {
		return nil, false
	}
	text, err := w.editText(scalar, rest)
	if err != nil || w.mistyped && isJSON(scalar.Text()) {
		w.attempt = attempt{r: w.r}
		return nil, false
	}
	next := retext(scalar, linked{text, w.linksAfterEdit(scalar, rest, text)}).WithOrigin(w.at)
	root, err := w.path[:len(w.path)-len(rest)].Set(w.r.Root(), w.at, func(*node.Node) (*node.Node, error) { return next, nil })
	return root, err == nil
}

// editText writes the value into the first of a text's documents that has the field, or else
// creates it in the first. The other documents stay as they are.
func (w *writer) editText(scalar *node.Node, rest spec.FieldPath) (string, error) {
	docs := splitDocuments(scalar.Text())
	create := w.options.Create
	defer func() { w.options.Create = create }()

	var first error
	for _, w.options.Create = range slices.Compact([]bool{create && len(docs) == 1, create}) {
		for i, doc := range docs {
			edited, err := w.editDocument(doc.text, rest)
			if err == nil {
				docs[i].text = edited + doc.text[len(strings.TrimRight(doc.text, " \n")):]
				return joinDocuments(docs), nil
			}
			first = cmp.Or(first, err)
		}
	}
	return "", first
}

func (w *writer) editDocument(text string, rest spec.FieldPath) (string, error) {
	doc, err := parseEmbedded(text, w.at)
	if err != nil {
		return "", err
	}
	if doc.tree.Kind() < node.Map {
		return "", errors.New("the text is no map or list")
	}
	written := w.written
	edited, err := w.walk(doc.tree, rest, spot{r: w.r, keys: []string{""}})
	switch {
	case err != nil:
		return "", err
	case w.written == written:
		return "", errMissing
	case isJSON(text):
		return asJSON(edited, strings.Contains(text, "\n") && strings.Contains(text, "  "))
	}
	return doc.asYAML(edited)
}

func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// document is one of the documents in a text, and what stands between it and the one before.
type document struct{ separator, text string }

var documentMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^---([ \t].*)?\r?\n`) })

func splitDocuments(text string) []document {
	if docs := splitJSON(text); len(docs) > 1 {
		return docs
	}
	var docs []document
	separator, start := "", 0
	for _, marker := range append(documentMarker().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if body := text[start:marker[0]]; hasContent(body) {
			docs, separator = append(docs, document{separator, body}), ""
		} else {
			separator += body
		}
		separator, start = separator+text[marker[0]:marker[1]], marker[1]
	}
	if len(docs) < 2 {
		return []document{{text: text}}
	}
	return append(docs, document{separator: separator})
}

func hasContent(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

// splitJSON takes a stream of JSON values apart, or returns nil for any other text.
func splitJSON(text string) []document {
	var docs []document
	for decoder, done := json.NewDecoder(strings.NewReader(text)), 0; isJSON(text); {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return docs
		} else if err != nil {
			break
		}
		end := int(decoder.InputOffset())
		docs, done = append(docs, document{text[done : end-len(value)], string(value)}), end
	}
	return nil
}

func joinDocuments(docs []document) string {
	var text bytes.Buffer
	for _, doc := range docs {
		text.WriteString(doc.separator + doc.text)
	}
	return strings.TrimSpace(text.String())
}

var linkMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`LaminateLink(\d+)Start(.*?)LaminateLinkEnd`) })

// linksAfterEdit finds where the links have got to in a text that was written anew. It makes the
// edit once more with marks around each link, and trusts the marks if all else comes out the same.
func (w *writer) linksAfterEdit(scalar *node.Node, rest spec.FieldPath, text string) []node.Link {
	if len(scalar.Links()) == 0 && len(w.value.Links()) == 0 {
		return nil
	}
	mark := func(n *node.Node) *node.Node {
		return retext(n, linkedOf(n).rewrite(func(id node.LinkID, text string) linked {
			return linked{text: fmt.Sprintf("LaminateLink%dStart%sLaminateLinkEnd", id, text)}
		}))
	}
	again := *w
	if len(w.Copies.keepFollowing(w.value, spot{r: w.r, keys: append([]string{""}, rest...)}, w.Fields).Links()) > 0 {
		again.value = mark(w.value)
	}
	marked, err := again.editText(mark(scalar), rest)
	var parts []linked
	done := 0
	for _, m := range linkMarks().FindAllStringSubmatchIndex(marked, -1) {
		id, _ := strconv.ParseInt(marked[m[2]:m[3]], 10, 32)
		parts, done = append(parts, linked{text: marked[done:m[0]]}, whole(node.LinkID(id), marked[m[4]:m[5]])), m[1]
	}
	if found := concat(append(parts, linked{text: marked[done:]})...); err == nil && found.text == text {
		return found.links
	}
	return nil
}
