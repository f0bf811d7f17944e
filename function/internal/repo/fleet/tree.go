package fleet

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
)

// Tree is one version of a repository: the work tree, or a commit. A commit's files are not on
// disk, so whatever searches a Tree must read through it and never through package os.
type Tree struct {
	// Loader parses files and opens folders for building.
	Loader *source.Loader
	// Files reads the same files without parsing them, and without counting them as used.
	Files Files
	// Overlays are searched when no path is given, and Exclude is never searched.
	Overlays, Exclude project.Patterns
	// GitIgnores, if set, reports whether git ignores a file.
	GitIgnores func(path string) bool
}

// Version is a tree with the way to build it, which its project file has a say in.
type Version struct {
	Tree
	Builder Builder
	// Validate asks a check to warn of the resources that a cluster would reject.
	Validate bool
	Policy   report.Policy
}

// folder opens a local folder. The "./" keeps one such as github.com/org/repo from being taken for a URL.
func (t Tree) folder(path string) (*source.Dir, error) { return t.Loader.Root("./" + path) }

// Files reads a tree by the paths that results show: slash-separated, and relative to the working
// directory. The methods mean what they do in package os, and may be called concurrently.
type Files interface {
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	ReadFile(path string) ([]byte, error)
	// Preview is ReadFile for a search that only asks what kind of file it is. It may give the work
	// tree's version, where a partial clone would have to fetch a commit's.
	Preview(path string) ([]byte, error)
}

// Disk returns this machine's files as seen from a folder; "" is the working directory.
func Disk(workDir string) Files {
	if resolved, err := filepath.EvalSymlinks(cmp.Or(workDir, ".")); err == nil {
		workDir = resolved
	}
	return disk(workDir)
}

type disk string

func (d disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(d.osPath(path)) }
func (d disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(d.osPath(path)) }
func (d disk) ReadFile(path string) ([]byte, error)       { return os.ReadFile(d.osPath(path)) }
func (d disk) Preview(path string) ([]byte, error)        { return d.ReadFile(path) }
func (d disk) osPath(path string) string                  { return filepath.Join(string(d), path) }

// Top returns the top of the git repository that holds a folder, and false if there is none.
func (t Tree) Top(folder string) (string, bool) {
	var below fs.FileInfo
	for {
		if _, err := t.Files.Stat(path.Join(folder, ".git")); err == nil {
			return folder, true
		}
		info, err := t.Files.Stat(folder)
		if err != nil || below != nil && os.SameFile(info, below) { // only the root is its own parent
			return "", false
		}
		folder, below = path.Join(folder, ".."), info
	}
}

// Walk calls visit for each file and symbolic link below a folder, in the order of their names.
// It follows no link and skips .git. A folder that cannot be listed is visited with the error.
func (t Tree) Walk(folder string, visit func(path string, err error)) {
	entries, err := t.Files.ReadDir(folder)
	if err != nil {
		visit(folder, err)
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.Name() == ".git":
		case entry.IsDir():
			t.Walk(name, visit)
		default:
			visit(name, nil)
		}
	}
}
