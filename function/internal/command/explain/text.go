package explain

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// WriteText prints the overview for people.
func (o *Overview) WriteText(w io.Writer, palette report.Palette) error {
	p := printer{Palette: palette, out: bufio.NewWriter(w)}
	var lines, names, copies table
	var inks []report.Ink
	for _, l := range o.lines {
		lines = append(lines, []string{l.origin.String(), "| " + l.text})
		lead := strings.TrimSpace(l.text)
		for _, source := range l.sources {
			copies, lead = append(copies, []string{lead, "from " + source.String(), source.at.String()}), ""
		}
		// The resource's own file recedes, so that what the layers did stands out.
		if l.origin.Path() == o.names[0].at.Path() {
			inks = append(inks, report.Faint)
		} else {
			inks = append(inks, report.Cyan)
		}
	}
	for i, row := range lines.aligned() {
		fmt.Fprintln(p.out, p.Paint(inks[i], row[0])+row[1])
	}
	for _, n := range o.names {
		names = append(names, []string{n.id.String(), n.layer, n.name, n.at.String()})
	}
	tieRow := func(t tie) []string { return []string{t.other.String(), t.field} }
	p.section("Names", names)
	p.section("Copied by replacements", copies)
	p.section("Refers to", collect.Map(o.refersTo, tieRow))
	p.section("Referred to by", collect.Map(o.referredBy, tieRow))
	return p.out.Flush()
}

// WriteText prints the history for people.
func (h *History) WriteText(w io.Writer, palette report.Palette) error {
	p := printer{Palette: palette, out: bufio.NewWriter(w)}
	fmt.Fprintln(p.out, p.Paint(report.Bold, report.PrintableLine(h.id.String()+": "+h.path.String())))
	var rows table
	for _, s := range h.values {
		lead, lines := []string{s.at.String(), s.name}, node.YAMLLines(s.value)
		if s.value == nil {
			lines = []string{"(removed)"}
		}
		for _, text := range lines {
			rows, lead = append(rows, []string{lead[0], lead[1], "| " + text}), []string{"", ""}
		}
		for _, source := range s.sources {
			rows = append(rows, []string{source.at.String(), "", "from " + source.String()})
		}
	}
	p.indented(rows)
	return p.out.Flush()
}

type printer struct {
	report.Palette
	out *bufio.Writer
}

func (p printer) section(title string, rows table) {
	if len(rows) > 0 {
		fmt.Fprintf(p.out, "\n%s\n", p.Paint(report.Bold, title))
		p.indented(rows)
	}
}

func (p printer) indented(rows table) {
	for _, row := range rows.aligned() {
		fmt.Fprintln(p.out, strings.TrimRight("  "+p.Paint(report.Cyan, row[0])+strings.Join(row[1:], ""), " "))
	}
}

// table is rows with the same number of cells.
type table [][]string

// aligned makes the cells printable, and pads all but the last of each row.
func (t table) aligned() table {
	const gap = 2
	widths := map[int]int{}
	for _, row := range t {
		for i, cell := range row {
			row[i] = report.PrintableLine(cell)
			widths[i] = max(widths[i], report.Width(row[i]))
		}
	}
	for _, row := range t {
		for i, cell := range row[:len(row)-1] {
			row[i] += strings.Repeat(" ", widths[i]-report.Width(cell)+gap)
		}
	}
	return t
}
