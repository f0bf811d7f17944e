package revision

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Stat follows the commit's symlinks.
func (r *Revision) Stat(name string) (source.Entry, error) {
	resolved, mode, err := r.links.Resolve(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r.export.files().Stat(name)
	case err != nil:
		return source.Entry{}, err
	case !mode.IsDir() && !mode.IsRegular():
		return r.LocalFS.Stat(resolved) // git tracks no such file, so it is the work tree's
	}
	return source.Entry{Name: resolved, IsDir: mode.IsDir()}, nil
}

// Read takes a changed file from git, and any other from the work tree.
func (r *Revision) Read(name string, use source.Use) (source.Content, error) {
	if _, _, err := r.links.Resolve(name); err != nil {
		return r.export.files().Read(name, use)
	}
	file := r.changed[name]
	if file == nil || use == source.Skimmed && exists(name) && !file.isLocal() {
		return r.LocalFS.Read(name, use)
	}
	data, err := file.content()
	return source.Content{Data: data}, err
}

// ReadDir lists a folder of the commit.
func (r *Revision) ReadDir(name string) ([]fs.DirEntry, error) {
	folder, _, err := r.links.Resolve(name)
	if err != nil {
		return nil, err
	}
	return r.list(folder)
}

// List also knows the folders of the charts that helm has pulled.
func (r *Revision) List(name string) []string {
	if entries, err := r.ReadDir(name); err == nil {
		return source.Names(entries, nil)
	}
	return r.export.files().List(name)
}

// lstat describes a name whose folder is real.
func (r *Revision) lstat(name string) (fs.FileInfo, error) {
	file, changed := r.changed[name]
	switch {
	case file != nil:
		return fileInfo{path.Base(name), file.mode}, nil
	case r.restored[name] != nil:
		return fileInfo{path.Base(name), fs.ModeDir}, nil
	case changed || r.wasReplaced(path.Dir(name)):
		return nil, fs.ErrNotExist
	}
	return os.Lstat(fspath.ToOS(name))
}

// wasReplaced reports whether the work tree has a file or a symlink in place of a folder of the
// commit, or of one above it. Such a folder holds only what was restored.
func (r *Revision) wasReplaced(folder string) bool {
	for ; r.restored[folder] != nil && folder != r.top; folder = path.Dir(folder) {
		if _, changed := r.changed[folder]; changed {
			return true
		}
	}
	return false
}

func (r *Revision) readLink(name string) (string, error) {
	if file := r.changed[name]; file != nil {
		target, err := file.content()
		return string(target), err
	}
	return os.Readlink(fspath.ToOS(name))
}

// list returns the entries of a real folder, in the order of their names.
func (r *Revision) list(folder string) ([]fs.DirEntry, error) {
	entries := map[string]fs.DirEntry{}
	if !r.wasReplaced(folder) {
		present, err := os.ReadDir(fspath.ToOS(folder))
		if err != nil && (r.restored[folder] == nil || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		for _, entry := range present {
			if _, changed := r.changed[path.Join(folder, entry.Name())]; !changed {
				entries[entry.Name()] = entry
			}
		}
	}
	for name := range r.restored[folder] {
		info, _ := r.lstat(path.Join(folder, name)) // a restored name exists
		entries[name] = fs.FileInfoToDirEntry(info)
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// fileInfo describes a restored file or folder. Its size is not known until it is read.
type fileInfo struct {
	name string
	mode fs.FileMode
}

func (f fileInfo) Name() string      { return f.name }
func (f fileInfo) Mode() fs.FileMode { return f.mode }
func (f fileInfo) IsDir() bool       { return f.mode.IsDir() }
func (fileInfo) Size() int64         { return 0 }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (fileInfo) Sys() any            { return nil }
