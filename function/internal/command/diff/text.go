package diff

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Changes are the overlays that differ, or may.
type Changes []Overlay

// WriteText prints the changes for people. It prints nothing if there are none.
func (c Changes) WriteText(w io.Writer, palette report.Palette) error {
	out := bufio.NewWriter(w)
	p, gap := printer{Palette: palette, out: out}, ""
	for _, d := range c.deletions() {
		p.lines(report.Bold+";"+report.Red, "! ", d.verb()+" "+d.describe(report.Printable))
		gap = "\n"
	}
	for _, s := range c.sections() {
		fmt.Fprint(out, gap)
		gap = "\n"
		p.lines(report.Bold, "", s.heading())
		if list := s.list(); len(list) > 0 {
			p.lines(report.Faint, "  ", wrap(list)...)
		}
		for _, r := range s.resources {
			fmt.Fprintln(out)
			p.resource(r)
		}
	}
	return out.Flush()
}

// wrap joins names with commas, in lines that fit a terminal.
func wrap(names []string) []string {
	const width = 100
	lines := []string{names[0]}
	for _, name := range names[1:] {
		if last := &lines[len(lines)-1]; len(*last)+len(name) < width {
			*last += ", " + name
		} else {
			*last += ","
			lines = append(lines, name)
		}
	}
	return lines
}

func (o Overlay) title() string {
	switch {
	case o.Before == "":
		return cmp.Or(o.App, o.After) + " (new)"
	case o.After == "":
		return cmp.Or(o.App, o.Before) + " (gone)"
	case o.isOneTarget():
		return cmp.Or(o.App, o.After)
	}
	return o.Before + " -> " + o.After
}

// count gives "1 added, 2 modified".
func count(resources []Resource) string {
	byStatus := collect.Group(resources, Resource.status)
	var parts []string
	for _, status := range []string{added, modified, removed} {
		if n := len(byStatus[status]); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return strings.Join(parts, ", ")
}

// What can have happened to a resource.
const (
	added    = "added"
	modified = "modified"
	removed  = "removed"
)

func (r Resource) status() string {
	switch {
	case r.before == nil:
		return added
	case r.after == nil:
		return removed
	}
	return modified
}

type printer struct {
	report.Palette
	out io.Writer
}

func (p printer) resource(r Resource) {
	before, after := resource.IDOf(r.before), resource.IDOf(r.after)
	switch {
	case r.before == nil:
		p.lines(report.Bold+";"+report.Green, "+ ", after.String())
		p.value(report.Green, "+", r.after)
	case r.after == nil:
		p.lines(report.Bold+";"+report.Red, "- ", before.String())
	case before.QualifiedName() == after.QualifiedName():
		p.lines(report.Bold+";"+report.Yellow, "~ ", after.String())
	default:
		p.lines(report.Bold+";"+report.Yellow, "~ ", before.String()+" -> "+after.QualifiedName())
	}
	for _, c := range r.fields {
		p.change(c)
	}
}

func (p printer) change(c fieldpath.Pair) {
	heading, note := report.PrintableLine("    "+c.Path.String()), c.After.Origin().String()
	if c.Reordered {
		note = "order"
	}
	if note != "" {
		heading += p.Paint(report.Faint, "  ("+report.Printable(note)+")")
	}
	fmt.Fprintln(p.out, heading)
	if hasLines(c.Before) && hasLines(c.After) {
		p.edits(strings.Split(c.Before.Text(), "\n"), strings.Split(c.After.Text(), "\n"))
		return
	}
	p.value(report.Red, "-", c.Before)
	p.value(report.Green, "+", c.After)
}

func hasLines(n *node.Node) bool { return n.Kind() == node.String && strings.Contains(n.Text(), "\n") }

const indent = "     "

func (p printer) value(ink report.Ink, sign string, value *node.Node) {
	p.lines(ink, sign+indent, node.YAMLLines(value)...)
}

// edits prints the lines in which two texts differ, such as a file in a ConfigMap, and a few around them.
func (p printer) edits(before, after []string) {
	const around = 2
	unchanged := func(lines []string, head, tail int) {
		if len(lines) > head+tail+1 {
			lines = slices.Concat(lines[:head], []string{"..."}, lines[len(lines)-tail:])
		}
		p.lines(report.Faint, " "+indent, lines...)
	}
	shown, head := 0, 0
	for _, edit := range lcs.DiffLines(before, after) {
		unchanged(before[shown:edit.Start], head, around)
		p.lines(report.Red, "-"+indent, before[edit.Start:edit.End]...)
		p.lines(report.Green, "+"+indent, after[edit.ReplStart:edit.ReplEnd]...)
		shown, head = edit.End, around
	}
	rest := before[shown:]
	if len(rest) > 0 && rest[len(rest)-1] == "" { // what follows the last line break is no line
		rest = rest[:len(rest)-1]
	}
	unchanged(rest, around, 0)
}

func (p printer) lines(ink report.Ink, lead string, texts ...string) {
	for _, text := range texts {
		if text == "" {
			fmt.Fprintln(p.out, p.Paint(ink, strings.TrimSpace(lead)))
		} else {
			fmt.Fprintln(p.out, p.Paint(ink, report.PrintableLine(lead+text)))
		}
	}
}
