package check

import (
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

// Baseline says what a check left out because an earlier version has it too.
type Baseline struct {
	Ref string `json:"ref"`
	// Unreached counts the overlays that were not built, and Known the problems that are not shown.
	Unreached int `json:"unreachedOverlays"`
	Known     int `json:"knownProblems"`
}

// RunSince checks the overlays that the changes reach, and reports the problems that are new.
func RunSince(ctx context.Context, c fleet.Comparison, paths []string) *Report {
	before, after := c.Find(ctx, paths)
	changes := c.Changes.With(nil, append(addedManifests(c), droppedManifests(before, after, c.Changes)...))
	changes.Everything = changes.Everything || changesCRD(c)
	reached := reachedTargets(before, after, changes)
	now := inspect(ctx, c.After, after, withPeers(c.After, after, reached), subjectsOf)
	if len(now.builds) < len(after.Targets) {
		files := DefiningFiles(after, now.undefined)
		changes = changes.With(files, nil)
		changes.Everything = changes.Everything || now.buildsOtherCRDs(ctx, c.Before, before, reached)
		if len(files) > 0 || changes.Everything {
			reached = reachedTargets(before, after, changes)
			now = inspect(ctx, c.After, after, withPeers(c.After, after, reached), subjectsOf)
		}
	}

	c.Changes = changes
	if deployed := compareInventories(ctx, c, before, after, now); deployed != nil {
		now.addAcross(deployed, c.After.Policy)
	}
	known := now.keepNew(ctx, c, before, after)
	checked := now.report(after)
	checked.Since = &Baseline{Ref: c.Ref, Unreached: len(after.Targets) - len(now.builds), Known: known}
	return checked
}

// NewFailures returns what fails the builds of some targets, and did not at the commit.
func NewFailures(
	ctx context.Context, c fleet.Comparison, before, after *fleet.Fleet, targets []fleet.Target,
) []report.Build {
	c.Before.Validate, c.After.Validate = false, false
	now := inspect(ctx, c.After, after, targets, subjectsOf)
	now.others = nil
	now.keepNew(ctx, c, before, after)
	return collect.Map(now.builds, func(b build) report.Build {
		return report.Build{Path: b.Path, Results: b.Results.Errors()}
	})
}

// keepNew removes the problems that the commit has too, and counts them.
func (f *findings) keepNew(ctx context.Context, c fleet.Comparison, before, after *fleet.Fleet) int {
	problems := f.all()
	if len(problems) == 0 {
		return 0
	}
	targets := withPeers(c.Before, before, witnesses(before, after, c.Changes, problems))
	earlier := inspect(ctx, c.Before, before, targets, subjectsOf)
	// A file that no kustomization named was unused then too, even if a failed build kept that from being said.
	unused := unusedFiles(before, before.Layers(targets...), completeLayers(before, earlier.builds))
	earlier.others = append(earlier.others, c.Before.Policy.Apply(unused)...)
	if f.deployed != nil {
		earlier.addAcross(f.deployed.Earlier, c.Before.Policy)
	}
	return f.dropKnown(earlier, c, before, after)
}

// reachedTargets includes a base that is now built alone, since its last overlay is gone.
func reachedTargets(before, after *fleet.Fleet, changes *fleet.Changes) []fleet.Target {
	reached := fleet.ReachedNames(before, after, changes)
	return slices.DeleteFunc(slices.Clone(after.Targets), func(target fleet.Target) bool {
		_, wasTarget := slices.BinarySearchFunc(before.Targets, target, fleet.ByName)
		return wasTarget && !reached[target.Name]
	})
}

// addedManifests returns the new files that would be reported if no kustomization lists them.
func addedManifests(c fleet.Comparison) []string {
	return slices.DeleteFunc(c.Changes.Paths(), func(path string) bool {
		return !isManifest(path) || c.Before.Files().Exists(path)
	})
}

// droppedManifests returns the files that a layer no longer lists, which may leave them unused.
func droppedManifests(before, after *fleet.Fleet, changes *fleet.Changes) []string {
	var dropped []string
	reach := before.Reach(changes)
	for _, dir := range before.Folders {
		if !reach.Includes(fleet.FolderTarget(dir)) {
			continue
		}
		listed := map[string]bool{}
		if now, ok := after.Lookup(dir.Path()); ok {
			for _, file := range after.NamedFiles(now.Dir) {
				listed[file] = true
			}
		}
		for _, file := range before.NamedFiles(dir) {
			if isManifest(file) && !listed[file] {
				dropped = append(dropped, file)
			}
		}
	}
	return dropped
}

// witnesses returns the earlier targets that could have raised some problems. They may lie beyond
// the changes: a new overlay raises the old problems of its base, as the other overlays did.
func witnesses(before, after *fleet.Fleet, changes *fleet.Changes, problems report.Results) []fleet.Target {
	var files, unused []string
	for _, problem := range problems {
		switch {
		case !problem.Place.IsLocal():
		case problem.Code == report.FileUnused:
			unused = append(unused, problem.Place.Path())
		default:
			files = append(files, problem.Place.Path())
		}
	}
	reached := fleet.ReachedNames(before, after, changes.With(files, unused))
	return slices.DeleteFunc(slices.Clone(before.Targets), func(target fleet.Target) bool { return !reached[target.Name] })
}

func (f *findings) all() report.Results {
	results := slices.Clone(f.others)
	for _, b := range f.builds {
		results = append(results, b.Results...)
	}
	return results
}
