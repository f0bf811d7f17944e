package source

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// gitFolders finds git's own files, where a CI job keeps its token. It goes by what a folder holds as
// well as by its name, since a separate or a bare one may have any name.
type gitFolders struct {
	// exists takes a name of the FS.
	exists func(name string) bool
	known  sync.Map
}

// hold reports whether a real folder is one of git's or lies in one, without a work tree in between.
func (g *gitFolders) hold(folder string) bool {
	if known, ok := g.known.Load(folder); ok {
		return known.(bool)
	}
	has := func(name string) bool { return g.exists(path.Join(folder, name)) }
	held := isDotGit(folder) || has("HEAD") && (has("objects") || has("commondir")) ||
		folder != "/" && g.hold(path.Dir(folder)) && !has(".git")
	g.known.Store(folder, held)
	return held
}

// isDotGit ignores case, as the disks of macOS and Windows do.
func isDotGit(name string) bool { return strings.EqualFold(path.Base(name), ".git") }

func gitsOwn(shown string) error {
	return report.Errorf(report.FileOutsideRoot, report.Place{},
		"%s is one of git's own files, which laminate never reads", shown).
		Suggestf("they may hold credentials; write what you need to a file outside .git")
}

// Boundary holds the real names of the only folders that may be read. With no Trees, there is none.
type Boundary struct {
	// Trees are the work trees that are being checked, and Allowed the folders that the user has added.
	Trees, Allowed []string
}

// BoundaryOf returns the boundary for searching some paths: the git work trees around them. The
// paths are taken as they are written, since a change can turn one into a symlink.
func BoundaryOf(files LocalFS, paths, allowed []string) (b Boundary) {
	realName := func(ref string) string {
		entry, _ := files.Stat(fspath.Join(files.WorkDir(), ref))
		return cmp.Or(entry.Name, fspath.Join(files.WorkDir(), ref))
	}
	own, inWorkTree := WorkTreeTop(files, files.WorkDir())
	for _, ref := range paths {
		name := fspath.Join(files.WorkDir(), ref)
		if inWorkTree && fspath.Within(own, name) {
			b.Trees = append(b.Trees, own)
		} else if top, found := WorkTreeTop(files, name); found {
			b.Trees = append(b.Trees, realName(top))
		} else {
			b.Allowed = append(b.Allowed, realName(ref))
		}
	}
	for _, ref := range allowed {
		b.Allowed = append(b.Allowed, realName(ref))
	}
	b.Trees = slices.Compact(b.Trees)
	return b
}

// Confine returns the files inside the boundary.
func (b Boundary) Confine(files LocalFS) LocalFS {
	if len(b.Trees) == 0 {
		return files
	}
	return confined{files, b, slices.Concat(b.Trees, b.Allowed)}
}

// confined judges real names, so it does not matter by which path or symlink a name was reached.
// Read needs no check, as it takes only what Stat has returned.
type confined struct {
	LocalFS
	Boundary
	folders []string
}

func (c confined) holds(name string) bool {
	return slices.ContainsFunc(c.folders, func(folder string) bool {
		return fspath.Within(folder, name) && !strings.Contains(strings.ToLower(name[len(folder):]), "/.git/")
	})
}

// Stat judges a missing file too, by where it would be: helm saves a chart there.
func (c confined) Stat(name string) (Entry, error) {
	entry, err := c.LocalFS.Stat(name)
	resolved := entry.Name
	for folder := name; resolved == ""; {
		folder = path.Dir(folder)
		if above, err := c.LocalFS.Stat(folder); err == nil {
			resolved = path.Join(above.Name, name[len(folder):]) + "/" // it could become a folder
		}
	}
	isOnTheWay := slices.ContainsFunc(c.folders, func(folder string) bool { return fspath.Within(resolved, folder) })
	if !c.holds(resolved) && !isOnTheWay {
		return Entry{}, c.refuse(name, resolved)
	}
	return entry, err
}

func (c confined) ReadDir(name string) ([]fs.DirEntry, error) {
	if entry, err := c.Stat(name); err != nil || !c.holds(entry.Name) {
		return nil, cmp.Or(err, c.refuse(name, entry.Name))
	}
	return c.LocalFS.ReadDir(name)
}

func (c confined) List(name string) []string {
	if entry, err := c.Stat(name); err != nil || !c.holds(entry.Name) {
		return nil
	}
	return c.LocalFS.List(name)
}

func (c confined) refuse(name, resolved string) error {
	if strings.Contains(strings.ToLower(resolved), "/.git/") {
		return gitsOwn(c.Display(name))
	}
	return report.Errorf(report.FileOutsideRoot, report.Place{}, "%s leads out of the repository", c.Display(name)).
		Suggestf("check and diff read only the repository, and the folders that --allow-path names")
}

// Confined reports whether the Loader's files have a boundary, which other programs must keep to as well.
func (d *Dir) Confined() bool {
	_, is := d.tree.loader.local.fs.(confined)
	return is
}

// checkLocalRepository refuses a file:// repository outside the folders that the user has allowed.
// One in a repository that is being checked would be its .git, or could point git anywhere.
func (l *Loader) checkLocalRepository(repo remoteurl.Git) error {
	c, isConfined := l.local.fs.(confined)
	if !isConfined || !repo.IsLocal() {
		return nil
	}
	name := strings.TrimPrefix(repo.URL, "file://")
	holds := func(folder string) bool { return fspath.Within(folder, name) }
	entry, _ := c.LocalFS.Stat(fspath.FromOS(name))
	isPlain := entry.Name == name && !strings.Contains(name, "%") // git decodes the URL
	if isPlain && slices.ContainsFunc(c.Allowed, holds) && !slices.ContainsFunc(c.Trees, holds) {
		return nil
	}
	return report.Errorf(report.FileOutsideRoot, report.Place{}, "%s is a repository on this machine", repo).
		Suggestf("check and diff read one only if --allow-path covers it, and the URL has its real path")
}
