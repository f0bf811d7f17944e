package report

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A line is cut to this many characters, of which so many come before the marked one.
const (
	longestExcerpt = 120
	longestLead    = 60
)

// excerpt is a Printable source line with the cells that its marker skips and covers.
type excerpt struct {
	text         string
	skip, marked int
}

// excerpts cuts lines out of files, splitting each file and decoding each line once.
type excerpts map[*File][]sourceLine

type sourceLine struct {
	text  string
	runes []rune // set on first use
}

// of returns the line that a result points at, unless it is unknown or may hold a Secret value.
func (e excerpts) of(r *Result) (excerpt, bool) {
	line := e.line(r.Place)
	if len(line) == 0 || r.Resource.Kind == "Secret" {
		return excerpt{}, false
	}
	return cut(line, int(r.Place.Column)), true
}

// line returns the line at a place, or nothing if it is unknown, blank or concealed.
func (e excerpts) line(at Place) []rune {
	file, number := at.File, at.SourceLine()
	if number <= 0 || file.Conceals(number) {
		return nil
	}
	if e[file] == nil {
		for _, text := range splitLines(file.Text) {
			e[file] = append(e[file], sourceLine{text: strings.TrimRightFunc(text, unicode.IsSpace)})
		}
	}
	if number > len(e[file]) {
		return nil
	}
	line := &e[file][number-1]
	if line.runes == nil {
		line.runes = []rune(line.text)
	}
	return line.runes
}

// splitLines counts lines as the YAML parser does. Any other count could show a concealed line.
func splitLines(text []byte) []string {
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	return strings.Split(breaks.Replace(string(text)), "\n")
}

// cut marks the token at a column, or all of the line's text if the column is unknown.
func cut(line []rune, column int) excerpt {
	start, end := 0, len(line)
	if 0 < column && column <= len(line) {
		start = column - 1
		end = start + tokenLength(line[start:min(len(line), start+2*longestExcerpt)])
	} else {
		for line[start] == ' ' {
			start++
		}
	}
	from := max(0, min(start-longestLead, len(line)-longestExcerpt))
	to := min(len(line), from+longestExcerpt)
	lead, trail := "", ""
	if from > 0 {
		lead = "..."
	}
	if to < len(line) {
		trail = "..."
	}
	return excerpt{
		text:   lead + Printable(string(line[from:to])) + trail,
		skip:   Width(lead + Printable(string(line[from:start]))),
		marked: max(1, Width(Printable(string(line[start:min(end, to)])))),
	}
}

// tokenLength measures the key or value that some YAML starts with.
func tokenLength(rest []rune) int {
	closer := map[rune]rune{'"': '"', '\'': '\'', '[': ']', '{': '}'}[rest[0]]
	for i := 1; i < len(rest); i++ {
		endsWord := i+1 == len(rest) || rest[i+1] == ' '
		switch {
		case closer != 0:
			if rest[i] == closer && rest[i-1] != '\\' {
				return i + 1
			}
		case endsWord && strings.ContainsRune(":,}", rest[i]), rest[i] == ' ' && !endsWord && rest[i+1] == '#':
			return i
		}
	}
	return len(rest)
}

// Width counts the terminal cells that Printable text takes.
func Width(text string) int {
	cells := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			cells++
		}
	}
	return cells
}
