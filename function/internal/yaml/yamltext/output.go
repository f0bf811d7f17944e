package yamltext

import (
	"bytes"
	"strings"
)

// output is the new text. It is made in one walk over the old, each part of which is copied or skipped.
type output struct {
	source
	newline string
	text    []byte
	// done is how far the old text is dealt with.
	done int
	// afterDash is set while the next entry belongs on the line of a list's dash.
	afterDash bool
	// lineComment waits for the end of the current line.
	lineComment string
	// openBlock is the block scalar that the text ends in, if any.
	openBlock *blockScalar
}

func (o *output) write(text string) {
	if text != "" {
		o.text, o.afterDash, o.openBlock = append(o.text, text...), false, nil
	}
}

func (o *output) copyTo(offset int) {
	o.write(o.slice(o.done, offset))
	o.discardTo(offset)
}

func (o *output) discardTo(offset int) { o.done = max(o.done, offset) }

func (o *output) indent(column int) {
	if !o.afterDash {
		o.write(strings.Repeat(" ", column))
	}
}

func (o *output) endLine() {
	o.write(o.lineComment + o.newline)
	o.lineComment = ""
}

// trimSpaces takes the spaces off the end of the current line, unless they indent it or follow a key.
func (o *output) trimSpaces() {
	if trimmed := bytes.TrimRight(o.text, " "); !bytes.HasSuffix(trimmed, []byte("\n")) && !bytes.HasSuffix(trimmed, []byte(":")) {
		o.text = trimmed
	}
}

// copyCommentsTo is copyTo for the comments and blank lines between entries.
func (o *output) copyCommentsTo(offset int) {
	o.writeComments(o.slice(o.done, offset))
	o.discardTo(offset)
}

// writeComments writes comments and blank lines, such that a block scalar before them does not take them in.
func (o *output) writeComments(lines string) {
	if lines != "" && o.afterDash {
		o.trimSpaces()
		o.endLine()
	}
	for line := range strings.Lines(lines) {
		block, content := o.openBlock, strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		switch blank := strings.TrimSpace(content) == ""; {
		case block == nil:
			o.write(line)
		case !blank:
			o.write(strings.Repeat(" ", max(0, min(indent, block.indent-1))) + content)
		case block.keepsBlankLines:
		case indent > block.indent:
			o.text = append(o.text, content...)
		default:
			o.text = append(o.text, line...)
		}
	}
}
