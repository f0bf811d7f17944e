package report

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// Policy is the user's say on which results count. Nothing silences an error, since there is no
// output to go on with.
type Policy struct {
	// Strict makes warnings errors.
	Strict bool
	// Ignore silences codes everywhere, and IgnoreRules in some files.
	Ignore      []Code
	IgnoreRules []IgnoreRule
}

// IgnoreRule silences a code in the files that it covers.
type IgnoreRule struct {
	Code   Code
	Covers func(path string) bool
}

// Apply returns the results as the policy, and the ignore comments in their files, would have them.
func (p Policy) Apply(results Results) Results {
	kept, comments := make(Results, 0, len(results)), ignoreComments{}
	for _, r := range results {
		if r.Severity != Error && !p.keep(&r, comments) {
			continue
		}
		if p.Strict && r.Severity == Warning {
			r.Severity = Error
		}
		kept = append(kept, r)
	}
	return kept
}

// ApplyFailing is Apply, but the warnings of one code that it does not silence become errors.
func (p Policy) ApplyFailing(code Code, results Results) Results {
	kept := p.Apply(results)
	for i, r := range kept {
		if r.Code == code && r.Severity == Warning {
			kept[i].Severity = Error
		}
	}
	return kept
}

// keep reports whether a result still counts. If a Log has folded other lines into one that is
// silenced, the result moves to the first of those that is not.
func (p Policy) keep(r *Result, comments ignoreComments) bool {
	covers := func(rule IgnoreRule) bool {
		return rule.Code == r.Code && (rule.Covers(r.Place.Path()) || r.IncludedAt.File != nil && rule.Covers(r.IncludedAt.Path()))
	}
	if slices.Contains(p.Ignore, r.Code) || slices.ContainsFunc(p.IgnoreRules, covers) {
		return false
	}
	isSilencedRepeat := func(note Note) bool { return note.Message == alsoHere && comments.silence(r.Code, note.Place) }
	if slices.ContainsFunc(r.Related, isSilencedRepeat) {
		r.Related = slices.DeleteFunc(slices.Clone(r.Related), isSilencedRepeat)
	}
	if !comments.silence(r.Code, r.Place) {
		return true
	}
	i := slices.IndexFunc(r.Related, func(note Note) bool { return note.Message == alsoHere })
	if i >= 0 {
		r.Place, r.Related = r.Related[i].Place, slices.Delete(slices.Clone(r.Related), i, i+1)
	}
	return i >= 0
}

const ignoreDirective = "laminate:ignore"

// ignoreComments caches the lines of each file that has such a comment, and nil for the others.
type ignoreComments map[*File][]string

// silence reports whether a place has "# laminate:ignore CODE" on its line, or in the comments
// directly above it. For a whole file, the comments that it starts with count.
func (c ignoreComments) silence(code Code, at Place) bool {
	if at.File == nil || at.File.Item != nil {
		return false
	}
	lines, known := c[at.File]
	if !known && bytes.Contains(at.File.Text, []byte(ignoreDirective)) {
		lines = splitLines(at.File.Text)
	}
	c[at.File] = lines

	line := int(at.Line)
	if line == 0 {
		for line < len(lines) && isComment(lines[line]) {
			line++
		}
	}
	if line > len(lines) {
		return false
	}
	for i := line - 1; i >= 0 && (i == line-1 || isComment(lines[i])); i-- {
		if slices.Contains(ignoredCodes(lines[i]), string(code)) {
			return true
		}
	}
	return false
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// ignoredCodes returns the words after the directive in a line's comment. Those that are no codes
// may give a reason.
func ignoredCodes(line string) []string {
	before, after, found := strings.Cut(line, ignoreDirective+" ")
	if !found || !strings.HasSuffix(strings.TrimSpace(before), "#") {
		return nil
	}
	return strings.FieldsFunc(after, func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) })
}
