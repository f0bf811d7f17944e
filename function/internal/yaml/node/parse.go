package node

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// DecodeText returns text as UTF-8 without a byte order mark, from UTF-16 if its mark says so.
func DecodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Parse returns the documents of a file that are not null, with aliases and merge keys expanded.
// It replaces the file's text by its decoding, so that excerpts match, and conceals the lines that
// hold Secret values. An error is a *report.Result.
func Parse(file *report.File) ([]*Node, error) {
	return parseFile(file, locator{origin: report.Place{File: file}, exact: true})
}

// ParseFirst is Parse for a file of which only the first document counts, even if that is null.
func ParseFirst(file *report.File) ([]*Node, error) {
	return parseFile(file, locator{origin: report.Place{File: file}, exact: true, firstOnly: true})
}

func parseFile(file *report.File, at locator) ([]*Node, error) {
	if len(file.Text) > MaxInputSize {
		return nil, tooLarge(at.whole(), MaxInputSize>>20, "MiB")
	}
	text, err := DecodeText(file.Text)
	if err != nil {
		return nil, report.Errorf(report.YAMLInvalid, at.whole(), "the file cannot be decoded: %v", err)
	}
	isUTF16 := bytes.HasPrefix(file.Text, []byte("\xff\xfe")) || bytes.HasPrefix(file.Text, []byte("\xfe\xff"))
	if !bytes.Equal(text, file.Text) { // leaves a file that others may be reading alone
		file.Text = text
	}
	docs, err := parseText(file.Text, at)
	for i := 0; isUTF16 && i < len(docs); i++ { // kustomize finds no separators in it
		docs[i] = docs[i].withReading([]Reading{ReadAlike, DroppedInUTF16}[min(i, 1)])
	}
	return docs, err
}

// ParseEmbedded is Parse for the YAML inside a string, such as an inline patch. Origins are exact
// for a literal block in a file's own text, and otherwise all the string's.
func ParseEmbedded(scalar *Node) ([]*Node, error) {
	at := locator{origin: scalar.Origin()}
	if scalar != nil && scalar.indent > 0 && scalar.origin.SourceLine() > 0 {
		at.exact, at.lines, at.columns = true, int(scalar.origin.Line), int(scalar.indent)
	}
	return parseText([]byte(scalar.Text()), at)
}

// locator turns positions in a text being parsed into places in its file.
type locator struct {
	origin         report.Place // of the text as a whole
	exact          bool         // whether the text stands in the file line for line
	lines, columns int          // how many come before it
	firstOnly      bool         // whether parsing ends with the first document
}

func (l locator) whole() report.Place { return l.origin }

func (l locator) below(lines int) locator {
	l.lines += lines
	return l
}

func (l locator) place(line, column int) report.Place {
	if !l.exact {
		return l.origin
	}
	return report.Place{File: l.origin.File, Line: int32(l.lines + line), Column: int32(l.columns + column)}
}

func parseText(text []byte, at locator) ([]*Node, error) {
	sections, problem := split(text, at)
	if problem == nil && len(text) > MaxDocumentEntries {
		problem = checkEntries(sections, at)
	}
	var docs []*Node
	if problem == nil {
		const worthACore = 32 << 10
		docs, problem = parseSections(sections, max(1, len(sections)*worthACore/(len(text)+1)), at)
	}
	if problem != nil {
		concealUnparsed(text, at)
		return nil, problem
	}
	return docs, nil
}

// section is the text between two separators. kustomize cuts a file into these before it parses,
// so an anchor ends with its document.
type section struct {
	text        []byte
	linesBefore int
}

