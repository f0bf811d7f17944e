package diff

import (
	"context"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/check"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const doesNotBuild = "it does not build"

// candidate is a target or a layer that the changes reach, with how its builds differ.
type candidate struct {
	name string
	// before and after are nil in a version that lacks it.
	before, after *fleet.Target
	// isLayer is set for a folder that is built only as part of others, in both versions.
	isLayer bool

	Overlay
	// moved are the objects that come from another folder, as the updates that a cluster sees.
	moved   []Resource
	results report.Results
	// failsStrictly is set if its build has warnings that count as errors.
	failsStrictly bool
}

// CompareVersions builds, in both versions, each target below the paths that the changes reach.
// It returns those that differ or could not be compared, and the results that say why not.
// The later version's policy applies, since it is too late to fix the earlier one.
func CompareVersions(ctx context.Context, c fleet.Comparison, paths []string) (Changes, report.Results) {
	// What the later version excludes is left out of both, or it would seem to be gone. A folder that
	// it no longer lists is compared with itself, and is gone only if it was deleted.
	c.Before.Exclude = c.After.Exclude
	if len(c.After.Overlays) == 0 {
		c.Before.Overlays = nil
	} else {
		c.Before.Overlays = slices.Concat(c.Before.Overlays, c.After.Overlays)
	}
	before, after := c.Find(ctx, paths)
	candidates := joinMovedApps(reachedCandidates(before, after, c.Changes), before, after)
	c.After.Builder.Each(ctx, len(candidates), func(i int) { candidates[i].compare(c) })
	noteRemovals(candidates, after)
	builds := newWarnings(ctx, c, before, after, candidates)
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool {
		return len(c.Resources) == 0 && (c.NotCompared == "" || c.isLayer) // a base need not build alone
	})

	var changes Changes
	candidates = withoutRedundantLayers(candidates, before, after)
	noteMoves(candidates, c.After.Policy)
	problems := append(searchProblems(before, after, c.Changes), noteTransitions(candidates, c.After, after)...)
	for _, shown := range candidates {
		changes, builds = append(changes, shown.Overlay), append(builds, report.Build{Path: shown.name, Results: shown.results})
	}
	return changes, append(c.After.Policy.Apply(problems), report.Merge(builds)...)
}

// newWarnings returns the warnings that count as errors, unless the commit has them too.
func newWarnings(ctx context.Context, c fleet.Comparison, before, after *fleet.Fleet, all []*candidate) []report.Build {
	failing := collect.Filter(all, func(c *candidate) bool { return c.failsStrictly })
	if len(failing) == 0 {
		return nil
	}
	targets := collect.Map(failing, func(c *candidate) fleet.Target { return *c.after })
	return check.NewFailures(ctx, c, before, after, targets)
}

// searchProblems returns what may keep a changed overlay from being found.
func searchProblems(before, after *fleet.Fleet, changes *fleet.Changes) report.Results {
	problems := slices.DeleteFunc(slices.Clone(after.Results), func(r report.Result) bool {
		return r.Place.File != nil && !changes.Touches(r.Place.Path())
	})
	for _, path := range slices.Sorted(maps.Keys(after.EmptyPaths)) {
		if _, wasEmpty := before.EmptyPaths[path]; wasEmpty { // a misspelt path must not pass for unchanged
			problems = append(problems, after.EmptyPaths[path])
		}
	}
	return problems
}

func reachedCandidates(before, after *fleet.Fleet, changes *fleet.Changes) []*candidate {
	isTarget := collect.Set(slices.Concat(before.Targets, after.Targets), func(t fleet.Target) string { return t.Name })
	var candidates []*candidate
	for _, name := range slices.Sorted(maps.Keys(fleet.ReachedNames(before, after, changes))) {
		c := &candidate{name: name, before: lookup(before, name), after: lookup(after, name)}
		c.isLayer = !isTarget[name] && !before.IsNamed(name) && !after.IsNamed(name)
		// A layer that is new or gone may only have taken over resources from another.
		if !c.isLayer || c.before != nil && c.after != nil {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func lookup(found *fleet.Fleet, name string) *fleet.Target {
	if target, ok := found.Lookup(name); ok {
		return &target
	}
	return nil
}

func (c *candidate) compare(versions fleet.Comparison) {
	policy := versions.After.Policy
	old, now := &engine.Output{}, &engine.Output{}
	if c.before != nil {
		c.Before, c.App = c.before.Path(), c.before.App()
	}
	if c.after != nil {
		c.After, c.App = c.after.Path(), c.after.App()
		now = versions.After.Builder.Build(*c.after)
	}
	if c.results = now.Results.Errors(); len(c.results) > 0 {
		c.NotCompared = doesNotBuild
		return
	}
	// A layer's warnings are raised by the targets that include it, if they are true there.
	c.failsStrictly = !c.isLayer && policy.Apply(now.Results).Failed()
	if c.before != nil {
		old = versions.Before.Builder.Build(*c.before)
	}
	if failures := old.Results.Errors(); len(failures) > 0 {
		// Only a warning, as a commit that fixes an overlay should not fail for it.
		c.NotCompared = "it does not build at " + versions.Ref
		cause, at := failures[0], report.InFile(c.name+"/")
		if c.before.Place.File != nil {
			at.File.Path = c.before.Place.Path()
		}
		warning := report.Warnf(cause.Code, at, "this overlay is not compared, since %s", c.NotCompared).Notef(cause.Place, "%s", cause.Message)
		c.results = policy.Apply(report.Results{*warning})
		return
	}
	if fleet.ReleaseSkipped(old) || fleet.ReleaseSkipped(now) {
		c.NotCompared = "it can be rendered only in its cluster"
		return
	}
	target, _ := validate.ParseVersion(versions.After.Builder.Options.KubeVersion) // the command has checked it
	c.Resources = Compare(old.Resources, now.Resources, target)
	c.noteUpdates()
	c.results = policy.Apply(append(RefusedUpdates(c.Resources), c.staleChart(versions.Changes)...))
	c.Resources = append(c.redirectedObject(target), c.Resources...)
}

// redirectedObject returns the change to an object that now deploys to another cluster, if a person
// applies it. No build has such an object, and its own may be just as before.
func (c *candidate) redirectedObject(target validate.Version) []Resource {
	if !isApp(c.before) || !isApp(c.after) {
		return nil
	}
	old, now := c.before.Site, c.after.Site
	isFirstSource := c.after.Source == now.Object.Builds[0].Source
	if old.Cluster.Destination == now.Cluster.Destination || !now.IsHandApplied() || !isFirstSource {
		return nil
	}
	alone := func(doc *node.Node) []*resource.Resource {
		set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{})
		return []*resource.Resource{set.Add(doc, doc.Origin())}
	}
	return Compare(alone(old.Object.Doc), alone(now.Object.Doc), target)
}

// staleChart returns the warning for an edit to a chart that its controller will not pick up, if there is one.
func (c *candidate) staleChart(changes *fleet.Changes) report.Results {
	if len(c.Resources) == 0 || c.before == nil || c.after == nil ||
		!slices.ContainsFunc(c.after.Reads, changes.Touches) {
		return nil
	}
	if old, now := c.before.Package, c.after.Package; old != nil && now != nil && old.Key == now.Key {
		return report.Results{*now.Stale}
	}
	return nil
}

// noteUpdates asks the controller, if there is one, how it updates each resource.
func (c *candidate) noteUpdates() {
	for i := range c.Resources {
		if r := &c.Resources[i]; r.inPlace && isApp(c.after) {
			r.update = c.after.Apply.Update(r.old.Root(), r.now.Root())
		}
	}
}
