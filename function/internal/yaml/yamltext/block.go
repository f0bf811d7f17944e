package yamltext

import (
	"bytes"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// updateBlock updates a map or a list in block style. Entries at its end go after the comments up to footer.
func (r *rewriter) updateBlock(v *written, want *node.Node, footer int) {
	r.noteChangedAnchor(v, want)
	first, last := v.entries[0], v.entries[len(v.entries)-1]
	r.copyTo(first.top)
	r.afterDash = !first.ownsLine
	for _, s := range r.plan(v, want) {
		switch s.action {
		case removeEntry:
			r.removeFromBlock(s.old)
			r.closeGapAfterMove(s.old)
		case insertEntry:
			if r.done >= last.bottom {
				r.copyCommentsTo(footer)
			}
			r.writeEntry(s.wanted, first.column, r.entries[s.identity()])
		case copyEntry:
			r.beginEntry(s.old)
			r.finishEntry(s.old)
		case updateEntry:
			r.updateInBlock(s.old, s.wanted)
		}
	}
}

func (r *rewriter) beginEntry(e *entry) {
	r.copyCommentsTo(e.firstLine)
	r.discardTo(e.start)
	r.indent(e.column)
}

func (r *rewriter) finishEntry(e *entry) {
	if r.done >= e.bottom {
		return
	}
	r.copyTo(e.bottom)
	for e.value.isBlockCollection() {
		e = e.value.entries[len(e.value.entries)-1]
	}
	r.openBlock = e.value.block
}

func (r *rewriter) updateInBlock(e *entry, want wanted) {
	v := e.value
	wasInline := v.start < v.end && v.block == nil && !v.isBlockCollection()
	inPlace := v.isEditableAs(want.value) || wasInline && isInline(want.value) || r.stillSays(v, want.value)
	if !inPlace {
		r.copyCommentsTo(e.top)
		r.writeEntry(want, e.column, e)
		r.removeFromBlock(e) // second, so that the comments within the old value stay below its key
		return
	}
	r.beginEntry(e)
	r.updateKey(e, want.key, false)
	if v.isBlockCollection() {
		r.updateBlock(v, want.value, 0)
	} else {
		r.updateInline(v, want.value, false)
	}
	r.finishEntry(e)
}

// removeFromBlock removes an entry's lines. The comments above it stay unless they move with it,
// and so do those among the entries of a field.
func (r *rewriter) removeFromBlock(e *entry) {
	r.dropAnchors(e.key)
	r.dropAnchors(e.value)
	if r.moved[e] {
		r.copyCommentsTo(e.top)
	} else {
		r.copyCommentsTo(e.firstLine)
	}
	if e.value.isBlockCollection() && (e.key != nil || r.moved[e]) {
		if e.comment != "" && !r.moved[e] {
			r.writeComments(strings.Repeat(" ", e.column) + strings.TrimLeft(e.comment, " \t") + r.newline)
		}
		inner := e.value.entries[0]
		if r.discardTo(r.nextLineBefore(e.indicatorEnd, inner.top)); e.value.start < inner.start {
			r.discardTo(r.nextLineBefore(e.value.start, inner.top)) // the line of an anchor or a tag
		}
		for _, inner := range e.value.entries {
			r.removeFromBlock(inner)
		}
	}
	r.discardTo(e.bottom)
}

// closeGapAfterMove leaves one blank line, not two, where a field whose entries all moved used to be.
func (r *rewriter) closeGapAfterMove(e *entry) {
	stayed := func(inner *entry) bool { return !r.moved[inner] }
	next := r.nextLine(r.done)
	if e.key != nil && e.value.isBlockCollection() && !slices.ContainsFunc(e.value.entries, stayed) &&
		bytes.HasSuffix(r.text, []byte(r.newline+r.newline)) && r.slice(r.done, next) == r.newline {
		r.discardTo(next)
	}
}

func (r *rewriter) nextLineBefore(at, limit int) int { return min(r.nextLine(at), limit) }
