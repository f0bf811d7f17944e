package diff

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/laminate-fn/laminate/function/internal/field"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// Changes are the overlays that differ, or may.
type Changes []Overlay

// WriteText prints the changes for people. It prints nothing if there are none.
func (c Changes) WriteText(w io.Writer, palette report.Palette) error {
	p := printer{Palette: palette, out: bufio.NewWriter(w)}
	for i, overlay := range c {
		if i > 0 {
			fmt.Fprintln(p.out)
		}
		fmt.Fprintln(p.out, p.Paint(report.Bold, report.PrintableLine(overlay.title()+": "+overlay.summary())))
		for _, r := range overlay.Resources {
			fmt.Fprintln(p.out)
			p.resource(r)
		}
	}
	return p.out.Flush()
}

// WriteMarkdown prints the changes as a comment for a pull request.
func (c Changes) WriteMarkdown(w io.Writer) error {
	p := printer{out: bufio.NewWriter(w)}
	if len(c) == 0 {
		fmt.Fprintln(p.out, "No rendered resource changes.")
	}
	for i, overlay := range c {
		if i > 0 {
			fmt.Fprintln(p.out)
		}
		fmt.Fprintf(p.out, "### %s: ", codeSpan(report.Printable(overlay.title())))
		if overlay.NotCompared != "" {
			fmt.Fprintln(p.out, "not compared, since", codeSpan(report.Printable(overlay.NotCompared))) // it may name a ref
			continue
		}
		// No line of a resource can close the block: each starts with a sign or with four spaces.
		fmt.Fprintf(p.out, "%s\n\n```diff\n", overlay.summary())
		for _, r := range overlay.Resources {
			p.resource(r)
		}
		fmt.Fprintln(p.out, "```")
	}
	return p.out.Flush()
}

func codeSpan(text string) string {
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := strings.Repeat("`", strings.Count(text, "`")+1)
	return fence + " " + text + " " + fence
}

func (o Overlay) title() string {
	switch {
	case o.Before == "":
		return o.After + " (new)"
	case o.After == "":
		return o.Before + " (gone)"
	case o.Before == o.After:
		return o.After
	}
	return o.Before + " -> " + o.After
}

func (o Overlay) summary() string {
	if o.NotCompared != "" {
		return "not compared, since " + o.NotCompared
	}
	counts := map[string]int{}
	for _, r := range o.Resources {
		counts[r.status()]++
	}
	var parts []string
	for _, status := range []string{added, modified, removed} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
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
	out *bufio.Writer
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

func (p printer) change(c change) {
	heading, remark := report.PrintableLine("    "+c.path.String()), c.after.Origin().String()
	if c.order {
		remark = "order"
	}
	if remark != "" {
		heading += p.Paint(report.Faint, "  ("+report.Printable(remark)+")")
	}
	fmt.Fprintln(p.out, heading)
	if hasLines(c.before) && hasLines(c.after) {
		p.edits(strings.Split(c.before.Text(), "\n"), strings.Split(c.after.Text(), "\n"))
		return
	}
	p.value(report.Red, "-", c.before)
	p.value(report.Green, "+", c.after)
}

func hasLines(n *node.Node) bool { return n.Kind() == node.String && strings.Contains(n.Text(), "\n") }

const indent = "     "

func (p printer) value(ink report.Ink, sign string, value *node.Node) {
	p.lines(ink, sign+indent, field.YAML(value)...)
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
