package fleet

import (
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

// deployedRepository is one that Flux or Argo CD deploys from.
type deployedRepository struct {
	top *source.Dir
	*gitops.Found
}

// folderTarget returns the target of a folder that no object builds. Where objects build others, it
// is most likely an app that is switched off, unless it holds objects or the user has named it.
func (f *Fleet) folderTarget(dir *source.Dir) Target {
	target, folder := FolderTarget(dir), dir.Path()
	if len(f.deployed) == 0 || !f.holdsFolder(dir) || f.IsNamed(folder) || f.isListed(folder) {
		return target
	}
	top, _ := f.Tree.Files().Top(folder)
	repository, found := f.deployed[top]
	if !found || repository.Roots[folder] {
		return target
	}
	target.Undeployed = true
	if repository.ReadsAnyFile {
		target.Dir = dir.ReadingBelow(repository.top)
	}
	return target
}

// noteSwitchedOff drops the warning of each unlisted object whose file an earlier version has too.
// It was either taken off its list, which is how an app is switched off, or is an old problem.
func (f *Fleet) noteSwitchedOff(earlier Tree) {
	for i, object := range f.Unlisted {
		if earlier.Files().Exists(object.Place.Path()) {
			f.Unlisted[i].Warning = nil
		}
	}
}
