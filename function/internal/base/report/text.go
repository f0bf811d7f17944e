package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// WriteText prints the results for people, with an empty line between them.
// No line starts with a user's text, so none can pass for a CI command.
func (rs Results) WriteText(w io.Writer, palette Palette) error {
	p := textPrinter{Palette: palette, out: bufio.NewWriter(w), excerpts: excerpts{}}
	for i := range rs {
		if i > 0 {
			fmt.Fprintln(p.out)
		}
		p.result(&rs[i])
	}
	return p.out.Flush()
}

type textPrinter struct {
	Palette
	out      *bufio.Writer
	excerpts excerpts
	gutter   string // as many spaces as the present result's line number has digits
}

func (p *textPrinter) result(r *Result) {
	number := strconv.Itoa(r.Place.SourceLine())
	p.gutter = strings.Repeat(" ", len(number))

	p.paragraph(p.Paint(r.Severity.ink(), fmt.Sprintf("%s[%s]", r.Severity, r.Code))+": ", r.Message, Bold)
	if where := r.where(); where != "" {
		fmt.Fprintf(p.out, "%s%s %s\n", p.gutter, p.Paint(Blue, "-->"), Printable(where))
	}
	if source, ok := p.excerpts.of(r); ok {
		marker := strings.Repeat(" ", source.skip) + p.Paint(r.Severity.ink(), strings.Repeat("^", source.marked))
		fmt.Fprintf(p.out, "%s %s\n", p.Paint(Blue, number+" |"), source.text)
		fmt.Fprintf(p.out, "%s %s\n", p.margin("|"), marker)
	}
	for _, note := range r.Related {
		p.paragraph(p.margin("=")+" "+p.Paint(Bold, "note")+": ", note.String(), "")
	}
	if help := r.Help(); help != "" {
		p.paragraph(p.margin("=")+" "+p.Paint(Bold+";"+Green, "help")+": ", help, "")
	}
}

// paragraph prints text that may have several lines, such as another program's complaint.
func (p *textPrinter) paragraph(lead, text string, first Ink) {
	for i, line := range strings.Split(strings.TrimRight(text, "\r\n"), "\n") {
		line = Printable(strings.TrimSuffix(line, "\r"))
		if i > 0 {
			lead = p.margin("|") + "   "
		} else if first != "" {
			line = p.Paint(first, line)
		}
		fmt.Fprintln(p.out, strings.TrimRight(lead+line, " "))
	}
}

func (p *textPrinter) margin(sign string) string { return p.gutter + " " + p.Paint(Blue, sign) }

// where names the place to fix, and the resource and field unless the message has done so.
func (r *Result) where() string {
	var subject []string
	if r.Resource.Name != "" && !strings.Contains(r.Message, r.Resource.Name) {
		subject = append(subject, r.Resource.Kind+"/"+r.Resource.Name)
	}
	if !strings.Contains(r.Message, r.Field) {
		subject = append(subject, r.Field)
	}
	if place := r.Place.String(); place == "" || len(subject) == 0 {
		return place + strings.Join(subject, " ")
	}
	return r.Place.String() + ", in " + strings.Join(subject, " ")
}

// String gives "file:line: message", or the message alone.
func (n Note) String() string {
	if at := n.Place.String(); at != "" {
		return at + ": " + n.Message
	}
	return n.Message
}

// Summary counts the results of each severity, as in "2 errors, 1 warning". It is "" for none.
func (rs Results) Summary() string {
	var counts [Error + 1]int
	for i := range rs {
		counts[rs[i].Severity]++
	}
	var parts []string
	for _, severity := range []Severity{Error, Warning} {
		if n := counts[severity]; n > 0 {
			parts = append(parts, Count(n, severity.String()))
		}
	}
	if n := counts[Info]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d info", n))
	}
	return strings.Join(parts, ", ")
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Either gives "a, b or c".
func Either(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// FirstFew names at most so many words, as in "a, b, c and 5 more".
func FirstFew(words []string, most int) string {
	if more := len(words) - most; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), more)
	}
	return strings.Join(words, ", ")
}
