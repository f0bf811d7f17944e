package edit_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// printer writes plain data as YAML, in a random layout.
type printer struct {
	t                                *rapid.T
	mapIndent, listIndent, dashWidth int
	usesFlow                         bool
	comments                         int
}

func printRandomly(t *rapid.T, data map[string]any) string {
	p := printer{
		t: t, mapIndent: pick(t, 2, 3, 4), listIndent: pick(t, 0, 2, 4), dashWidth: pick(t, 2, 2, 4),
		usesFlow: pick(t, false, true),
	}
	text := pick(t, "", "# header\n\n", "---\n") + p.block(data, pick(t, 0, 0, 0, 2)) + p.linesBetween(0)
	if p.oneIn(5) {
		text = strings.TrimRight(text, "\n")
	}
	return pick(t, "", "", "\uFEFF") + strings.ReplaceAll(text, "\n", pick(t, "\n", "\r\n"))
}

func pick[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "choice") }

func (p *printer) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(p.t, "chance") == n }

func spaces(n int) string { return strings.Repeat(" ", n) }

func (p *printer) comment() string {
	p.comments++
	return fmt.Sprintf("# note %d: [x", p.comments)
}

func (p *printer) lineEnd() string {
	if p.oneIn(5) {
		return pick(p.t, " ", "   ") + p.comment() + "\n"
	}
	return "\n"
}

func (p *printer) linesBetween(column int) (lines string) {
	for p.oneIn(5) {
		lines += pick(p.t, "", spaces(column)+p.comment(), p.comment()) + "\n"
	}
	return lines
}

func (p *printer) shuffledKeys(fields map[string]any) []string {
	return rapid.Permutation(slices.Sorted(maps.Keys(fields))).Draw(p.t, "keys")
}

func (p *printer) block(data any, column int) (text string) {
	if fields, isMap := data.(map[string]any); isMap {
		for _, key := range p.shuffledKeys(fields) {
			indent := p.mapIndent
			if _, isList := fields[key].([]any); isList {
				indent = p.listIndent
			}
			text += p.linesBetween(column) + spaces(column) + p.scalar(key) + ":" + p.value(fields[key], column+indent)
		}
		return text
	}
	for _, item := range data.([]any) {
		value := p.value(item, column+p.dashWidth)
		if joined := strings.TrimLeft(value, "\n "); value[0] == '\n' && joined[0] != '#' {
			value = spaces(p.dashWidth-1) + joined
		}
		text += p.linesBetween(column) + spaces(column) + "-" + value
	}
	return text
}

// value returns what follows a colon or a dash.
func (p *printer) value(data any, column int) string {
	switch data := data.(type) {
	case map[string]any, []any:
		if p.usesFlow && p.oneIn(3) {
			return " " + p.flow(data, column+2) + p.lineEnd()
		}
		return p.lineEnd() + p.block(data, column)
	case string:
		if strings.Contains(data, "\n") {
			return " |-" + p.lineEnd() + spaces(column) + strings.ReplaceAll(data, "\n", "\n"+spaces(column)) + "\n"
		}
	}
	return " " + p.scalar(data) + p.lineEnd()
}

func (p *printer) flow(data any, column int) string {
	var entries []string
	open, end := "[", "]"
	switch data := data.(type) {
	case map[string]any:
		open, end = "{", "}"
		for _, key := range p.shuffledKeys(data) {
			entries = append(entries, p.scalar(key)+": "+p.flow(data[key], column+2))
		}
	case []any:
		for _, item := range data {
			entries = append(entries, p.flow(item, column+2))
		}
	default:
		return p.scalar(data)
	}
	if pad := pick(p.t, "", " "); !p.oneIn(3) {
		return open + pad + strings.Join(entries, pick(p.t, ", ", ",", ",\n"+spaces(column))) + pad + end
	}
	text := open + p.lineEnd()
	for i, entry := range entries {
		if i < len(entries)-1 || p.oneIn(2) {
			entry += ","
		}
		text += p.linesBetween(column) + spaces(column) + entry + p.lineEnd()
	}
	return text + spaces(column) + end
}

var plainWord = regexp.MustCompile(`^[a-z][\w.=/-]{3,}$`)

func (p *printer) scalar(data any) string {
	text, isString := data.(string)
	switch {
	case !isString:
		return fmt.Sprint(data)
	case plainWord.MatchString(text) && text != "null" && !p.oneIn(4):
		return text
	case strconv.CanBackquote(text) && p.oneIn(2):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text)
}
