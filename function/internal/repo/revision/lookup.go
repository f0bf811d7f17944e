package revision

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
)

// maxSymlinks is how many symlinks one name may pass through, as on Linux.
const maxSymlinks = 40

var errSymlinkLoop = errors.New("too many levels of symbolic links")

// resolve returns the real name of a file or a folder, and what it is.
func (r *Revision) resolve(name string) (string, fs.FileInfo, error) {
	linksLeft := maxSymlinks
	return r.resolveWithin(name, &linksLeft)
}

func (r *Revision) resolveWithin(name string, linksLeft *int) (string, fs.FileInfo, error) {
	if name != "/" {
		folder, err := r.realFolder(path.Dir(name), linksLeft)
		if err != nil {
			return "", nil, err
		}
		name = path.Join(folder, path.Base(name))
	}
	info, err := r.lstat(name)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return name, info, err
	}
	if *linksLeft--; *linksLeft < 0 {
		return "", nil, errSymlinkLoop
	}
	target, err := r.readLink(name)
	if err != nil {
		return "", nil, err
	}
	// A target's ".." starts from the real folder before it, so the elements go one by one.
	name = path.Dir(name)
	if fspath.IsAbsolute(target) {
		name, target = "/", fspath.FromOS(target)
	}
	for element := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		if name, info, err = r.resolveWithin(path.Join(name, element), linksLeft); err != nil {
			return "", nil, err
		}
	}
	return name, info, nil
}

func (r *Revision) realFolder(name string, linksLeft *int) (string, error) {
	if known, ok := r.folders.Load(name); ok {
		return known.(string), nil
	}
	folder, info, err := r.resolveWithin(name, linksLeft)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fs.ErrNotExist
	}
	r.folders.Store(name, folder)
	return folder, nil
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
