// Package docs gives the program the pages of the manual that it quotes.
package docs

import _ "embed" // for the pages

// Results is the page whose tables give the causes and cures of each result code.
//
//go:embed reference/results.md
var Results string
