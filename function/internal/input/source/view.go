package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// View searches files by their paths from one folder. It parses nothing, knows no load restrictor,
// and counts no file as used. A commit's files are not on disk, so a search never uses package os.
type View struct {
	files      FS
	from       string
	gitIgnores GitIgnores
}

// View returns the view from the working directory, whose paths are those that results show.
func (l *Loader) View() View { return View{l.local.fs, l.workDir(), l.local.gitIgnores} }

// View returns the view from this folder.
func (d *Dir) View() View { return View{d.tree.fs, d.name, d.tree.gitIgnores} }

func (v View) stat(ref string) (Entry, error) { return v.files.Stat(fspath.Join(v.from, ref)) }

// Exists reports whether a path leads to a file or a folder.
func (v View) Exists(ref string) bool {
	_, err := v.stat(ref)
	return err == nil
}

// IsFile reports whether a path leads to a file.
func (v View) IsFile(ref string) bool {
	entry, err := v.stat(ref)
	return err == nil && !entry.IsDir
}

// KustomizationFiles returns the paths of the kustomization files in a folder, which should be one.
func (v View) KustomizationFiles(folder string) []string {
	files := collect.Map(KustomizationNames(), func(name string) string { return path.Join(folder, name) })
	return collect.Filter(files, v.IsFile)
}

// HasKustomization reports whether a folder has a kustomization file.
func (v View) HasKustomization(folder string) bool { return len(v.KustomizationFiles(folder)) > 0 }

// Text returns a file as UTF-8, or nothing if it cannot be read. A build that needs it says why.
func (v View) Text(ref string, use Use) []byte {
	entry, err := v.stat(ref)
	if err != nil || entry.IsDir || entry.IsPipe { // opening a pipe would wait for its writer
		return nil
	}
	if entry.Name != fspath.Join(v.from, ref) && v.gitIgnores.File(v.files.Display(entry.Name)) {
		return nil // a change can link to a private file from a name that results quote
	}
	content, _ := v.files.Read(entry.Name, use)
	text, _ := node.DecodeText(content.Data)
	return text
}

// ReadDir lists a folder of a LocalFS, in the order of the names.
func (v View) ReadDir(folder string) ([]fs.DirEntry, error) {
	if files, ok := v.files.(LocalFS); ok {
		return files.ReadDir(fspath.Join(v.from, folder))
	}
	return nil, errors.ErrUnsupported
}

// Unlisted is the error for a folder that cannot be listed.
type Unlisted struct {
	// Path is the folder as results show it.
	Path  string
	Cause error
}

func (u Unlisted) Error() string { return fmt.Sprintf("%s cannot be searched: %v", u.Path, u.Cause) }

// Walk calls visit for each entry of a folder, and walks each subfolder for which it returns true.
// It follows no symlink and skips .git.
func (v View) Walk(folder string, visit func(ref string, entry fs.DirEntry) (enter bool)) (unlisted []Unlisted) {
	entries, err := v.ReadDir(folder)
	if err != nil {
		unlisted = []Unlisted{{v.files.Display(fspath.Join(v.from, folder)), fspath.WithoutPath(err)}}
	}
	for _, entry := range entries {
		if ref := path.Join(folder, entry.Name()); entry.Name() != ".git" && visit(ref, entry) && entry.IsDir() {
			unlisted = append(unlisted, v.Walk(ref, visit)...)
		}
	}
	return unlisted
}

// Below returns the files and symlinks in and below a folder.
func (v View) Below(folder string) (files []string, unlisted []Unlisted) {
	unlisted = v.Walk(folder, func(ref string, entry fs.DirEntry) bool {
		if !entry.IsDir() {
			files = append(files, ref)
		}
		return true
	})
	return files, unlisted
}

// Top returns the top of the git work tree that holds a folder, as results show it.
func (v View) Top(folder string) (string, bool) {
	top, found := WorkTreeTop(v.files, fspath.Join(v.from, folder))
	return v.files.Display(top), found
}

// WorkTreeTop returns the name of the nearest folder that holds .git, or else the folder itself.
func WorkTreeTop(files FS, folder string) (top string, found bool) {
	for top = folder; ; top = path.Dir(top) {
		if _, err := files.Stat(path.Join(top, ".git")); err == nil {
			return top, true
		} else if top == "/" {
			return folder, false
		}
	}
}

// Names turns the results of a ReadDir into those of an FS's List.
func Names(entries []fs.DirEntry, _ error) []string {
	return collect.Map(entries, fs.DirEntry.Name)
}
