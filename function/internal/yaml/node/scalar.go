package node

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Resolve returns the kind that yaml v3 gives a plain scalar.
func Resolve(text string) Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if !startsLikeNumber(text) {
		return String
	}
	if _, ok := parseTime(text); ok {
		return Timestamp
	}
	if _, ok := decimal(text); ok {
		return Int
	}
	if _, ok := parseFloat(text); ok {
		return Float
	}
	return String
}

// Infer makes a scalar from bare text, of the kind that the text has when it is written plain.
// Text that would need quotes spells no other kind, so it is a string.
func Infer(text string, origin report.Place) *Node {
	return (&Node{kind: Resolve(text), style: Inferred, origin: origin}).setText(text)
}

// Bool reports whether the node is the boolean true.
func (n *Node) Bool() bool {
	return n.Kind() == Bool && strings.EqualFold(n.text(), "true")
}

// Int returns the value of an integer, or of a whole number such as 1e+06, if it fits.
func (n *Node) Int() (int64, bool) {
	if n.Kind() == Int {
		text, _ := decimal(n.text())
		i, err := strconv.ParseInt(text, 10, 64)
		return i, err == nil
	}
	if f, ok := n.Float(); ok && f == math.Trunc(f) && -(1<<63) <= f && f < 1<<63 {
		return int64(f), true
	}
	return 0, false
}

// Float returns the value of an integer or any other number.
func (n *Node) Float() (float64, bool) {
	if n.Kind() != Int && n.Kind() != Float {
		return 0, false
	}
	if text, ok := decimal(n.text()); ok {
		return parseFloat(text)
	}
	return parseFloat(n.text())
}

func startsLikeNumber(text string) bool {
	return text != "" && (isDigit(text[0]) || text[0] == '-' || text[0] == '+' || text[0] == '.')
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// digitsAnd reports whether text is made of digits and the other characters given.
func digitsAnd(text, others string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) && strings.IndexByte(others, text[i]) < 0 {
			return false
		}
	}
	return true
}

// decimal returns any spelling of a signed or unsigned 64-bit integer in base ten.
func decimal(text string) (string, bool) {
	if !startsLikeNumber(text) || !digitsAnd(text, "+-_abcdefoxABCDEFOX") {
		return "", false
	}
	if len(text) < 19 && (text[0] != '0' || len(text) == 1) && digitsAnd(text, "") {
		return text, true
	}
	text = strings.ReplaceAll(text, "_", "")
	if hasInnerSign(text, "0b") || hasInnerSign(text, "0o") {
		text = text[2:3] + text[:2] + text[3:]
	}
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(i, 10), true
	}
	if u, err := strconv.ParseUint(text, 0, 64); err == nil {
		return strconv.FormatUint(u, 10), true
	}
	return "", false
}

// hasInnerSign recognises 0b-1, which the yaml libraries take for a number.
func hasInnerSign(text, base string) bool {
	rest, ok := strings.CutPrefix(text, base)
	return ok && rest != "" && (rest[0] == '-' || rest[0] == '+')
}

func parseFloat(text string) (float64, bool) {
	switch text {
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	}
	if !startsLikeNumber(text) || !digitsAnd(text, "+-_.eE") {
		return 0, false
	}
	if text[0] != '.' {
		text = strings.ReplaceAll(text, "_", "")
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}

func parseTime(text string) (time.Time, bool) {
	if len(text) < len("2006-1-2") || text[4] != '-' || !digitsAnd(text[:4], "") {
		return time.Time{}, false
	}
	for _, layout := range [...]string{"2006-1-2T15:4:5Z07:00", "2006-1-2t15:4:5Z07:00", "2006-1-2 15:4:5", "2006-1-2"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// oldBool reads the words that are booleans only in YAML 1.1.
func oldBool(text string) (value, ok bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// isSexagesimal recognises the base 60 numbers of YAML 1.1, such as 22:30.
func isSexagesimal(text string) bool {
	if !startsLikeNumber(text) {
		return false
	}
	if text[0] == '-' || text[0] == '+' {
		text = text[1:]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	first, rest, ok := strings.Cut(whole, ":")
	if !ok || !isDigit(text[0]) || !digitsAnd(first, "_") || !digitsAnd(fraction, "_") {
		return false
	}
	for part := range strings.SplitSeq(rest, ":") {
		if part == "" || len(part) > 2 || !digitsAnd(part, "") || len(part) == 2 && part[0] > '5' {
			return false
		}
	}
	return true
}

// resolve11 returns the kind that yaml v2 gives a plain scalar.
func resolve11(text string) Kind {
	if _, ok := oldBool(text); ok {
		return Bool
	}
	kind := Resolve(text)
	if kind == Int && hasInnerSign(strings.ReplaceAll(text, "_", ""), "0o") {
		return String
	}
	return kind
}

// ambiguous reports whether YAML 1.1 or 1.2 reads the text, written plain, as other than a string.
func ambiguous(text string) bool {
	_, isBool := oldBool(text)
	return isBool || Resolve(text) != String || isSexagesimal(text)
}
