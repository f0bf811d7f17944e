package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns a user's text as one line that a terminal or a CI log shows and does not obey.
// Text that may start a line needs PrintableLine.
func Printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if hidden(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	// CI runners obey these older forms anywhere in a line.
	return strings.ReplaceAll(strings.ReplaceAll(b.String(), "##[", `##\[`), "##vso[", `##vso\[`)
}

// PrintableLine is Printable for a whole line, where a leading "::" would be a workflow command.
func PrintableLine(line string) string {
	line = Printable(line)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// hidden reports whether a character acts on the text around it instead of showing.
func hidden(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// EncodeJSON writes indented JSON that is as safe to show as Printable text, and loses nothing.
func EncodeJSON(w io.Writer, value any) error {
	var encoded, safe bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	previous := ' '
	for _, r := range encoded.String() {
		if r != '\n' && hidden(r) || r == '#' && previous == '#' {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
		previous = r
	}
	_, err := safe.WriteTo(w)
	return err
}
