package diff

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

const (
	// markdownBytes leaves room in GitHub's 65,536 characters for what a workflow puts around the text.
	markdownBytes = 64_000
	// noticeBytes is kept for the last paragraph, which says what was cut.
	noticeBytes = 400
	// These bound the summary, so that most of the room is left for the details.
	summaryEntries   = 20
	summaryLineBytes = 300
)

// limits say how much of each section is shown.
type limits struct {
	names, linesPerResource, bytesPerLine int
}

// WriteMarkdown prints the changes and their results as a comment for a pull request: a summary,
// and then each section folded. To fit, it shortens the longest resources first, and leaves
// resources out only as a last resort.
func (c Changes) WriteMarkdown(w io.Writer, results report.Results) error {
	if len(c) == 0 {
		_, err := fmt.Fprintln(w, "No rendered resource changes.")
		return err
	}
	summary, sections := c.markdownSummary(results), c.sections()
	for _, s := range sections {
		s.lines = collect.Map(s.resources, resourceLines)
	}
	var d details
	for _, l := range []limits{{math.MaxInt, math.MaxInt, math.MaxInt}, {100, 400, 2000}, {50, 100, 500}, {20, 30, 200}, {10, 10, 200}} {
		d = details{limits: l, room: markdownBytes - noticeBytes - len(summary)}
		if d.write(sections); d.droppedResources+d.droppedSections == 0 {
			break
		}
	}
	_, err := io.WriteString(w, summary+d.text.String()+d.notice())
	return err
}

func (c Changes) markdownSummary(results report.Results) string {
	var resources []Resource
	changed := 0
	for _, overlay := range c {
		if resources = append(resources, overlay.Resources...); overlay.NotCompared == "" {
			changed++
		}
	}
	var parts []string
	if changed > 0 {
		parts = append(parts, fmt.Sprintf("%s changed: %s", report.Count(changed, "overlay"), count(resources)))
	}
	if failed := len(c) - changed; failed > 0 {
		parts = append(parts, report.Count(failed, "overlay")+" not compared")
	}

	deletions := collect.Map(c.deletions(), func(d *deletion) string {
		return "**" + strings.ToUpper(d.verb()[:1]) + d.verb()[1:] + "** " + d.describe(codeSpan)
	})
	problems := collect.Map(results, func(r report.Result) string {
		return fmt.Sprintf("**%s[%s]** %s", r.Severity, r.Code, codeSpan(r.Error()))
	})
	return "### " + strings.Join(parts, "; ") + "\n" + quotedList(deletions, "deletions") + quotedList(problems, "results")
}

func quotedList(entries []string, what string) string {
	if len(entries) == 0 {
		return ""
	}
	if more := len(entries) - summaryEntries; more > 0 {
		entries = append(entries[:summaryEntries], fmt.Sprintf("and %d more %s", more, what))
	}
	return "\n> - " + strings.Join(entries, "\n> - ") + "\n"
}

// codeSpan keeps a user's text from being read as markdown, a mention or a link.
func codeSpan(text string) string {
	text = shorten(report.Printable(text), summaryLineBytes)
	longest := 0
	for _, run := range strings.FieldsFunc(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	if longest == 0 {
		return "`" + text + "`"
	}
	fence := strings.Repeat("`", longest+1)
	return fence + " " + text + " " + fence
}

func shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "..."
}

// resourceLines returns a resource as the text form shows it.
func resourceLines(r Resource) []string {
	var text strings.Builder
	printer{out: &text}.resource(r)
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

// details is one attempt to fit the sections into the room that the summary leaves.
type details struct {
	limits
	room int
	text strings.Builder

	shortenedResources, droppedResources, droppedSections, droppedNames int
}

func (d *details) write(sections []*section) {
	const closing = "```\n\n</details>\n"
	for _, s := range sections {
		opening := d.opening(s)
		if d.text.Len()+len(opening)+len(closing) > d.room {
			d.droppedSections++
			d.droppedResources += len(s.resources)
			continue
		}
		d.text.WriteString(opening)
		d.droppedNames += max(0, len(s.list())-d.names)
		if len(s.resources) == 0 {
			d.text.WriteString("</details>\n")
			continue
		}
		for _, lines := range s.lines {
			block, shortened := d.block(lines)
			if d.text.Len()+len(block)+len(closing) > d.room {
				d.droppedResources++
				continue
			}
			if d.text.WriteString(block); shortened {
				d.shortenedResources++
			}
		}
		d.text.WriteString(closing)
	}
}

func (d *details) opening(s *section) string {
	text := "\n<details><summary><code>" + html.EscapeString(shorten(report.Printable(s.heading()), 2*summaryLineBytes)) + "</code></summary>\n\n"
	if list := s.list(); len(list) > 0 {
		text += report.FirstFew(collect.Map(list, codeSpan), d.names) + "\n\n"
	}
	if len(s.resources) == 0 {
		return text
	}
	// No line of a resource can close the block: each starts with a sign or with four spaces.
	return text + "```diff\n"
}

func (d *details) block(lines []string) (text string, shortened bool) {
	var block strings.Builder
	shown := lines[:min(len(lines), d.linesPerResource)]
	for _, line := range shown {
		block.WriteString(shorten(line, d.bytesPerLine) + "\n")
		shortened = shortened || len(line) > d.bytesPerLine
	}
	if more := len(lines) - len(shown); more > 0 {
		fmt.Fprintf(&block, "# %s cut\n", report.Count(more, "more line"))
		shortened = true
	}
	return block.String(), shortened
}

func (d *details) notice() string {
	var cuts []string
	for _, cut := range []struct {
		count      int
		noun, fate string
	}{
		{d.shortenedResources, "resource", "shortened"},
		{d.droppedResources, "resource", "left out"},
		{d.droppedSections, "section", "left out"},
		{d.droppedNames, "overlay name", "left out"},
	} {
		if cut.count > 0 {
			cuts = append(cuts, report.Count(cut.count, cut.noun)+" "+cut.fate)
		}
	}
	if len(cuts) == 0 {
		return ""
	}
	return "\n**Cut to fit a comment:** " + strings.Join(cuts, ", ") + ". Run `laminate diff` without `--format markdown` to see everything.\n"
}
