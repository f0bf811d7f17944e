package node

import (
	"strings"
	"unicode/utf8"
)

// traits are the features of a string that limit the styles it can be written in.
type traits uint16

const (
	hasSyntax traits = 1 << iota // written plain, some of it would be read as YAML's own
	hasNewline
	hasBreak // a newline, or a Unicode line or paragraph separator
	hasTab
	hasUnprintable
	hasNextLine // U+0085
	endsInSpace
	spaceBeforeBreak
	spaceAfterBreak
)

// notable marks with an x the ASCII characters that can give a string a trait.
const notable = "" +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx" +
	"   x                      x     " + // # and :
	"                                " +
	"                               x"

// isWord is a quick test for most keys and values, which are printed as they are: names such as
// app.kubernetes.io/name, unless YAML reads them as a boolean or a null.
func isWord(text string) bool {
	if text == "" || !isLetter(text[0]) {
		return false
	}
	for i := 1; i < len(text); i++ {
		if c := text[i]; !isLetter(c) && (c < '-' || c > '9') { // that range has - . / and the digits
			return false
		}
	}
	return len(text) > len("false") || resolve11(text) == String
}

func isLetter(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' }

func traitsOf(text string) traits {
	if text == "" {
		return 0
	}
	var found traits
	if startsWithSyntax(text) {
		found |= hasSyntax
	}
	if text[len(text)-1] == ' ' {
		found |= endsInSpace
	}
	for i := 0; i < len(text); i++ {
		if c := text[i]; c < utf8.RuneSelf && notable[c] == ' ' {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		found |= traitsOfRune(r, text[:i], text[i+size:])
		i += size - 1
	}
	return found
}

func startsWithSyntax(text string) bool {
	switch text[0] {
	case ' ', '#', ',', '[', ']', '{', '}', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`':
		return true
	case '?', '-':
		return len(text) == 1 || text[1] == ' ' || strings.HasPrefix(text, "---")
	}
	return strings.HasPrefix(text, "...")
}

func traitsOfRune(r rune, before, after string) traits {
	spaceBefore, spaceAfter := strings.HasSuffix(before, " "), strings.HasPrefix(after, " ")
	var found traits
	switch {
	case r == ':' && (spaceAfter || after == ""), r == '#' && spaceBefore:
		return hasSyntax
	case r == '\t':
		return hasTab
	case r == '\n':
		found = hasNewline
	case r == nextLine:
		found = hasNextLine | hasUnprintable
	case !printable(r):
		found = hasUnprintable
	}
	if isBreak(r) {
		found |= hasBreak
		if spaceBefore {
			found |= spaceBeforeBreak
		}
		if spaceAfter {
			found |= spaceAfterBreak
		}
	}
	return found
}

// style returns the style that the yaml libraries choose. A string is mistakable if, written
// plain, it would be read as another kind.
func (t traits) style(mistakable bool) Style {
	const needsEscapes = hasTab | hasUnprintable | spaceBeforeBreak
	switch {
	case t&hasNewline != 0 && t&(needsEscapes|endsInSpace) == 0:
		return Literal
	case mistakable || t&(needsEscapes|hasNewline|spaceAfterBreak) != 0:
		return DoubleQuoted
	case t != 0:
		return SingleQuoted
	}
	return Plain
}

const (
	nextLine      = '\u0085'
	byteOrderMark = '\uFEFF'
)

func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == nextLine || r == '\u2028' || r == '\u2029'
}

// printable reports whether the yaml libraries write a character unescaped. They escape all that
// lie beyond the Basic Multilingual Plane, emoji among them.
func printable(r rune) bool {
	return r == '\n' || ' ' <= r && r <= '~' || 0xA0 <= r && r <= 0xFFFD && r != byteOrderMark
}