func split(text []byte, at locator) ([]section, *report.Result) {
	if at.firstOnly { // the parser finds its end
		return []section{{text, 0}}, nil
	}
	var sections []section
	for lines := 0; len(sections) < MaxDocuments; {
		body := text[:findSeparator(text)]
		marker, rest, found := bytes.Cut(text[len(body):], []byte("\n"))
		if !found {
			return append(sections, section{text, lines}), nil
		}
		sections = append(sections, section{body, lines})
		lines += countLines(body) + 1
		if trailer := bytes.TrimSpace(marker[len("---"):]); len(trailer) > 0 && trailer[0] != '#' {
			return nil, report.Errorf(report.YAMLInvalid, at.place(lines, 1), "only a comment may follow --- on its line").
				Suggestf("start the document on the next line, or indent this one if it is part of a value")
		}
		text = rest
	}
	return nil, tooLarge(at.whole(), MaxDocuments, "documents")
}

// findSeparator returns the start of the next line that begins with ---, or the end of the text.
// One that follows a directive, such as %YAML 1.1, belongs to that document.
func findSeparator(text []byte) int {
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte("\n---"))
		if i < 0 {
			return len(text)
		}
		previous := text[bytes.LastIndexByte(text[:from+i], '\n')+1:]
		if from += i + 1; previous[0] != '%' {
			return from
		}
	}
}

type parsedSection struct {
	docs    []*Node
	aliased extent
	problem *report.Result
}

// parseSections stops early on a problem, but finds which came first only afterwards, in order.
func parseSections(sections []section, batch int, at locator) ([]*Node, *report.Result) {
	parsed := make([]parsedSection, len(sections))
	var (
		mu    sync.Mutex
		sofar extent
	)
	mayGoOn := func(p parsedSection) bool {
		mu.Lock()
		defer mu.Unlock()
		sofar.add(p.aliased)
		return p.problem == nil && sofar.checkAliases(at.whole()) == nil
	}
	batches := slices.Collect(slices.Chunk(sections, batch))
	parallel.Each(len(batches), 1, func(b int) bool {
		together := parseTogether(batches[b], at)
		for i, s := range batches[b] {
			p := &parsed[b*batch+i]
			if together[i] != nil {
				p.docs = together[i : i+1]
			} else if *p = parseSection(s.text, at.below(s.linesBefore)); !mayGoOn(*p) {
				return false
			}
		}
		return true
	})

	docs := make([]*Node, 0, len(sections))
	var aliased extent
	for i, p := range parsed {
		if p.problem != nil {
			return nil, p.problem
		}
		aliased.add(p.aliased)
		if problem := aliased.checkAliases(at.place(sections[i].linesBefore+1, 1)); problem != nil {
			return nil, problem
		}
		docs = append(docs, p.docs...)
	}
	return docs, nil
}

// parseSection reads on after the first document, where kustomize silently drops what follows.
func parseSection(text []byte, at locator) parsedSection {
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) {
		text = bytes.ReplaceAll(text, crlf, []byte("\n"))
	}
	var docs []*Node
	c := converter{at: at, lines: lineCursor{rest: text}}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	// Only a directive keeps a separator within a section.
	reading := ReadAlike
	if i := bytes.Index(text, []byte("\n---")); i >= 0 && bytes.Contains(text[i+1:], []byte("\n")) {
		reading = CutFromDirective
	}
	for ; ; reading = DroppedAfterFirst {
		var raw yaml.Node
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return parsedSection{docs: docs, aliased: c.aliased}
		} else if err != nil {
			return parsedSection{problem: diagnose(faultOf(decoder, err), text, at)}
		}
		doc := c.document(&raw)
		if c.problem != nil {
			return parsedSection{problem: c.problem}
		}
		conceal(&raw, text, at)
		if !doc.IsNull() {
			docs = append(docs, doc.withReading(reading))
		}
		if at.firstOnly {
			return parsedSection{docs: docs, aliased: c.aliased}
		}
	}
}

// lineCursor finds lines of a text in rising order.
type lineCursor struct {
	rest   []byte
	passed int
}

// line returns a line by its number from 1, or nothing if the cursor is past it.
func (c *lineCursor) line(number int) []byte {
	if number <= c.passed {
		return nil
	}
	for ; c.passed < number-1 && len(c.rest) > 0; c.passed++ {
		_, c.rest, _ = bytes.Cut(c.rest, []byte("\n"))
	}
	line, _, _ := bytes.Cut(c.rest, []byte("\n"))
	return line
}
