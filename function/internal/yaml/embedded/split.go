// Package embedded reads and rewrites YAML or JSON that is held in a string, such as a file in a
// ConfigMap, and keeps as much of its formatting as kustomize does.
package embedded

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
)

// IsJSON reports whether a text starts as JSON does.
func IsJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// Part is one of the documents in a text, and what stands between it and the one before.
type Part struct{ separator, Text string }

var documentMarker = pattern.Lazy(`(?m)^---([ \t].*)?\r?\n`)

// Split takes a text apart into its documents: YAML with --- between them, or a stream of JSON values.
func Split(text string) []Part {
	if docs := splitJSON(text); len(docs) > 1 {
		return docs
	}
	var docs []Part
	separator, start := "", 0
	for _, marker := range append(documentMarker().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if body := text[start:marker[0]]; hasContent(body) {
			docs, separator = append(docs, Part{separator, body}), ""
		} else {
			separator += body
		}
		separator, start = separator+text[marker[0]:marker[1]], marker[1]
	}
	if len(docs) < 2 {
		return []Part{{Text: text}}
	}
	return append(docs, Part{separator: separator})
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
func splitJSON(text string) []Part {
	var docs []Part
	for decoder, done := json.NewDecoder(strings.NewReader(text)), 0; IsJSON(text); {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return docs
		} else if err != nil {
			break
		}
		end := int(decoder.InputOffset())
		docs, done = append(docs, Part{text[done : end-len(value)], string(value)}), end
	}
	return nil
}

// Join undoes Split, and trims the text.
func Join(docs []Part) string {
	var text bytes.Buffer
	for _, doc := range docs {
		text.WriteString(doc.separator + doc.Text)
	}
	return strings.TrimSpace(text.String())
}
