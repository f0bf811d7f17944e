package diff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/source"
)

// matchWorkTree takes out of a copy the differences from the work tree that git does not count as
// changes: it drops the files that a sparse checkout leaves out, and adds the ignored files beside
// a kustomization, such as a secretGenerator's.
func (r repository) matchWorkTree(copied string) error {
	tracked, trackedErr := r.run("ls-files", "-t", "-z")
	ignored, ignoredErr := r.run("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
	root, err := os.OpenRoot(copied)
	if err != nil {
		return err
	}
	errs := []error{trackedErr, ignoredErr}
	for entry := range strings.SplitSeq(tracked, "\x00") {
		if path, leftOut := strings.CutPrefix(entry, "S "); leftOut && !exists(filepath.Join(r.dir, path)) {
			errs = append(errs, root.RemoveAll(path))
		}
	}
	for path := range strings.SplitSeq(ignored, "\x00") {
		info, err := os.Lstat(filepath.Join(r.dir, path))
		if err == nil && info.Mode().IsRegular() && hasKustomization(filepath.Join(copied, filepath.Dir(path))) && !exists(filepath.Join(copied, path)) {
			if data, err := os.ReadFile(filepath.Join(r.dir, path)); err == nil { // or else its overlay says so
				errs = append(errs, root.WriteFile(path, data, 0o600))
			}
		}
	}
	return errors.Join(append(errs, root.Close())...)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func hasKustomization(folder string) bool {
	return slices.ContainsFunc(source.KustomizationNames(), func(name string) bool { return exists(filepath.Join(folder, name)) })
}

// relink points a copy's symbolic link at the copy, if its absolute target is in the work tree.
func relink(link, workTree, copied string) error {
	target, _ := os.Readlink(link) // where git may not make links, it writes files
	inside, err := filepath.Rel(workTree, target)
	if err == nil && filepath.IsAbs(target) && filepath.IsLocal(inside) {
		return errors.Join(os.Remove(link), os.Symlink(filepath.Join(copied, inside), link))
	}
	return nil
}
