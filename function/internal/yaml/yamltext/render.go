package yamltext

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// layout is how a file is written, for new text to match. The first example of each choice decides.
type layout struct {
	// mapIndent and listIndent are how far a value is indented below its key, and dashWidth how
	// far an item is from its dash.
	mapIndent, listIndent, dashWidth int
	sawList                          bool
	json                             bool
}

func (l *layout) learn(e *entry) {
	if !e.value.isBlockCollection() {
		return
	}
	switch inner := e.value.entries[0]; {
	case e.key == nil && !inner.ownsLine:
		l.dashWidth = cmp.Or(l.dashWidth, inner.column-e.column)
	case e.key == nil:
	case inner.key != nil:
		l.mapIndent = cmp.Or(l.mapIndent, inner.column-e.column)
	case !l.sawList:
		l.listIndent, l.sawList = max(0, inner.column-e.column), true
	}
}

func (l layout) withDefaults(root *written) layout {
	l.mapIndent, l.dashWidth = max(2, cmp.Or(l.mapIndent, l.listIndent)), max(2, l.dashWidth)
	l.json = root != nil && root.isFlow() && (len(root.entries) == 0 || root.entries[0].key.raw.Style&yaml.DoubleQuotedStyle != 0)
	return l
}

func (r *rewriter) writeEntries(n *node.Node, column int) {
	for _, want := range entriesOf(n) {
		r.writeEntry(want, column, r.entries[want.identity()])
	}
}

// writeEntry writes an entry in block style, with the comments of the one that it stems from, if any.
func (r *rewriter) writeEntry(want wanted, column int, from *entry) {
	if from != nil {
		r.moved[from] = true
		for line := range strings.Lines(r.slice(from.top, from.firstLine)) {
			comment := strings.TrimLeft(line, " ")
			r.writeComments(strings.Repeat(" ", max(0, len(line)-len(comment)+column-from.column)) + comment)
		}
		r.lineComment += from.comment
	}
	r.indent(column)
	inner := column + r.layout.mapIndent
	if want.key == nil {
		r.write("-" + strings.Repeat(" ", r.layout.dashWidth-2))
		inner = column + r.layout.dashWidth
	} else {
		r.write(r.layout.inline(want.key, false) + ":")
	}
	value := want.value
	if !isInline(value) && value.Tag() != "" {
		r.write(" " + tagOf(value))
	}
	switch {
	case isInline(value):
		r.write(" " + r.layout.inline(value, false))
		r.endLine()
	case value.IsScalar():
		r.writeLiteral(value.Text(), inner)
	case want.key == nil && value.Tag() != "": // on the dash's line, the tag would be the first key's
		r.endLine()
		r.writeEntries(value, inner)
	case want.key == nil:
		r.write(" ")
		r.afterDash = true
		r.writeEntries(value, inner)
	case value.Kind() == node.List:
		r.endLine()
		r.writeEntries(value, column+r.layout.listIndent)
	default:
		r.endLine()
		r.writeEntries(value, inner)
	}
}

func (r *rewriter) writeLiteral(text string, column int) {
	body, endsInBreak := strings.CutSuffix(text, "\n")
	if r.write(" |"); !endsInBreak {
		r.write("-")
	}
	r.endLine()
	for line := range strings.SplitSeq(body, "\n") {
		if line != "" {
			r.indent(column)
		}
		r.write(line + r.newline)
	}
	r.openBlock = &blockScalar{indent: column}
}

// isInline reports whether a value is written on its key's line.
func isInline(n *node.Node) bool {
	if !n.IsScalar() {
		return n.Len() == 0 || n.Style() == node.Flow
	}
	text := n.Text()
	body := strings.TrimSuffix(text, "\n")
	fitsLiteral := body != "" && !isSpace(body[0]) && !isSpace(body[len(body)-1]) && isPrintable(body, "\n\t")
	return !fitsLiteral || n.Tag() == binaryTag || n.Style() != node.Literal && !strings.Contains(text, "\n")
}

func isPrintable(text, alsoAllowed string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsPrint(r) && !strings.ContainsRune(alsoAllowed, r)
	})
}

// inline returns a value on one line.
func (l layout) inline(n *node.Node, inFlow bool) string {
	if n.Tag() != "" {
		return tagOf(n) + " " + l.untagged(n, inFlow)
	}
	return l.untagged(n, inFlow)
}

const binaryTag = "!!binary"

func tagOf(n *node.Node) string {
	if strings.HasPrefix(n.Tag(), "!") {
		return n.Tag()
	}
	return "!<" + n.Tag() + ">"
}

func (l layout) untagged(n *node.Node, inFlow bool) string {
	if n.IsScalar() {
		return l.scalar(n, inFlow)
	}
	entries := collect.Map(entriesOf(n), l.inlineEntry)
	if n.Kind() == node.Map {
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

func (l layout) inlineEntry(want wanted) string {
	if want.key == nil {
		return l.inline(want.value, true)
	}
	return l.inline(want.key, true) + ": " + l.inline(want.value, true)
}

func (l layout) scalar(n *node.Node, inFlow bool) string {
	text, style := n.Text(), n.Style()
	// A plain yes that the file had is a boolean to kustomize, and must stay one.
	wasOldBool := n.Origin().Line > 0 && node.AsYAML11(n).Kind() == node.Bool
	switch {
	case n.Tag() == binaryTag:
		return strconv.Quote(base64.StdEncoding.EncodeToString([]byte(text)))
	case n.Kind() != node.String || wasOldBool || keepsSpelling(n):
		return cmp.Or(text, "null")
	case style == node.SingleQuoted && isPrintable(text, ""):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case l.json || style == node.DoubleQuoted || !mayBePlain(text) || inFlow && strings.ContainsAny(text, ",[]{}:?"):
		return strconv.Quote(text) // YAML has all of Go's escapes
	}
	return text
}

// mayBePlain reports whether a text without quotes is that string in both YAML 1.1 and 1.2.
func mayBePlain(text string) bool {
	item := node.NewList(report.Place{}, node.NewString(text, report.Place{}))
	return text != mergeKey && string(node.Append(nil, item)) == "- "+text+"\n"
}
