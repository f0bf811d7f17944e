package yamltext

import (
	"strings"
	"unicode/utf8"
)

// source is a file's text, which ends in a line break. Its methods take and return byte offsets.
type source string

const whitespace = " \t\r\n"

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func (s source) has(at int, c byte) bool { return at < len(s) && s[at] == c }

func (s source) slice(from, to int) string { return string(s[from:max(from, to)]) }

// skip passes over any of the characters.
func (s source) skip(at int, chars string) int {
	return len(s) - len(strings.TrimLeft(string(s[at:]), chars))
}

// skipTo passes over all but the characters.
func (s source) skipTo(at int, chars string) int {
	if i := strings.IndexAny(string(s[at:]), chars); i >= 0 {
		return at + i
	}
	return len(s)
}

// nextToken passes over white space and comments.
func (s source) nextToken(at int) int {
	for at = s.skip(at, whitespace); s.has(at, '#'); {
		at = s.skip(s.nextLine(at), whitespace)
	}
	return at
}

func (s source) lineStart(at int) int { return strings.LastIndexByte(string(s[:at]), '\n') + 1 }

func (s source) nextLine(at int) int { return min(s.skipTo(at, "\n")+1, len(s)) }

// startsLine reports whether only indentation comes before the offset on its line.
func (s source) startsLine(at int) bool {
	before := strings.TrimRight(string(s[:at]), " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// endsLine reports whether at most a comment follows the offset on its line.
func (s source) endsLine(at int) bool {
	at = s.skip(at, " \t\r")
	return s.has(at, '\n') || s.has(at, '#')
}

// commentAt returns the comment that follows the offset on its line, with the space before it.
func (s source) commentAt(at int) string {
	if !s.has(s.skip(at, " \t"), '#') {
		return ""
	}
	return s.slice(at, s.skipTo(at, "\r\n"))
}

// commentsAbove returns the start of the comment lines that directly precede a line, from limit on.
func (s source) commentsAbove(line, limit int) int {
	for line > limit {
		above := s.lineStart(line - 1)
		if above < limit || s.commentAt(above) == "" {
			break
		}
		line = above
	}
	return line
}

// commentsBelow returns the end of the last comment line before the next token.
func (s source) commentsBelow(line int) int {
	for at := s.skip(line, whitespace); s.has(at, '#'); at = s.skip(line, whitespace) {
		line = s.nextLine(at)
	}
	return line
}

// pastText passes over a text that is written without escapes, however it is indented or folded.
func (s source) pastText(at int, text string) int {
	for i := range len(text) {
		if !isSpace(text[i]) {
			at = min(s.skip(at, whitespace)+1, len(s))
		}
	}
	return at
}

// pastQuotes passes over a quoted scalar.
func (s source) pastQuotes(at int) int {
	quote := s[at]
	for at++; at < len(s); at++ {
		switch {
		case quote == '"' && s[at] == '\\', quote == '\'' && s[at] == quote && s.has(at+1, quote):
			at++
		case s[at] == quote:
			return at + 1
		}
	}
	return len(s)
}

// position is a line and a column as the parser counts them, from 1.
type position struct{ line, column int }

// cursor turns positions, in rising order, into offsets.
type cursor struct {
	position
	offset int
}

func (c *cursor) seek(s source, to position) int {
	for c.offset < len(s) && (c.line < to.line || c.line == to.line && c.column < to.column) {
		r, size := utf8.DecodeRuneInString(string(s[c.offset:]))
		c.offset += size
		c.column++
		if r == '\n' || r == '\r' && !s.has(c.offset, '\n') || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			c.position = position{c.line + 1, 1}
		}
	}
	return c.offset
}
