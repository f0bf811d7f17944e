package pattern

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// mostRepeated bounds what counts such as {1,63} add to a regular expression, since the time of a
// match grows with that.
const mostRepeated = 10_000

// Regexp compiles a regular expression. Its error is a *syntax.Error, or else wraps ErrTooLarge.
func Regexp(text string) (*regexp.Regexp, error) {
	if strings.Contains(text, "{") && Size(text) > 2*len(text)+mostRepeated {
		return nil, fmt.Errorf("%w: its counts may repeat %d parts at most", ErrTooLarge, mostRepeated)
	}
	return regexp.Compile(text)
}

// Size returns about how many steps a regular expression may take for each byte of a text.
func Size(text string) int {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return 0
	}
	return sizeOf(parsed)
}

func sizeOf(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, part := range re.Sub {
		size += sizeOf(part)
	}
	return size * max(1, re.Min, re.Max)
}

// Lazy compiles one of laminate's own regular expressions at its first use, so that a start stays quick.
func Lazy(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}
