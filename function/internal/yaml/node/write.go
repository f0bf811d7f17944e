package node

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
)

// Append appends a document as `kustomize build` prints it: in the format of yaml v2, with sorted
// keys and no comments. The document should have passed Validate.
func Append(buf []byte, doc *Node) []byte {
	p := newPrinter(buf)
	p.document(doc)
	return p.buf
}

// AppendItem appends a document, in Append's format, as one entry of an unindented block list.
func AppendItem(buf []byte, doc *Node) []byte {
	return Append(buf, NewList(doc.Origin(), doc))
}

// Write prints documents as `kustomize build` does, encoding them on all cores.
func Write(w io.Writer, docs []*Node) error {
	const window = 2048 // documents held as text at one time
	out, separator := bufio.NewWriterSize(w, 64<<10), ""
	for batch := range slices.Chunk(docs, window) {
		for _, text := range textsOf(batch) {
			_, _ = out.WriteString(separator) // a failure lasts, so the next call returns it
			if _, err := out.Write(text); err != nil {
				return err
			}
			separator = "---\n"
		}
	}
	return out.Flush()
}

// textsOf prints each document after the last one in its printer's buffer, so that small ones share a block.
func textsOf(docs []*Node) [][]byte {
	const block, leastRoom = 32 << 10, 1 << 10
	texts := make([][]byte, len(docs))
	printers := sync.Pool{New: func() any { return new(printer) }}
	parallel.Each(len(docs), batchFor(docs), func(i int) bool {
		p := printers.Get().(*printer)
		defer printers.Put(p)
		if cap(p.buf) < leastRoom {
			p.buf = make([]byte, 0, block)
		}
		p.document(docs[i])
		texts[i], p.buf, p.lineStart = p.buf, p.buf[len(p.buf):], 0
		return true
	})
	return texts
}

// batchFor leaves a handful of small documents to one core, as waking another takes longer.
func batchFor(docs []*Node) int {
	const few, small, mostBatches = 16, 2000, 128
	if len(docs) > few || slices.ContainsFunc(docs, func(doc *Node) bool { return doc.Size() > small }) {
		return 1 + len(docs)/mostBatches
	}
	return few
}

// Line is one line of Append's output, and the innermost field or list item that it shows.
type Line struct {
	// Text has no line break.
	Text string
	// Key is nil for a list item.
	Key, Value *Node
}

// Lines returns Append's output line by line. All lines of a long scalar show the same node.
func Lines(doc *Node) []Line {
	p := newPrinter(nil)
	p.marks = []mark{{field: field{value: doc}}}
	p.document(doc)

	var lines []Line
	marks, end := p.marks, 0
	for text := range bytes.Lines(p.buf) {
		end += len(text)
		for len(marks) > 1 && marks[1].offset < end {
			marks = marks[1:]
		}
		lines = append(lines, Line{Text: string(bytes.TrimSuffix(text, []byte("\n"))), Key: marks[0].key, Value: marks[0].value})
	}
	return lines
}

type field struct{ key, value *Node }

func appendFields(fields []field, n *Node) []field {
	for key, value := range n.Fields() {
		fields = append(fields, field{key, value})
	}
	return fields
}

// mark says where in the output a field or item starts.
type mark struct {
	field
	offset int
}

// printer lays out maps and lists. Its methods take the indentation of the lines that they start,
// and whether the node stood inside a flow collection, which can change a scalar's value.
type printer struct {
	buf       []byte
	lineStart int
	fields    []field // a stack: the sorted fields of each map being printed
	marks     []mark  // nil unless they are wanted
}

const indentStep = 2

func newPrinter(buf []byte) printer {
	return printer{buf: buf, lineStart: len(buf), fields: make([]field, 0, 32)}
}

func (p *printer) document(doc *Node) {
	if doc.Kind() < Map {
		p.value(doc, indentStep, false)
	} else {
		p.value(doc, 0, false)
	}
	p.newLine(0)
}

// value prints a node, starting on the current line.
func (p *printer) value(n *Node, indent int, inFlow bool) {
	switch {
	case n.Kind() < Map:
		p.scalar(n, indent, inFlow)
	case n.kind == Map:
		p.mapping(n, indent, inFlow || n.style.isFlow())
	default:
		p.list(n, indent, inFlow || n.style.isFlow())
	}
}

func (p *printer) list(n *Node, indent int, inFlow bool) {
	if len(n.kids()) == 0 {
		p.put("[]")
	}
	for i, item := range n.kids() {
		if i > 0 {
			p.newLine(indent)
		}
		p.mark(field{value: item})
		p.put("- ")
		p.value(item, indent+indentStep, inFlow)
	}
}

func (p *printer) mapping(n *Node, indent int, inFlow bool) {
	if len(n.kids()) == 0 {
		p.put("{}")
	}
	base := len(p.fields)
	p.fields = appendFields(p.fields, n)
	fields := p.fields[base:]
	slices.SortFunc(fields, func(a, b field) int { return compareKeys(a.key.text(), b.key.text()) })
	for i, f := range fields {
		if i > 0 {
			p.newLine(indent)
		}
		p.mark(f)
		p.field(f, indent, inFlow)
	}
	p.fields = p.fields[:base]
}

func (p *printer) field(f field, indent int, inFlow bool) {
	below := indent + indentStep
	isSimple := p.key(f.key.text(), indent)
	p.put(":")
	if !isSimple || f.value.Len() == 0 {
		p.put(" ")
	} else {
		if f.value.kind == List {
			below = indent
		}
		p.newLine(below)
	}
	p.value(f.value, below, inFlow)
}

// key prints what comes before a field's colon. A key that is not simple has a line of its own, after a "?".
func (p *printer) key(key string, indent int) (isSimple bool) {
	const longestSimpleKey = 128
	if len(key) <= longestSimpleKey && isWord(key) {
		p.put(key)
		return true
	}
	key = validUTF8(key)
	found := traitsOf(key)
	if len(key) <= longestSimpleKey && found&hasBreak == 0 {
		p.text(key, found, noFolding)
		return true
	}
	p.put("? ")
	p.text(key, found, indent+indentStep)
	p.newLine(indent)
	return false
}

func (p *printer) mark(f field) {
	if p.marks != nil {
		p.marks = append(p.marks, mark{f, len(p.buf)})
	}
}

func (p *printer) put(text string) { p.buf = append(p.buf, text...) }

// newLine ends the current line, unless it is empty, and indents the next.
func (p *printer) newLine(indent int) {
	const spaces = "                                                                "
	if len(p.buf) > p.lineStart {
		p.putBreak("\n")
	}
	if room := indent + 2*lineWidth; cap(p.buf)-len(p.buf) < room {
		p.buf = slices.Grow(p.buf, len(p.buf)+room) // append alone grows a large buffer by quarters
	}
	for ; indent > len(spaces); indent -= len(spaces) {
		p.put(spaces)
	}
	p.put(spaces[:indent])
}

func (p *printer) putBreak(lineBreak string) {
	p.put(lineBreak)
	p.lineStart = len(p.buf)
}
