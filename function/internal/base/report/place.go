package report

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// File is a text that results point into.
type File struct {
	// Path is slash-separated and never absolute, because kpt commits results.
	Path string
	// Text is the file's own content, which excerpts are cut from.
	Text []byte
	// Item is set when the file is known only as a host's reformatted copy.
	Item *Item
	// Printed is set for what a program printed, which has a name but is no file.
	Printed bool
	// Secret, if set, says whether the file feeds a Secret. The readings of one file share it.
	Secret *atomic.Bool

	mu        sync.Mutex
	concealed [][2]int
}

// Item stands for one document that a host sent. Its lines are lines of stdin, which mean
// nothing to a user, so a place in it is given by index and field path.
type Item struct {
	Index   int
	Ref     ResourceRef
	FieldAt func(line, column int) string
}

// Conceal keeps the lines from first to last out of excerpts, because they hold Secret values.
func (f *File) Conceal(first, last int) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.concealed = append(f.concealed, [2]int{first, last})
}

// Conceals reports whether a line must stay out of excerpts.
func (f *File) Conceals(line int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.Secret != nil && f.Secret.Load() || slices.ContainsFunc(f.concealed, func(span [2]int) bool { return span[0] <= line && line <= span[1] })
}

// IsConcealed reports whether the place is on such a line.
func (p Place) IsConcealed() bool { return p.File != nil && p.File.Conceals(int(p.Line)) }

func (f *File) withPath(path string) *File {
	f.mu.Lock()
	defer f.mu.Unlock()
	return &File{Path: path, Text: f.Text, Item: f.Item, Secret: f.Secret, concealed: slices.Clone(f.concealed)}
}

// Place is a position in a file. Line and Column count from 1; 0 means unknown.
type Place struct {
	File   *File
	Line   int32
	Column int32
}

// InFile returns the place of a whole file or folder.
func InFile(path string) Place { return Place{File: &File{Path: path}} }

// Path returns the file's path, or "" for a place without a file.
func (p Place) Path() string {
	if p.File == nil {
		return ""
	}
	return p.File.Path
}

// SourceLine returns the line in the user's own file, or 0 where that is not known.
func (p Place) SourceLine() int {
	if p.File == nil || p.File.Item != nil {
		return 0
	}
	return int(p.Line)
}

// String gives "file:line", or for an item "file (document 2, patches[0].path)".
func (p Place) String() string {
	switch {
	case p.File == nil:
		return ""
	case p.File.Item != nil:
		return p.itemString()
	case p.Line == 0:
		return p.File.Path
	}
	return fmt.Sprintf("%s:%d", p.File.Path, p.Line)
}

func (p Place) itemString() string {
	item := p.File.Item
	if item.FieldAt != nil {
		if field := item.FieldAt(int(p.Line), int(p.Column)); field != "" {
			return fmt.Sprintf("%s (document %d, %s)", p.File.Path, item.Index, field)
		}
	}
	return fmt.Sprintf("%s (document %d)", p.File.Path, item.Index)
}
