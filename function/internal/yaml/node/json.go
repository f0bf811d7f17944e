package node

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// canonical returns a scalar's kind and text in JSON, a string's without quotes.
func (n *Node) canonical() (Kind, string) {
	switch n.Kind() {
	case Null:
		return Null, "null"
	case Bool:
		return Bool, strconv.FormatBool(n.Bool())
	case Int:
		if text, ok := decimal(n.text()); ok {
			return Int, text
		}
	case Float:
		if f, ok := n.Float(); ok && finite(f) {
			text, _ := json.Marshal(f) // fails only where f is not finite
			return Float, string(text)
		}
	case Timestamp:
		if t, ok := parseTime(n.text()); ok {
			return String, t.Format(time.RFC3339Nano)
		}
	default:
	}
	return String, n.text()
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// marshalled returns a scalar's kind and text after kyaml's MarshalJSON. That prints the tree as
// YAML and reads it back, which changes a few values, some only inside a flow collection.
//
// Quirk: these changes reach kustomize's output.
func (n *Node) marshalled(inFlow bool) (Kind, string) {
	switch {
	case n == nil:
	case n.kind == String && n.style == Folded && !inFlow:
		return String, validUTF8(refolded(n.text()))
	case n.kind == String:
		return String, validUTF8(n.text())
	case n.gainsQuotes(inFlow):
		return String, n.text()
	}
	return n.canonical()
}

// gainsQuotes reports whether yaml v3 turns a null or a timestamp into a string by quoting it.
func (n *Node) gainsQuotes(inFlow bool) bool {
	return inFlow && (n.text() == "" || strings.Contains(n.text(), ":"))
}

// validUTF8 replaces each stray byte, as encoding/json does.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// refolded returns what yaml v3 reads after writing text as a folded block. It misplaces line
// breaks around indented lines and before trailing blank ones, and kustomize prints the result.
//
// Quirk: the misplaced line breaks are a fault of yaml v3.
func refolded(text string) string {
	if survivesFolding(text) {
		return text
	}
	var written bytes.Buffer
	encoder := yaml.NewEncoder(&written)
	encoder.SetIndent(2)
	block := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.FoldedStyle, Value: text}
	var read []string
	if encoder.Encode([]*yaml.Node{block}) != nil || encoder.Close() != nil || yaml.Unmarshal(written.Bytes(), &read) != nil {
		return text
	}
	return read[0]
}

func survivesFolding(text string) bool {
	if !strings.Contains(text, "\n") {
		return true
	}
	return text[0] > ' ' && !strings.HasSuffix(text, "\n\n") && !strings.Contains(text, "\n ") &&
		!strings.Contains(text, "\n\t") && !strings.ContainsAny(text, "\u2028\u2029")
}

// AppendJSON appends what encoding/json prints for the node's value: compact, with sorted keys.
func AppendJSON(buf []byte, n *Node) []byte { return appendJSON(buf, n, false) }

// AppendFlowJSON is AppendJSON for a node that stands within a flow collection, as all of JSON does.
func AppendFlowJSON(buf []byte, n *Node) []byte { return appendJSON(buf, n, true) }

func appendJSON(buf []byte, n *Node, inFlow bool) []byte {
	inFlow = inFlow || n.Style().isFlow()
	switch n.Kind() {
	case Map:
		buf = append(buf, '{')
		fields := appendFields(nil, n)
		slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.key.text(), b.key.text()) })
		for i, f := range fields {
			buf = append(appendJSONString(appendComma(buf, i), f.key.text()), ':')
			buf = appendJSON(buf, f.value, inFlow)
		}
		return append(buf, '}')
	case List:
		buf = append(buf, '[')
		for i, item := range n.kids() {
			buf = appendJSON(appendComma(buf, i), item, inFlow)
		}
		return append(buf, ']')
	default:
		kind, text := n.marshalled(inFlow)
		if kind != String {
			return append(buf, text...)
		}
		if !utf8.ValidString(n.Text()) {
			text = n.text() // encoding/json escapes the replacement of a stray byte
		}
		return appendJSONString(buf, text)
	}
}

func appendComma(buf []byte, index int) []byte {
	if index == 0 {
		return buf
	}
	return append(buf, ',')
}

func appendJSONString(buf []byte, text string) []byte {
	if isWord(text) {
		return append(append(append(buf, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(buf, quoted...)
}
