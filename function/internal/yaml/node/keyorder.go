package node

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// compareKeys orders keys as yaml v2 does. Where two first differ, letters come after all other
// characters, and runs of digits compare as numbers.
func compareKeys(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	if i == len(a) || i == len(b) {
		return cmp.Compare(len(a), len(b))
	}
	for i > 0 && !utf8.RuneStart(a[i]) {
		i--
	}
	runeA, _ := utf8.DecodeRuneInString(a[i:])
	runeB, _ := utf8.DecodeRuneInString(b[i:])
	switch letterA, letterB := unicode.IsLetter(runeA), unicode.IsLetter(runeB); {
	case letterA && letterB:
		return cmp.Compare(runeA, runeB)
	case letterA:
		return 1
	case letterB:
		return -1
	}
	var carried int64 // a zero is no leading zero if the shared digits before it count for something
	if runeA == '0' || runeB == '0' {
		if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(a[:i], "0")); unicode.IsDigit(last) {
			carried = 1
		}
	}
	numberA, lengthA := leadingNumber(a[i:], carried)
	numberB, lengthB := leadingNumber(b[i:], carried)
	return cmp.Or(cmp.Compare(numberA, numberB), cmp.Compare(lengthA, lengthB), cmp.Compare(runeA, runeB))
}

func leadingNumber(text string, carried int64) (number int64, length int) {
	number = carried
	for _, r := range text {
		if !unicode.IsDigit(r) {
			break
		}
		number = number*10 + int64(r-'0')
		length++
	}
	return number, length
}
