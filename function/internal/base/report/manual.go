package report

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/laminate-fn/laminate/docs"
)

// Case is one way to get a code, as a row of docs/reference/results.md has it. Its texts are Markdown without links.
type Case struct{ Severity, Cause, Cure string }

// Cases returns a code's row of the manual, and the rows below it that name no code.
func (c Code) Cases() (cases []Case) {
	link := regexp.MustCompile(`\[([^][]*)\]\([^()]*\)`)
	code := ""
	for line := range strings.Lines(docs.Results) {
		cells := strings.Split(strings.ReplaceAll(line, `\|`, "\x00"), "|")
		if len(cells) != 6 {
			code = ""
			continue
		}
		cell := func(i int) string {
			return link.ReplaceAllString(strings.ReplaceAll(strings.TrimSpace(cells[i]), "\x00", "|"), "$1")
		}
		if code = cmp.Or(strings.TrimSpace(cells[1]), code); code == "`"+string(c)+"`" {
			cases = append(cases, Case{Severity: cell(2), Cause: cell(3), Cure: cell(4)})
		}
	}
	return cases
}
