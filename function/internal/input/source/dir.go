package source

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// Dir is a folder that a kustomization is rooted at. A Loader has one Dir for each real folder.
//
// Its errors are *report.Result. If one has no place, the caller gives it the line of the reference.
type Dir struct {
	tree *tree
	name string
	// readable, if set, is a folder above this one in which its kustomization may read any file.
	readable string
	// filter, if set, keeps files from it.
	filter *Filter

	kustomization struct {
		sync.Once
		file *File
		err  error
	}
}

// KustomizationNames returns the names that a kustomization file may have.
func KustomizationNames() []string {
	return []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
}

// IsKustomization reports whether a file has the name of a kustomization file.
func IsKustomization(file string) bool { return slices.Contains(KustomizationNames(), path.Base(file)) }

// Path returns the folder as results show it.
func (d *Dir) Path() string { return d.tree.display(d.name) }

// Interrupted reports whether the Loader's context has ended.
func (d *Dir) Interrupted() bool { return d.tree.loader.options.Context.Err() != nil }

// Base returns the folder's own name.
func (d *Dir) Base() string { return path.Base(d.name) }

// Contains reports whether other is this folder or lies below it. In a repository only the folder
// itself counts, since a layer there may name the repository's top by its URL.
func (d *Dir) Contains(other *Dir) bool {
	return d == other || d.tree == other.tree && d.tree.remote == nil && fspath.Within(d.name, other.name)
}

// Repo says where a folder of a git repository is, as kustomize's origin annotation does: the repo
// is as written, with any credentials, and the path of its top is a placeholder of kustomize's.
func (d *Dir) Repo() (repo, ref, path string, ok bool) {
	if d.tree.remote == nil {
		return "", "", "", false
	}
	return d.tree.remote.URL, d.tree.remote.Ref, cmp.Or(d.name[1:], "notCloned"), true
}

// OSPath returns the folder's absolute path on this machine, if it is there.
func (d *Dir) OSPath() (string, bool) {
	if files, ok := d.tree.fs.(LocalFS); ok {
		osPath, err := files.OSPath(d.name)
		return osPath, err == nil
	}
	return "", false
}

// Kustomization returns the folder's one kustomization file.
func (d *Dir) Kustomization() (*File, error) {
	k := &d.kustomization
	k.Do(func() { k.file, k.err = d.findKustomization() })
	return k.file, k.err
}

func (d *Dir) findKustomization() (*File, error) {
	var found []string
	var unreadable error
	for _, name := range KustomizationNames() {
		entry, err := d.stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || entry.IsDir:
		case err != nil || !d.mayRead(entry.Name):
			_, unreadable = d.YAML(name)
		default:
			found = append(found, name)
		}
	}
	switch {
	case len(found) == 1:
		return d.YAML(found[0])
	case len(found) > 1:
		second := &report.File{Path: d.tree.display(fspath.Join(d.name, found[1]))}
		return nil, report.Errorf(report.SpecInvalid, report.Place{File: second}, "%s has more than one kustomization file: %s",
			d.Path(), strings.Join(found, ", ")).Suggestf("keep one of them")
	case unreadable != nil:
		return nil, unreadable
	}
	return nil, d.noKustomization()
}

// Entry returns what an entry of resources names: a YAML file or a folder, local or remote.
// If the file is not YAML, it returns both the file and an error.
func (d *Dir) Entry(ref string) (*File, *Dir, error) {
	if remoteurl.IsWeb(ref) {
		return d.tree.loader.webEntry(ref, d.tree)
	}
	if ref == "" {
		return nil, nil, emptyReference()
	}
	if entry, err := d.tree.stat(d.name, ref); err == nil && !entry.IsDir {
		file, err := d.YAML(ref)
		return file, nil, err
	}
	dir, err := d.Sub(ref)
	return nil, dir, err
}

// Sub returns the folder that a reference names, local or remote.
func (d *Dir) Sub(ref string) (*Dir, error) {
	if repo, ok := remoteurl.ParseGit(ref); ok {
		return d.tree.loader.remoteDir(repo, d.tree)
	}
	if err := checkPath(ref); err != nil {
		return nil, err
	}
	dir, err := d.tree.folder(d.name, ref)
	if err == nil && fspath.IsAbsolute(ref) {
		return nil, report.Errorf(report.SpecInvalid, report.Place{}, "a folder cannot be named by an absolute path").
			Suggestf("write %s", fspath.Relative(d.name, dir.name))
	}
	if err != nil || d.readable == "" && d.filter == nil {
		return dir, err
	}
	if _, err := d.stat(ref); err != nil {
		return nil, err
	}
	return dir.with(d.readable, d.filter), nil
}

// Find returns what a local reference leads to. Like List and Preview, it does not count as a use.
func (d *Dir) Find(ref string) (Entry, error) { return d.tree.lookUp(d.name, ref) }

// List returns the names in the folder that a reference leads to.
func (d *Dir) List(ref string) []string { return d.tree.fs.List(fspath.Join(d.name, ref)) }

// Preview returns a file's content, or none if this layer may not read it.
func (d *Dir) Preview(file Entry) (content Content) {
	if d.mayRead(file.Name) {
		content, _ = d.tree.fs.Read(file.Name, Parsed)
	}
	return content
}

// YAML returns a file's documents. If the file is not YAML, it returns both the file and an error.
func (d *Dir) YAML(ref string) (*File, error) { return d.file(ref, Parsed) }

// Exact returns a file's bytes as they were saved.
func (d *Dir) Exact(ref string) (*File, error) { return d.file(ref, Exact) }

func (d *Dir) file(ref string, use Use) (*File, error) {
	if remoteurl.IsWeb(ref) {
		return d.tree.loader.webFile(ref, use)
	}
	if ref == "" {
		return nil, emptyReference()
	}
	entry, err := d.stat(ref)
	switch {
	case err != nil && strings.Contains(strings.TrimSpace(ref), "\n"): // it is not quoted, since it may be a patch of a Secret
		return nil, report.Errorf(report.FileMissing, report.Place{}, "this path has several lines").Suggestf("an inline patch goes under patch")
	case err != nil:
		return nil, d.tree.explain(err, d.name, ref, use)
	case entry.IsDir:
		return nil, report.Errorf(report.FileUnreadable, report.Place{},
			"%s is a folder, where a file is needed", d.tree.display(entry.Name)).
			Suggestf("name each of its files")
	}
	return d.read(entry.Name, use)
}

func (d *Dir) read(name string, use Use) (*File, error) {
	if !d.mayRead(name) {
		return nil, d.outsideRoot(name)
	}
	return d.tree.read(name, use)
}

func (d *Dir) mayRead(name string) bool {
	return fspath.Within(d.name, name) || d.readable != "" && fspath.Within(d.readable, name) || d.tree.remote == nil && d.tree.loader.options.liftsRestrictorFor(name)
}
