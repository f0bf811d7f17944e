// Package revision shows a git repository as it was at some commit, without checking that out.
//
// A Revision is the work tree with the changes undone. Only a changed file comes from git, and only
// once it is read. So a partial clone fetches little, and what git does not count as a change is
// the same on both sides: ignored files, and those that a sparse checkout leaves out.
package revision

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/git"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Options say how a Revision gets its files and hands them to other programs.
type Options struct {
	// Offline keeps a partial clone from fetching over the network.
	Offline bool
	// ExportAll writes every tracked file to disk once a program needs any, as a plugin may read any.
	ExportAll bool
}

// Revision is the repository around the working directory at one commit, as a source.LocalFS.
// A file has the same name as in the work tree.
type Revision struct {
	source.LocalFS // the work tree

	options      Options
	repo         repository
	top, workDir string
	// tracked has the index, by paths from the top.
	tracked map[string]object

	// changed has each name that differs from the work tree.
	changed map[string]*entry
	// restored has each folder that holds an entry of changed, with the names in it that exist.
	restored map[string]map[string]bool
	links    source.Resolver

	export export
}

// entry is a changed file as the commit has it. It is nil if the commit has none.
type entry struct {
	mode    fs.FileMode
	content func() ([]byte, error)
	// isLocal reports whether the content can be had without fetching it.
	isLocal func() bool
}

// ErrNoRepository means that git finds no repository around the working directory.
var ErrNoRepository = errors.New("needs a git repository around the working directory")

// Open compares the work tree with a ref. The caller must Close the Revision.
func Open(ctx context.Context, ref string, options Options) (*Revision, error) {
	runner, prefix, err := git.Locate(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	if options.Offline { // a partial clone fetches the files that it lacks
		runner = runner.With("GIT_ALLOW_PROTOCOL=file")
	}
	repo := repository{runner, ctx}
	commit, err := repo.resolve(ref)
	if err != nil {
		return nil, err
	}
	top := fspath.FromOS(repo.Dir)
	r := &Revision{
		options: options, repo: repo, top: top, workDir: path.Join(top, prefix), LocalFS: source.Disk(""),
		changed: map[string]*entry{}, restored: map[string]map[string]bool{},
	}
	r.links.Lstat, r.links.ReadLink = r.lstat, r.readLink
	if r.tracked, err = repo.index(); err != nil {
		return nil, err
	}
	if err := r.undoChanges(repo, commit); err != nil {
		return nil, err
	}
	r.hideNewFolders()
	return r, nil
}

func (r *Revision) undoChanges(repo repository, commit string) error {
	differences, err := repo.differences(commit)
	if err != nil {
		return err
	}
	for inRepo, d := range differences {
		name := path.Join(fspath.FromOS(repo.Dir), inRepo)
		switch {
		case d.old.mode == modeAbsent:
			r.changed[name] = nil
		case d.old.mode == modeSubmodule:
			if !exists(path.Join(name, ".git")) {
				continue // it is not checked out, so neither side has its files
			}
			if err := r.undoChanges(repo.submodule(fspath.ToOS(name)), d.old.id); err != nil {
				return fmt.Errorf("submodule %s: %w", inRepo, err)
			}
		case d.deleted || exists(name):
			r.restore(name, &entry{
				mode:    fileMode(d.old.mode),
				content: sync.OnceValues(func() ([]byte, error) { return repo.content(inRepo, d.old) }),
				isLocal: sync.OnceValue(func() bool { return repo.has(d.old) }),
			})
		}
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Lstat(fspath.ToOS(name))
	return err == nil
}

func fileMode(gitMode string) fs.FileMode {
	switch gitMode {
	case modeSymlink:
		return fs.ModeSymlink
	case modeExecutable:
		return 0o700
	}
	return 0o600
}

func (r *Revision) restore(name string, file *entry) {
	r.changed[name] = file
	for ; name != r.top; name = path.Dir(name) {
		folder := path.Dir(name)
		if r.restored[folder] == nil {
			r.restored[folder] = map[string]bool{}
		}
		r.restored[folder][path.Base(name)] = true
	}
}

// hideNewFolders removes each folder that holds nothing but added files, as git keeps no empty folder.
func (r *Revision) hideNewFolders() {
	holdsAdded := map[string]bool{}
	for name, file := range r.changed {
		for folder := path.Dir(name); file == nil && folder != r.top && !holdsAdded[folder]; folder = path.Dir(folder) {
			holdsAdded[folder] = true
		}
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(holdsAdded))) { // a folder comes after what it holds
		if _, changed := r.changed[folder]; !changed {
			if entries, err := r.list(folder); err == nil && len(entries) == 0 {
				r.changed[folder] = nil
			}
		}
	}
}

// Close removes the files that were written for other programs.
func (r *Revision) Close() { r.export.remove() }

// WorkDir returns the name of the working directory.
func (r *Revision) WorkDir() string { return r.workDir }

// Changed returns the names of the files that were added, edited or deleted since the commit.
// A folder's name stands for all that is below it.
func (r *Revision) Changed() []string { return slices.Sorted(maps.Keys(r.changed)) }

// trackedNames returns the names that git tracks, in the work tree or at the commit.
func (r *Revision) trackedNames() []string {
	names := r.Changed()
	for inRepo := range r.tracked {
		names = append(names, path.Join(r.top, inRepo))
	}
	return names
}

// Symlinks returns the names that each tracked symlink of the work tree leads to: its own target,
// and the real file or folder if that is another.
func (r *Revision) Symlinks() map[string][]string {
	links := map[string][]string{}
	for inRepo, file := range r.tracked {
		if file.mode != modeSymlink {
			continue
		}
		name := path.Join(r.top, inRepo)
		if target, err := os.Readlink(fspath.ToOS(name)); err == nil {
			links[name] = append(links[name], fspath.Join(path.Dir(name), target))
		}
		if target, err := r.LocalFS.Stat(name); err == nil {
			links[name] = append(links[name], target.Name)
		}
	}
	return links
}

// Relative returns a path that a user gave in the form that results show, which means the same
// folder in the work tree and at the commit.
func (r *Revision) Relative(given string) (string, error) {
	name := fspath.Join(r.workDir, given)
	if resolved, err := filepath.EvalSymlinks(fspath.ToOS(name)); err == nil {
		name = fspath.FromOS(resolved)
	}
	if !fspath.Within(r.top, name) {
		return "", fmt.Errorf("%s is outside this git repository", given)
	}
	return fspath.Relative(r.workDir, name), nil
}
