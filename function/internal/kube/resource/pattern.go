package resource

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
)

// Pattern is a regular expression that must match a whole text. Nearly all that users write are
// plain names, which are compared without the cost of compiling them. The zero Pattern matches all.
type Pattern struct {
	text   string
	dotted bool           // the only operator in it is the dot
	regexp *regexp.Regexp // for any other
}

// CompilePattern prepares a pattern.
func CompilePattern(text string) (Pattern, error) {
	if IsPlain(text) {
		return Pattern{text: text, dotted: strings.Contains(text, ".")}, nil
	}
	compiled, err := pattern.Regexp("^(?:" + text + ")$")
	return Pattern{text: text, regexp: compiled}, err
}

// IsPlain reports whether a pattern has no operator but the dot.
func IsPlain(pattern string) bool { return !strings.ContainsAny(pattern, operators) }

const operators = `\+*?()|[]{}^$`

// PlainPrefixes returns plain patterns such that every match of a pattern starts with one of them,
// or nil if it cannot tell. For web-.*|api that is web- and api.
func PlainPrefixes(pattern string) (prefixes []string) {
	pattern = strings.TrimPrefix(pattern, "^")
	if inner, opens := strings.CutPrefix(pattern, "("); opens && strings.Index(inner, ")") == len(strings.TrimSuffix(inner, "$"))-1 {
		pattern, _, _ = strings.Cut(inner, ")")
	}
	if strings.Contains(pattern, "|") && strings.ContainsAny(pattern, `\([`) {
		return nil
	}
	for alternative := range strings.SplitSeq(pattern, "|") {
		prefix := alternative
		if i := strings.IndexAny(alternative, operators); i >= 0 {
			prefix = alternative[:i]
			if _, size := utf8.DecodeLastRuneInString(prefix); strings.ContainsAny(alternative[i:i+1], `*?{`) {
				prefix = prefix[:len(prefix)-size] // the operator may make it optional
			}
		}
		if strings.Trim(prefix, ".") == "" {
			return nil
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

// Literal returns the one text that the pattern matches, or "" if there may be others.
func (p Pattern) Literal() string {
	if p.dotted || p.regexp != nil {
		return ""
	}
	return p.text
}

// Matches reports whether the pattern matches all of text.
func (p Pattern) Matches(text string) bool {
	switch {
	case p.regexp != nil:
		return p.regexp.MatchString(text)
	case p.dotted:
		rest, found := CutPlain(text, p.text)
		return found && rest == ""
	}
	return p.text == "" || p.text == text
}

// CutPlain returns what is left of text after a plain pattern at its start.
func CutPlain(text, pattern string) (rest string, found bool) {
	for _, want := range pattern {
		got, size := utf8.DecodeRuneInString(text)
		if size == 0 || got != want && (want != '.' || got == '\n') {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}
