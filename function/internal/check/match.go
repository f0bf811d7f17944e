package check

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/fleet"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// site identifies a problem within one version of a tree.
type site struct {
	code         report.Code
	path         string
	line, column int32
	message      string // tells apart the problems that have no line
}

func siteOf(r report.Result) site {
	s := site{code: r.Code, path: r.Place.Path(), line: r.Place.Line, column: r.Place.Column}
	if s.line == 0 {
		s.message = r.Message
	}
	return s
}

// problem is what stays the same about a site when its line moves.
type problem struct {
	site site
	// file is the path, or only the base name if the other version has no file there, as after a move.
	file string
	// source is the text that the problem points at, with its field.
	source string
	// messages has one for each way in which the overlays word it, without line numbers.
	messages []string
}

var lineNumber = regexp.MustCompile(`(\.\w+:|\blines? )\d+`)

// group gathers results by site. The files are those of the other version.
func group(results report.Results, other fleet.Files) []*problem {
	var problems []*problem
	bySite, lines := map[site]*problem{}, map[*report.File][]string{}
	for _, r := range results {
		p := bySite[siteOf(r)]
		if p == nil {
			p = &problem{site: siteOf(r), file: r.Place.Path()}
			if r.Place.IsLocal() && !exists(other, p.file) {
				p.file = path.Base(p.file)
			}
			if r.Place.SourceLine() > 0 {
				if lines[r.Place.File] == nil {
					lines[r.Place.File] = strings.Split(string(r.Place.File.Text), "\n")
				}
				p.source = sourceAt(lines[r.Place.File], r.Place) + "\n" + r.Resource.Kind + "\n" + r.Field
			}
			bySite[p.site], problems = p, append(problems, p)
		}
		if message := lineNumber.ReplaceAllString(r.Message, "$1"); !slices.Contains(p.messages, message) && len(p.messages) < maxMessages {
			p.messages = append(p.messages, message)
		}
	}
	return problems
}

// These keep the work for one problem constant.
const (
	maxMessages    = 100
	maxSourceLines = 50
)

// sourceAt returns the text from a place to the end of its YAML entry, without indentation and comments.
func sourceAt(lines []string, at report.Place) string {
	if int(at.Line) > len(lines) {
		return ""
	}
	first := lines[at.Line-1]
	text := []string{withoutComment(first), strconv.Itoa(int(at.Column) - indentOf(first))}
	for _, line := range lines[at.Line:min(len(lines), int(at.Line)+maxSourceLines)] {
		if withoutComment(line) == "" {
			continue
		}
		if indentOf(line) <= indentOf(first) {
			break
		}
		text = append(text, withoutComment(line))
	}
	return strings.Join(text, "\n")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func withoutComment(line string) string {
	text, _, _ := strings.Cut(" "+line, " #")
	return strings.TrimSpace(text)
}

// matchProblems pairs each later problem with at most one earlier problem of the same code and file,
// and returns the sites of those that are paired. The surest signs go first. A message alone pairs
// a problem whose line was edited, and the source alone one whose resource was renamed.
func matchProblems(earlier, later []*problem) map[site]bool {
	known, taken := map[site]bool{}, map[*problem]bool{}
	for _, by := range []signs{{message: true, source: true}, {message: true}, {source: true}} {
		candidates := map[fingerprint][]*problem{}
		for _, p := range earlier {
			for _, key := range p.fingerprints(by) {
				candidates[key] = append(candidates[key], p)
			}
		}
		for _, p := range later {
			for _, key := range p.fingerprints(by) {
				for ; !known[p.site] && len(candidates[key]) > 0; candidates[key] = candidates[key][1:] {
					if match := candidates[key][0]; !taken[match] {
						known[p.site], taken[match] = true, true
					}
				}
			}
		}
	}
	return known
}

// signs says what two problems must share to be the same.
type signs struct{ message, source bool }

type fingerprint struct {
	code                  report.Code
	file, message, source string
}

func (p *problem) fingerprints(by signs) []fingerprint {
	key := fingerprint{code: p.site.code, file: p.file}
	if by.source {
		key.source = p.source
	}
	if !by.message {
		if p.source == "" {
			return nil
		}
		return []fingerprint{key}
	}
	keys := make([]fingerprint, len(p.messages))
	for i, message := range p.messages {
		keys[i], keys[i].message = key, message
	}
	return keys
}
