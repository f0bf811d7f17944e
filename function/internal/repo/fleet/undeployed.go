package fleet

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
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
	if !found {
		return target
	}
	if target.Undeployed = !repository.Roots[folder]; target.Undeployed {
		target.PostProcess = func(output *engine.Output) { ExcuseIncomplete(output.Results) }
	}
	if repository.ReadsAnyFile && (target.Undeployed || slices.ContainsFunc(repository.LeftAlone, mayBuildAnyFolder)) {
		target.Dir = dir.ReadingBelow(repository.top)
	}
	return target
}

// mayBuildAnyFolder reports whether an object's source may be a copy of this repository, such as
// an OCI artifact or the upstream of a fork.
func mayBuildAnyFolder(o gitops.LeftAlone) bool {
	return o.Reason == gitops.OtherSource || o.Reason == gitops.OtherRepository
}

// curedByObject are the problems of a finished build that an object's patches or namespace may cure.
var curedByObject = []report.Code{
	report.ResourceRejected, report.PolicyWarning,
	report.ReferenceStale, report.ReferenceBroken, report.SelectorBroken, report.NamespaceMismatch,
}

// ExcuseIncomplete makes info of the warnings of an undeployed target that an object may cure.
func ExcuseIncomplete(results report.Results) {
	for i, r := range results {
		if r.Severity == report.Warning && slices.Contains(curedByObject, r.Code) {
			results[i].Severity = report.Info
			results[i].Notef(report.Place{},
				"no Flux or Argo CD object is known to deploy this overlay, and one may complete it")
		}
	}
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
