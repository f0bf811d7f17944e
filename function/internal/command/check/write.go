package check

import (
	"cmp"
	"fmt"
	"io"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// WriteText prints the results for people, and a summary.
func (r *Report) WriteText(w io.Writer, palette report.Palette) error {
	if err := r.Results.WriteText(w, palette); err != nil {
		return err
	}
	gap := ""
	if len(r.Results) > 0 {
		gap = "\n"
	}
	_, err := fmt.Fprintln(w, gap+r.omissions()+palette.Paint(report.Bold, r.summary()))
	return err
}

// WriteGitHub prints the results as annotations, and a summary for the log. workDir is the path
// from the top of the repository to the working directory.
func (r *Report) WriteGitHub(w io.Writer, workDir string) error {
	if err := r.Results.ForCodeHost(workDir).WriteGitHub(w); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, r.omissions()+r.summary())
	return err
}

// WriteJSON prints the overlays and the results for programs.
func (r *Report) WriteJSON(w io.Writer) error {
	return report.EncodeJSON(w, struct {
		Overlays    []Overlay           `json:"overlays"`
		Results     []report.JSONResult `json:"results"`
		Since       *Baseline           `json:"since,omitempty"`
		Unvalidated *Unvalidated        `json:"unvalidated,omitempty"`
		LeftAlone   []LeftAlone         `json:"leftAlone,omitempty"`
	}{r.Overlays, r.Results.JSON(), r.Since, r.Unvalidated, r.LeftAlone})
}

// omissions are the lines that say what was not checked.
func (r *Report) omissions() string { return leftAloneLine(r.LeftAlone) + r.Unvalidated.line() }

func (r *Report) summary() string {
	failed := len(collect.Filter(r.Overlays, func(overlay Overlay) bool { return overlay.Failed }))
	text := report.Count(len(r.Overlays), "overlay") + " checked"
	if failed > 0 {
		text += fmt.Sprintf(", %d failed", failed)
	}
	if r.Since == nil {
		return text + ": " + cmp.Or(r.Results.Summary(), "no problems")
	}
	if r.Since.Unreached > 0 {
		text += fmt.Sprintf(", %d unchanged", r.Since.Unreached)
	}
	text += ": " + cmp.Or(r.Results.Summary(), "no new problems") + " since " + report.Printable(r.Since.Ref)
	if r.Since.Known > 0 {
		text += " (" + report.Count(r.Since.Known, "older problem") + " not shown)"
	}
	return text
}
