package check

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// site identifies a problem within one version of a tree.
type site struct {
	code         report.Code
	path         string
	line, column int32
	message      string // tells apart the problems that have no line of their own
}

func siteOf(r report.Result) site {
	s := site{code: r.Code, path: r.Place.Path(), line: r.Place.Line, column: r.Place.Column}
	if s.line == 0 || r.Indirect {
		s.message = r.Message
	}
	return s
}

// problem is what stays the same about a site when its line moves.
type problem struct {
	site site
	// file is the path, or "" if the other version has no file there, as after a move or a rename.
	file string
	// source is the text that the problem points at, with its field.
	source string
	// messages has one for each way in which the overlays word it, without line numbers.
	messages []string
	// subjects are the resources that have it. The zero subject stands for one that the other
	// version lacks, which may have been renamed.
	subjects []subject
}

var lineNumber = regexp.MustCompile(`(\.\w+:|\blines? )\d+`)

// matcher finds problems of the later version in the earlier one.
type matcher struct {
	before, after source.View
	lines         map[*report.File][]string
}

// known returns the sites of the problems of some later builds that some earlier ones have too.
func (m matcher) known(earlier, later []build) map[site]bool {
	return matchProblems(m.group(earlier, later, m.after), m.group(later, earlier, m.before))
}

// group gathers the results of some builds by site. The other builds and the files are those of the other version.
func (m matcher) group(builds, others []build, files source.View) []*problem {
	var problems []*problem
	bySite, shared := map[site]*problem{}, map[subject]bool{}
	for _, other := range others {
		maps.Copy(shared, other.subjects.all)
	}
	for _, b := range builds {
		for _, r := range b.Results {
			p := bySite[siteOf(r)]
			if p == nil {
				p = m.problemOf(r, files)
				bySite[p.site], problems = p, append(problems, p)
			}
			p.messages = withNew(p.messages, lineNumber.ReplaceAllString(r.Message, "$1"))
			for _, ref := range slices.Concat([]report.ResourceRef{r.Resource}, r.Folded) {
				about := b.subjects.of(ref)
				if !shared[about] {
					about = subject{}
				}
				p.subjects = withNew(p.subjects, about)
			}
		}
	}
	return problems
}

func (m matcher) problemOf(r report.Result, other source.View) *problem {
	p := &problem{site: siteOf(r), file: r.Place.Path()}
	if r.Place.IsLocal() && !other.Exists(p.file) {
		p.file = ""
	}
	if r.Place.SourceLine() > 0 {
		lines := m.linesOf(r.Place.File)
		if at := int(r.Place.Line) - 1; at < len(lines) {
			p.source = strings.Join([]string{entryAt(lines, at), strconv.Itoa(int(r.Place.Column) - indentOf(lines[at])), r.Resource.Kind, r.Field}, "\n")
		}
	}
	return p
}

func (m matcher) linesOf(file *report.File) []string {
	if m.lines[file] == nil {
		m.lines[file] = strings.Split(string(file.Text), "\n")
	}
	return m.lines[file]
}

func withNew[T comparable](list []T, item T) []T {
	if len(list) == maxVariants || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// These keep the work for one problem constant.
const (
	maxVariants    = 100
	maxSourceLines = 50
)

// entryAt returns the text from a line to the end of its YAML entry, without indentation and comments.
func entryAt(lines []string, index int) string {
	first := lines[index]
	text := []string{withoutComment(first)}
	for _, line := range lines[index+1 : min(len(lines), index+1+maxSourceLines)] {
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

// matchProblems pairs each later problem with at most one earlier problem of the same code, file and
// subject, and returns the sites of those that are paired. The surest signs go first. A message alone
// pairs a problem whose line was edited, and the source alone one whose resource was renamed.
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
	subject               subject
}

func (p *problem) fingerprints(by signs) []fingerprint {
	key, messages := fingerprint{code: p.site.code, file: p.file}, p.messages
	if by.source {
		key.source = p.source
	}
	if !by.message {
		if p.source == "" {
			return nil
		}
		messages = []string{""}
	}
	var keys []fingerprint
	for _, key.message = range messages {
		for _, key.subject = range p.subjects {
			keys = append(keys, key)
		}
	}
	return keys
}
