package diff

import (
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/fleet"
	"github.com/laminate-fn/laminate/function/internal/overlay"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// Trees compares the overlays of two versions of a repository.
type Trees struct {
	// Before and After read the two versions, from the same folder within each.
	Before, After fleet.Tree
	// Ref names the earlier version.
	Ref     string
	Builder fleet.Builder
	// Policy applies to the later version, since the earlier one is past mending.
	Policy report.Policy
}

// Compare builds, in both versions, each folder below the paths that is an overlay in either.
// It returns those that differ or could not be compared, and the results that say why not.
func (t Trees) Compare(ctx context.Context, paths []string) (Changes, report.Results) {
	before, after := fleet.Find(ctx, t.Before, paths, t.Builder), fleet.Find(ctx, t.After, paths, t.Builder)
	problems := slices.Concat(before.Results, after.Results)
	for _, path := range paths {
		_, wasEmpty := before.EmptyPaths[path]
		if why, empty := after.EmptyPaths[path]; empty && wasEmpty { // a misspelt path must not pass for unchanged
			problems = append(problems, why)
		}
	}

	overlays := slices.SortedFunc(slices.Values(slices.Concat(before.Targets, after.Targets)), fleet.ByName)
	overlays = slices.CompactFunc(overlays, func(a, b fleet.Target) bool { return a.Name == b.Name })
	olds, news := byName(before), byName(after)
	changes, builds := make(Changes, len(overlays)), make([]report.Build, len(overlays))
	t.Builder.Each(ctx, len(overlays), func(i int) {
		path := overlays[i].Name
		builds[i].Path = path
		changes[i], builds[i].Results = t.compare(olds[path], news[path])
	})
	changes = slices.DeleteFunc(changes, func(o Overlay) bool { return len(o.Resources) == 0 && o.NotCompared == "" })
	return changes, append(problems, report.Merge(builds)...)
}

func byName(found *fleet.Fleet) map[string]*fleet.Target {
	targets := map[string]*fleet.Target{}
	for _, dir := range found.Folders {
		targets[dir.Path()] = new(fleet.FolderTarget(dir))
	}
	for _, target := range found.Targets {
		targets[target.Name] = &target
	}
	return targets
}

func (t Trees) compare(before, after *fleet.Target) (Overlay, report.Results) {
	var changed Overlay
	old, now := &overlay.Output{}, &overlay.Output{}
	if before != nil {
		changed.Before = before.Name
	}
	if after != nil {
		changed.After, now = after.Name, t.Builder.Build(*after)
	}
	if failures := Errors(t.Policy.Apply(now.Results)); len(failures) > 0 {
		changed.NotCompared = "it does not build"
		return changed, failures
	}
	if before != nil {
		old = t.Builder.Build(*before)
	}
	if failures := Errors(old.Results); len(failures) > 0 {
		// Only a warning, as a commit that mends an overlay should not fail for it.
		changed.NotCompared = "it does not build at " + t.Ref
		cause, at := failures[0], report.Place{File: &report.File{Path: before.Name + "/"}}
		warning := report.Warnf(cause.Code, at, "this overlay is not compared, since %s", changed.NotCompared).Notef(cause.Place, "%s", cause.Message)
		return changed, t.Policy.Apply(report.Results{*warning})
	}
	changed.Resources = Compare(old.Resources, now.Resources)
	return changed, nil
}

// Errors returns the results that keep a build from being compared. The rest are check's to tell.
func Errors(results report.Results) report.Results {
	return slices.DeleteFunc(slices.Clone(results), func(r report.Result) bool { return r.Severity != report.Error })
}
