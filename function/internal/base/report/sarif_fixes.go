package report

import (
	"cmp"
	"unicode/utf8"
)

type (
	sarifFix struct {
		Description sarifMessage  `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion  `json:"deletedRegion"`
		Inserted sarifMessage `json:"insertedContent"`
	}
)

// sarifFixes returns the result's proposals as one fix, if each replaces text that its line shows.
func (r *Result) sarifFixes(lines excerpts) []sarifFix {
	if len(r.Proposals) == 0 {
		return nil
	}
	var change sarifChange
	for i, proposal := range r.Proposals {
		at := cmp.Or(proposal.At, r.Place)
		region, found := lines.find(at, proposal.Current)
		if !found || proposal.Proposed == "" || i > 0 && artifactAt(at.Path()) != change.Artifact {
			return nil
		}
		change.Artifact = artifactAt(at.Path())
		change.Replacements = append(change.Replacements, sarifReplacement{Deleted: region, Inserted: sarifMessage{Text: proposal.Proposed}})
	}
	return []sarifFix{{Description: sarifText(Printable(r.Help())), Changes: []sarifChange{change}}}
}

// find returns where a text stands, if it starts at a place or just after the quote there.
func (e excerpts) find(at Place, text string) (sarifRegion, bool) {
	line, column := e.line(at), int(at.Column)
	if !at.IsLocal() || text == "" || column < 1 || column > len(line) {
		return sarifRegion{}, false
	}
	if line[column-1] == '"' || line[column-1] == '\'' {
		column++
	}
	end := column + utf8.RuneCountInString(text)
	found := end-1 <= len(line) && string(line[column-1:end-1]) == text
	return sarifRegion{StartLine: int(at.Line), StartColumn: column, EndColumn: end}, found
}
