package report

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Distance counts the edits between two names, ignoring case.
func Distance(a, b string) int {
	// Only likeness matters here, and the count costs the product of the lengths.
	const longest = 256
	return levenshtein.ComputeDistance(strings.ToLower(a[:min(len(a), longest)]), strings.ToLower(b[:min(len(b), longest)]))
}

// Nearest returns the known word that was probably meant, or "" if none is close.
func Nearest(word string, known []string) string {
	best, least := "", max(2, len(word)/3)+1
	for _, candidate := range known {
		if d := Distance(word, candidate); d < least && d < len(word) {
			best, least = candidate, d
		}
	}
	return best
}
