package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// maxAnnotations is how many annotations of each severity GitHub keeps from one step.
const maxAnnotations = 10

// WriteGitHub prints the results as the workflow commands that GitHub Actions turns into annotations.
// Those beyond GitHub's limit follow as lines of the log.
func (rs Results) WriteGitHub(w io.Writer) error {
	out := bufio.NewWriter(w)
	var counts [Error + 1]int
	var rest Results
	for _, r := range rs {
		if counts[r.Severity]++; counts[r.Severity] > maxAnnotations {
			rest = append(rest, r)
		} else {
			r.writeAnnotation(out)
		}
	}
	if len(rest) > 0 {
		fmt.Fprintf(out, "GitHub shows only %d annotations of each severity, which leaves %s:\n", maxAnnotations, rest.Summary())
	}
	for _, r := range rest {
		fmt.Fprintf(out, "%s[%s]: %s\n", r.Severity, r.Code, Printable(r.Error()))
	}
	return out.Flush()
}

func (r *Result) writeAnnotation(out io.Writer) {
	escapeData := strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	fmt.Fprintf(out, "::%s title=%s", [...]string{Info: "notice", Warning: "warning", Error: "error"}[r.Severity], r.Code)
	if at := r.Place.inRepository(); at != nil {
		fmt.Fprintf(out, ",file=%s", escapeProperty.Replace(Printable(at.File)))
		if at.Line > 0 {
			fmt.Fprintf(out, ",line=%d", at.Line)
		}
		if at.Line > 0 && at.Column > 0 {
			fmt.Fprintf(out, ",col=%d", at.Column)
		}
	}
	fmt.Fprintf(out, "::%s\n", escapeData.Replace(r.annotation()))
}
