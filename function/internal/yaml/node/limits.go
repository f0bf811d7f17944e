package node

import (
	"bytes"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// The limits on one input. Each is far above real use, and passing one is a limit-exceeded result.
const (
	// MaxInputSize is the most bytes in a file, and also the most text that its aliases may repeat.
	MaxInputSize = 256 << 20
	// MaxDepth is the deepest nesting of maps and lists.
	MaxDepth = 1_000
	// MaxAliasNodes is the most nodes that the aliases and merge keys of a file may make.
	MaxAliasNodes = 1_000_000
	// MaxDocuments is the most documents in a file.
	MaxDocuments = 1_000_000
	// MaxDocumentEntries is the most fields and list items in a document. Parsing takes hundreds of
	// bytes for each, so they are counted beforehand, by their punctuation.
	MaxDocumentEntries = 2_000_000
	// MaxFileEntries is the most fields and list items in a file, counted in the same way.
	MaxFileEntries = 10_000_000
)

// extent measures a tree as if its aliases were written out.
type extent struct{ nodes, bytes int }

func (e *extent) add(other extent) {
	e.nodes += other.nodes
	e.bytes += other.bytes
}

// checkAliases refuses the extent if it is too much for aliases to make.
func (e *extent) checkAliases(at report.Place) *report.Result {
	const wayOut = "repeat less through aliases; an alias of a value that holds aliases multiplies them"
	switch {
	case e.nodes > MaxAliasNodes:
		return report.Errorf(report.LimitExceeded, at, "aliases and merge keys expand to more than %d nodes", MaxAliasNodes).Suggestf(wayOut)
	case e.bytes > MaxInputSize:
		return report.Errorf(report.LimitExceeded, at, "aliases expand to more than %d MiB of text", MaxInputSize>>20).Suggestf(wayOut)
	}
	return nil
}

// checkEntries refuses documents that would take too much memory to parse.
func checkEntries(sections []section, at locator) *report.Result {
	total := 0
	for _, s := range sections {
		entries := CountEntries(s.text)
		total += entries
		switch {
		case entries > MaxDocumentEntries:
			return report.Errorf(report.LimitExceeded, at.below(s.linesBefore).place(1, 1),
				"the document has more than %d fields and list items", MaxDocumentEntries).Suggestf("split it into several documents")
		case total > MaxFileEntries:
			return tooLarge(at.whole(), MaxFileEntries, "fields and list items")
		}
	}
	return nil
}

// CountEntries bounds the fields and list items in a text, and so the parser's memory. It never
// counts too few, and counts too many where strings hold punctuation.
func CountEntries(text []byte) int {
	entries := 0
	for i, c := range text {
		switch c {
		case ':', ',', '[', '{', '?', '*':
			entries++
		case '-':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				entries++
			}
		}
	}
	return entries
}

func tooLarge(at report.Place, limit int, unit string) *report.Result {
	return report.Errorf(report.LimitExceeded, at, "the input has more than %d %s", limit, unit).Suggestf("split it into several files")
}

func tooDeep(at report.Place) *report.Result {
	return report.Errorf(report.LimitExceeded, at, "maps and lists are nested more than %d deep", MaxDepth)
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }
