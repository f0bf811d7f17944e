package yamltext

import (
	"bytes"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// updateFlow updates a map or a list in flow style. A new entry gets a line of its own if its neighbour has one.
func (r *rewriter) updateFlow(v *written, want *node.Node) {
	r.noteChangedAnchor(v, want)
	steps := r.plan(v, want)
	lastKept := len(steps) - 1
	for lastKept >= 0 && steps[lastKept].action == removeEntry {
		lastKept--
	}
	neighbour, trailingComma := v.entries[0], v.entries[len(v.entries)-1].comma > 0
	r.copyTo(neighbour.top)
	for i, s := range steps {
		switch needsComma := i < lastKept || trailingComma; s.action {
		case insertEntry:
			r.insertInFlow(s.wanted, neighbour, needsComma)
			continue
		case removeEntry:
			r.removeFromFlow(s.old, lastKept >= 0 && i > lastKept)
		case updateEntry:
			r.updateInFlow(s.old, s.wanted)
			fallthrough
		case copyEntry:
			r.finishInFlow(s.old, needsComma)
		}
		neighbour = s.old
	}
}

func (r *rewriter) updateInFlow(e *entry, want wanted) {
	r.updateKey(e, want.key, true)
	if v := e.value; e.key != nil && v.start == v.end && !want.value.IsNull() {
		r.copyTo(e.key.end)
		r.write(": ")
		r.discardTo(v.end)
	}
	r.updateInline(e.value, want.value, true)
}

func (r *rewriter) finishInFlow(e *entry, needsComma bool) {
	r.copyTo(e.end)
	switch {
	case needsComma && e.comma == 0 && e.end == e.indicatorEnd:
		r.write(" ,") // a comma right after a colon would be part of the key
	case needsComma && e.comma == 0:
		r.write(",")
	case !needsComma && e.comma > 0:
		r.copyTo(e.comma)
		r.discardTo(e.comma + 1)
	}
	r.copyTo(e.bottom)
}

func (r *rewriter) removeFromFlow(e *entry, atEnd bool) {
	r.dropAnchors(e.key)
	r.dropAnchors(e.value)
	r.copyTo(e.firstLine)
	r.discardTo(e.bottom)
	switch {
	case e.ownsLine:
	case atEnd:
		r.trimSpaces()
	case !r.endsLine(e.bottom):
		r.discardTo(r.skip(e.bottom, " "))
	}
}

func (r *rewriter) insertInFlow(want wanted, neighbour *entry, needsComma bool) {
	text := r.layout.inlineEntry(want)
	if needsComma {
		text += ","
	}
	if neighbour.ownsLine {
		r.write(r.slice(neighbour.firstLine, neighbour.start) + text + r.newline)
		return
	}
	if bytes.HasSuffix(r.text, []byte(",")) {
		text = " " + text
	}
	if next := r.slice(r.done, min(r.done+1, len(r.source))); needsComma && !strings.ContainsAny(next, whitespace+"]}") {
		text += " "
	}
	r.write(text)
}
