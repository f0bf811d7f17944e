// Package iofs lets the loader read an fs.FS.
package iofs

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
)

// Root is the name of the fs.FS's top folder. It is not "/", where "../base" would mean "base".
const Root = "/<fs>"

const maxSymlinks = 255

// FS is a source.FS. It resolves symlinks itself, so that the load restrictor sees where they lead.
type FS struct{ Files fs.FS }

// Stat refuses a symlink that is absolute or leads out of the fs.FS.
func (f FS) Stat(name string) (source.Entry, error) {
	if !fspath.Within(Root, name) {
		return source.Entry{}, report.Errorf(report.FileOutsideRoot, report.Place{}, "this path leads out of the file system that the build was given").
			Suggestf("use a relative path, and build from a file system that holds all the layers")
	}
	resolved, mode, symlinks := ".", fs.ModeDir, 0
	for rest := strings.Split(f.Display(name), "/"); len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		switch {
		case !mode.IsDir():
			return source.Entry{}, fs.ErrNotExist
		case next == "..":
			return source.Entry{}, source.ErrOutside
		}
		info, err := fs.Lstat(f.Files, next)
		if err != nil {
			return source.Entry{}, err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			resolved, mode = next, info.Mode()
			continue
		}
		target, err := fs.ReadLink(f.Files, next)
		switch symlinks++; {
		case err != nil:
			return source.Entry{}, err
		case fspath.IsAbsolute(target):
			return source.Entry{}, source.ErrOutside
		case symlinks > maxSymlinks:
			return source.Entry{}, syscall.ELOOP
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	if !mode.IsDir() && !mode.IsRegular() {
		return source.Entry{}, osfile.ErrNotRegular
	}
	return source.Entry{Name: path.Join(Root, resolved), IsDir: mode.IsDir()}, nil
}

// Read returns a file's bytes.
func (f FS) Read(name string, _ source.Use) (source.Content, error) {
	data, err := osfile.ReadAndClose(f.Files.Open(f.Display(name)))
	return source.Content{Data: data}, err
}

// List returns the names in a folder.
func (f FS) List(name string) []string {
	entries, _ := fs.ReadDir(f.Files, f.Display(name))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Display returns the name that the fs.FS uses.
func (FS) Display(name string) string { return fspath.Relative(Root, name) }

// Advice has nothing to add.
func (FS) Advice(string, source.Use) string { return "" }
