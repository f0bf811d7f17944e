// Package source finds the files that a kustomization names, keeps each layer inside its folder and
// parses each file once. It reaches the network and helm only through a Fetcher and an Inflater.
package source

import (
	"io/fs"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// FS is a tree of files. Names are clean, slash-separated and rooted ("/overlays/prod").
// A name that does not exist gives an error that is fs.ErrNotExist. Methods run concurrently.
type FS interface {
	// Stat follows symbolic links.
	Stat(name string) (Entry, error)
	// Read returns the file that an entry's Name names.
	Read(name string, use Use) (Content, error)
	// List returns the names in a folder, for suggestions.
	List(name string) []string
	// Display returns a name as results show it, which is never absolute.
	Display(name string) string
	// Advice says how to supply a file that is missing, or "" if there is nothing to add.
	Advice(name string, use Use) string
}

// LocalFS is an FS of this machine's files, or of a version of them, which other programs can read.
type LocalFS interface {
	FS
	// WorkDir returns the name of the folder at which relative paths start.
	WorkDir() string
	// ReadDir lists a folder, in the order of the names.
	ReadDir(name string) ([]fs.DirEntry, error)
	// OSPath returns the absolute path at which a program finds a real folder and all below it.
	OSPath(folder string) (string, error)
}

// Entry is a file or a folder.
type Entry struct {
	// Name is the real name, with no symbolic link in it.
	Name  string
	IsDir bool
	// IsPipe is set for a named pipe, or a file descriptor such as /dev/stdin.
	IsPipe bool
}

// Use is what a file is read for.
type Use uint8

// The uses.
const (
	// Parsed needs only the documents, so a host's reformatted copy will do.
	Parsed Use = iota
	// Exact needs the bytes as they were saved, as a generator does for its hash.
	Exact
	// Skimmed only asks what kind of file it is, so the work tree's version will do where a partial
	// clone would have to fetch a commit's.
	Skimmed
)

// Content is a file as an FS has it: its bytes, or the documents of a file that came as items.
type Content struct {
	Data      []byte
	Documents []*node.Node
	// Result is raised by any use of this copy.
	Result *report.Result
}
