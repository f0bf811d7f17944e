package revision

import (
	"errors"
	"io/fs"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Files reads a Revision by paths from the working directory, as package os reads the work tree.
type Files struct{ revision *Revision }

// Files returns the revision's files for searching.
func (r *Revision) Files() Files { return Files{r} }

// Stat describes a file or a folder. It follows symlinks.
func (f Files) Stat(path string) (fs.FileInfo, error) {
	_, info, err := f.resolve(path)
	return info, err
}

// ReadDir lists a folder.
func (f Files) ReadDir(path string) ([]fs.DirEntry, error) {
	folder, _, err := f.resolve(path)
	if err != nil {
		return nil, err
	}
	return f.revision.list(folder)
}

// ReadFile returns a file's content.
func (f Files) ReadFile(path string) ([]byte, error) {
	name, _, err := f.resolve(path)
	if err != nil {
		return nil, err
	}
	return f.revision.read(name)
}

// Preview is like ReadFile, for a search that only wants to know what kind of file it is. If a
// partial clone would have to fetch an edited file, it returns the work tree's version.
func (f Files) Preview(path string) ([]byte, error) {
	name, _, err := f.resolve(path)
	if err != nil {
		return nil, err
	}
	if file := f.revision.changed[name]; file != nil && exists(name) && !file.isLocal() {
		content, err := f.revision.workTree.Read(name, source.Exact)
		return content.Data, err
	}
	return f.revision.read(name)
}

func (f Files) resolve(path string) (string, fs.FileInfo, error) {
	return f.revision.resolve(fspath.Join(f.revision.workDir, path))
}

func (r *Revision) read(name string) ([]byte, error) {
	if file := r.changed[name]; file != nil {
		return file.content()
	}
	content, err := r.workTree.Read(name, source.Exact)
	return content.Data, err
}

// FS returns the revision's files for building.
func (r *Revision) FS() source.LocalFS { return buildFS{r.workTree, r} }

// buildFS takes from the work tree's FS how names are shown.
type buildFS struct {
	source.FS
	revision *Revision
}

func (b buildFS) WorkDir() string { return b.revision.workDir }

func (b buildFS) OSPath(folder string) (string, error) { return b.revision.exportFolder(folder) }

func (b buildFS) Stat(name string) (source.Entry, error) {
	resolved, info, err := b.revision.resolve(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return b.revision.export.files().Stat(name)
	case err != nil:
		return source.Entry{}, err
	case !info.IsDir() && !info.Mode().IsRegular():
		return b.FS.Stat(resolved) // git tracks no such file, so it is the work tree's
	}
	return source.Entry{Name: resolved, IsDir: info.IsDir()}, nil
}

func (b buildFS) Read(name string, use source.Use) (source.Content, error) {
	if _, _, err := b.revision.resolve(name); err != nil {
		return b.revision.export.files().Read(name, use)
	}
	data, err := b.revision.read(name)
	return source.Content{Data: data}, err
}

func (b buildFS) List(name string) []string {
	entries, err := b.revision.Files().ReadDir(name)
	if err != nil {
		return b.revision.export.files().List(name)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
