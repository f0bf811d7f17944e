package revision

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
)

// export is the part of a revision that was written to disk, for plugins to read and for helm to pull into.
// A file's path is its name below the scratch folder, so relative paths between files still hold.
type export struct {
	mu      sync.Mutex
	scratch string
	written map[string]bool
}

// files returns what is in the scratch folder. Builds look here for a name that the commit lacks,
// since helm saves a chart that it has pulled beside its kustomization.
func (e *export) files() source.FS {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.scratch == "" {
		return memfs.Of(source.Files{})
	}
	return source.Folder(e.scratch)
}

func (e *export) remove() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.scratch != "" {
		_ = os.RemoveAll(e.scratch)
	}
}

func (e *export) osPath(name string) string {
	osPath := fspath.ToOS(name)
	return filepath.Join(e.scratch, osPath[len(filepath.VolumeName(osPath)):])
}

// OSPath writes a real folder to disk with all that is below it, and returns its path.
func (r *Revision) OSPath(folder string) (string, error) {
	e := &r.export
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.scratch == "" {
		scratch, err := os.MkdirTemp("", "laminate-")
		if err != nil {
			return "", err
		}
		e.scratch, e.written = scratch, map[string]bool{}
		if r.options.ExportAll {
			if err := r.writeTracked(); err != nil {
				return "", err
			}
		}
	}
	if !fspath.Within(r.top, folder) {
		return fspath.ToOS(folder), nil
	}
	return e.osPath(folder), r.write(folder)
}

func (r *Revision) writeTracked() error {
	for _, name := range r.trackedNames() {
		if folder, _, err := r.links.Resolve(path.Dir(name)); err == nil && folder == path.Dir(name) {
			if err := r.write(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// write copies a file, a folder or a symlink with what it leads to. The name's folder is real.
func (r *Revision) write(name string) error {
	info, err := r.lstat(name)
	if err != nil || r.export.written[name] || path.Base(name) == ".git" {
		return nil // a name that the commit lacks is not written
	}
	r.export.written[name] = true
	copied := r.export.osPath(name)
	if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
		return err
	}
	switch {
	case info.IsDir():
		return r.writeFolder(name, copied)
	case info.Mode()&fs.ModeSymlink != 0:
		return r.writeSymlink(name, copied)
	case !info.Mode().IsRegular():
		return nil
	case r.changed[name] == nil:
		return copyFile(fspath.ToOS(name), copied, info.Mode())
	}
	data, err := r.changed[name].content()
	if err != nil {
		return err
	}
	return os.WriteFile(copied, data, info.Mode())
}

func (r *Revision) writeFolder(name, copied string) error {
	entries, err := r.list(name)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := r.write(path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return os.MkdirAll(copied, 0o700)
}

// writeSymlink points the copy at the copy of its target, unless that is outside the repository.
func (r *Revision) writeSymlink(name, copied string) error {
	target, _, err := r.links.Resolve(name)
	switch {
	case err != nil:
		return nil // a program finds a broken symlink missing either way
	case !fspath.Within(r.top, target):
		return os.Symlink(fspath.ToOS(target), copied)
	}
	if err := os.Symlink(r.export.osPath(target), copied); err != nil {
		return err
	}
	return r.write(target)
}

// copyFile streams, since a plugin's binary may be larger than any file that a build reads.
func copyFile(from, to string, mode fs.FileMode) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = original.Close() }()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close())
}
