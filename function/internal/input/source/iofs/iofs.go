// Package iofs lets the loader read an fs.FS.
package iofs

import (
	"io/fs"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
)

// Root is the name of the fs.FS's top folder. It is not "/", where "../base" would mean "base".
const Root = "/<fs>"

// FS is a source.FS. It resolves symlinks itself, so that the load restrictor sees where they lead.
type FS struct{ Files fs.FS }

// Stat refuses a symlink that is absolute or leads out of the fs.FS.
func (f FS) Stat(name string) (source.Entry, error) {
	if !fspath.Within(Root, name) {
		return source.Entry{}, report.Errorf(report.FileOutsideRoot, report.Place{}, "this path leads out of the file system that the build was given").
			Suggestf("use a relative path, and build from a file system that holds all the layers")
	}
	resolver := source.Resolver{Lstat: f.lstat, ReadLink: f.readLink}
	name, mode, err := resolver.Resolve(name)
	switch {
	case err != nil:
		return source.Entry{}, err
	case name == "/":
		return source.Entry{}, source.ErrOutside
	case !mode.IsDir() && !mode.IsRegular():
		return source.Entry{}, osfile.ErrNotRegular
	}
	return source.Entry{Name: name, IsDir: mode.IsDir()}, nil
}

func (f FS) lstat(name string) (fs.FileInfo, error) {
	if !fspath.Within(Root, name) {
		return nil, source.ErrOutside
	}
	return fs.Lstat(f.Files, f.Display(name))
}

func (f FS) readLink(name string) (string, error) { return fs.ReadLink(f.Files, f.Display(name)) }

// Read returns a file's bytes.
func (f FS) Read(name string, _ source.Use) (source.Content, error) {
	data, err := osfile.ReadAndClose(f.Files.Open(f.Display(name)))
	return source.Content{Data: data}, err
}

// List returns the names in a folder.
func (f FS) List(name string) []string { return source.Names(fs.ReadDir(f.Files, f.Display(name))) }

// Display returns the name that the fs.FS uses.
func (FS) Display(name string) string { return fspath.Relative(Root, name) }

// Advice has nothing to add.
func (FS) Advice(string, source.Use) string { return "" }
