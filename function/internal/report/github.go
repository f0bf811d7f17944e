package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// WriteGitHub prints the results as the workflow commands that GitHub Actions turns into annotations.
func (rs Results) WriteGitHub(w io.Writer) error {
	escapeData := strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	out := bufio.NewWriter(w)
	for i := range rs {
		r := &rs[i]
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
	return out.Flush()
}

// inRepository returns the place if a code host can show it, which it cannot for a remote layer
// or a program's output.
func (p Place) inRepository() *Location {
	if strings.Contains(p.Path(), "//") || p.File != nil && p.File.Printed {
		return nil
	}
	return p.Location()
}

// annotation is all that a result has to say, in Printable lines. It leaves out the result's own
// place where a code host shows that itself.
func (r *Result) annotation() string {
	text := r.Error()
	if r.Place.inRepository() != nil {
		text = r.Message
	}
	for _, note := range r.Related {
		text += "\nnote: " + note.String()
	}
	if help := r.Help(); help != "" {
		text += "\nhelp: " + help
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}
