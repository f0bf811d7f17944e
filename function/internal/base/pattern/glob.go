// Package pattern reads users' globs and regular expressions, and refuses those that are short and
// yet would take long to match.
package pattern

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// ErrTooLarge is wrapped by the error for a pattern that stands for too much.
var ErrTooLarge = errors.New("this pattern passes a limit")

// Each pair of braces multiplies the patterns that a glob stands for, and copies its text.
const (
	mostAlternatives = 1000
	mostCopied       = 256 << 10
)

// Glob is the patterns without braces that a glob stands for. ** stands for any number of folders.
type Glob []string

// ParseGlob checks a glob, and expands its braces.
func ParseGlob(text string) (Glob, error) {
	if !doublestar.ValidatePattern(text) {
		return nil, doublestar.ErrBadPattern
	}
	var done Glob
	copied := 0
	for pending := []string{text}; len(pending) > 0; pending = pending[1:] {
		pattern := pending[0]
		marks := firstBraces(pattern)
		if marks == nil {
			done = append(done, pattern)
			continue
		}
		before, after, count := pattern[:marks[0]], pattern[marks[len(marks)-1]+1:], len(marks)-1
		copied += count*(len(before)+len(after)) + marks[count] - marks[0]
		if len(done)+len(pending)-1+count > mostAlternatives || copied > mostCopied {
			return nil, fmt.Errorf("%w: its braces may give %d patterns and %d KiB at most",
				ErrTooLarge, mostAlternatives, mostCopied>>10)
		}
		for i := range count {
			pending = append(pending, before+pattern[marks[i]+1:marks[i+1]]+after)
		}
	}
	return done, nil
}

// Matches reports whether any of the patterns matches a path.
func (g Glob) Matches(name string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// firstBraces returns the offsets of the first {, of its own commas and of its }, or nil.
func firstBraces(pattern string) []int {
	var marks []int
	depth, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '{':
			if depth++; depth == 1 {
				marks = append(marks, i)
			}
		case c == ',' && depth == 1:
			marks = append(marks, i)
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				return append(marks, i)
			}
		}
	}
	return nil
}
