package node

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// lineWidth is the column past which a scalar is folded at its next space.
	lineWidth = 80
	// noFolding, as an indentation, keeps a scalar on one line.
	noFolding = -1
)

func (p *printer) scalar(n *Node, indent int, inFlow bool) {
	if n.Kind() == String && isWord(n.text()) {
		p.put(n.text())
		return
	}
	kind, text := n.marshalled(inFlow)
	switch kind {
	case String:
		found := traitsOf(text)
		if found&hasNextLine != 0 {
			text = foldNextLines(text)
			found = traitsOf(text)
		}
		p.text(text, found, indent)
	case Float:
		p.put(printedNumber(text))
	default:
		p.put(text)
	}
}

// printedNumber returns yaml v2's spelling of a JSON number.
func printedNumber(text string) string {
	if whole, ok := decimal(text); ok {
		return whole
	}
	f, _ := parseFloat(text)
	return strconv.FormatFloat(f, 'g', -1, 64)
}

// foldNextLines does what yaml v2 does when it reads U+0085 in a JSON string: it sees a line break
// in a quoted scalar, and folds it together with the spaces around it.
//
// Quirk: kustomize's output goes through JSON and yaml v2.
func foldNextLines(text string) string {
	const gap = " " + string(nextLine)
	var folded strings.Builder
	for {
		i := strings.IndexRune(text, nextLine)
		if i < 0 {
			return folded.String() + text
		}
		rest := strings.TrimLeft(text[i:], gap)
		breaks := strings.Count(text[i:len(text)-len(rest)], string(nextLine))
		folded.WriteString(strings.TrimRight(text[:i], " "))
		if breaks == 1 {
			folded.WriteByte(' ')
		}
		folded.WriteString(strings.Repeat("\n", breaks-1))
		text = rest
	}
}

func (p *printer) text(text string, found traits, indent int) {
	switch found.style(resolve11(text) != String || isSexagesimal(text)) {
	case Literal:
		p.literal(text, indent)
	case DoubleQuoted:
		p.doubleQuoted(text, indent)
	case SingleQuoted:
		p.singleQuoted(text, found, indent)
	default:
		p.folding(text, indent)
	}
}

func (p *printer) column() int { return utf8.RuneCount(p.buf[p.lineStart:]) }

// folding prints text, with a line break for the first lone space past the width of each line.
func (p *printer) folding(text string, indent int) {
	for indent != noFolding && len(p.buf)-p.lineStart+len(text) > lineWidth {
		i := foldPoint(text, lineWidth+1-p.column())
		if i < 0 {
			break
		}
		p.put(text[:i])
		p.newLine(indent)
		text = text[i+1:]
	}
	p.put(text)
}

// foldPoint finds the first lone space within text that has at least so many characters before it.
func foldPoint(text string, least int) int {
	for i, r := range text {
		if least <= 0 && r == ' ' && 0 < i && i < len(text)-1 && text[i-1] != ' ' && text[i+1] != ' ' {
			return i
		}
		least--
	}
	return -1
}

func (p *printer) singleQuoted(text string, found traits, indent int) {
	text = strings.ReplaceAll(text, "'", "''")
	p.put("'")
	if found&hasBreak == 0 {
		p.folding(text, indent)
	} else {
		for text != "" {
			var line, lineBreak string
			line, lineBreak, text = cutLine(text)
			p.continueAt(line, indent)
			p.folding(line, indent)
			p.endWith(lineBreak)
		}
	}
	p.put("'")
}

func (p *printer) literal(text string, indent int) {
	p.put("|")
	if first, _ := utf8.DecodeRuneInString(text); first == ' ' || isBreak(first) {
		p.put(strconv.Itoa(indentStep))
	}
	switch breaks := text[len(strings.TrimRightFunc(text, isBreak)):]; {
	case breaks == "":
		p.put("-")
	case breaks == text || utf8.RuneCountInString(breaks) > 1:
		p.put("+")
	}
	p.putBreak("\n")
	for text != "" {
		var line, lineBreak string
		line, lineBreak, text = cutLine(text)
		p.continueAt(line, indent)
		p.put(line)
		p.endWith(lineBreak)
	}
}

// cutLine splits text around its first newline, line separator or paragraph separator.
func cutLine(text string) (line, lineBreak, rest string) {
	for i := range len(text) {
		switch {
		case text[i] == '\n':
			return text[:i], "\n", text[i+1:]
		case text[i] == "\u2028"[0] && (strings.HasPrefix(text[i:], "\u2028") || strings.HasPrefix(text[i:], "\u2029")):
			end := i + len("\u2028")
			return text[:i], text[i:end], text[end:]
		}
	}
	return text, "", ""
}

// continueAt indents a scalar's line that follows a break, unless the line is empty.
func (p *printer) continueAt(line string, indent int) {
	if line != "" && len(p.buf) == p.lineStart {
		p.newLine(indent)
	}
}

func (p *printer) endWith(lineBreak string) {
	if lineBreak != "" {
		p.putBreak(lineBreak)
	}
}

func (p *printer) doubleQuoted(text string, indent int) {
	// yaml v2 looks for a byte order mark at the start of the string, whichever character it is at.
	escapeAll := strings.HasPrefix(text, string(byteOrderMark))
	p.put(`"`)
	column := p.column()
	for i, r := range text {
		switch {
		case escapeAll || r == '"' || r == '\\' || isBreak(r) || !printable(r):
			before := len(p.buf)
			p.buf = appendEscape(p.buf, r)
			column += len(p.buf) - before
		case r == ' ' && column > lineWidth && indent != noFolding && 0 < i && i < len(text)-1 && text[i-1] != ' ':
			p.newLine(indent)
			if text[i+1] == ' ' {
				p.put(`\`)
			}
			column = p.column()
		default:
			p.buf = utf8.AppendRune(p.buf, r)
			column++
		}
	}
	p.put(`"`)
}

func appendEscape(buf []byte, r rune) []byte {
	const names = `0abtnvfre"\N_LP`
	for i, named := range [...]rune{0, '\a', '\b', '\t', '\n', '\v', '\f', '\r', 0x1B, '"', '\\', nextLine, 0xA0, 0x2028, 0x2029} {
		if r == named {
			return append(buf, '\\', names[i])
		}
	}
	switch {
	case r <= 0xFF:
		return fmt.Appendf(buf, `\x%02X`, r)
	case r <= 0xFFFF:
		return fmt.Appendf(buf, `\u%04X`, r)
	}
	return fmt.Appendf(buf, `\U%08X`, r)
}
