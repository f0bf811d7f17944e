// Package yamltext changes a YAML file to say something else, and leaves the rest of its text alone.
//
// The caller edits the document's tree, and Rewrite compares the new tree with the written one.
// An edited node keeps its origin, which ties it to its text: a key with an old origin and a new
// name is renamed in place, and an entry that shows up elsewhere takes its comments along.
package yamltext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Document is the first document of a YAML file.
type Document struct {
	// Root is an empty map if the file is.
	Root *node.Node

	path     string
	text     string
	encoding encoding.Encoding
	later    []*node.Node // the file's other documents
}

// Parse reads a file whose first document is a map, or which has none.
func Parse(path string, data []byte) (*Document, error) {
	d, err := ParseAny(path, data)
	if err == nil && d.Root.Kind() != node.Map {
		return nil, report.Errorf(report.SpecInvalid, d.Root.Origin(),
			"this document is %s, but must be a map", d.Root.Kind())
	}
	return d, err
}

// ParseAny is Parse for a file whose first document may also be a list.
func ParseAny(path string, data []byte) (*Document, error) {
	file := &report.File{Path: path, Text: data}
	docs, err := node.Parse(file)
	if err != nil {
		return nil, err
	}
	d := &Document{Root: node.NewMap(report.Place{File: file}), path: path, text: string(file.Text), encoding: EncodingOf(data)}
	if len(docs) > 0 {
		d.Root, d.later = docs[0], docs[1:]
	}
	return d, nil
}

// EncodingOf returns the encoding that a file's byte order mark stands for, which writes that mark too.
func EncodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// Rewrite returns the file's bytes with want in place of Root. It parses them first, and fails
// unless they say what was wanted.
func (d *Document) Rewrite(want *node.Node) ([]byte, error) {
	newline := NewlineOf(d.text)
	if d.text == "" || strings.HasSuffix(d.text, "\n") {
		return d.verified(rewrite(d.text, d.Root, want, newline), want)
	}
	text := rewrite(d.text+newline, d.Root, want, newline)
	if data, err := d.verified(strings.TrimSuffix(text, newline), want); err == nil {
		return data, nil
	}
	// A block scalar's value depends on the line break after it, so here the file must gain one.
	ended, err := ParseAny(d.path, []byte(d.text+newline))
	if err != nil {
		return nil, err
	}
	return d.verified(rewrite(ended.text, ended.Root, want, newline), want)
}

// NewlineOf returns the line break that ends a text's first line.
func NewlineOf(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// ErrNotWritable means that the changed text would not say what was wanted.
var ErrNotWritable = errors.New("the changed text would not say what was meant; make this change by hand")

func (d *Document) verified(text string, want *node.Node) ([]byte, error) {
	data, err := d.encoding.NewEncoder().Bytes([]byte(text))
	if err == nil {
		var reread *Document
		reread, err = ParseAny(d.path, data)
		if err == nil && says(reread.Root, want) && slices.EqualFunc(reread.later, d.later, node.Equal) {
			return data, nil
		}
	}
	return nil, fmt.Errorf("%s is left as it was: %w", d.path, ErrNotWritable)
}
