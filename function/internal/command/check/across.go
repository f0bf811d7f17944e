package check

import (
	"context"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/inventory"
)

// addAcross adds the problems that no single build shows, unless a build has one at the same line.
func (f *findings) addAcross(deployed *inventory.Inventory, policy report.Policy) {
	f.deployed = deployed
	stale := map[site]bool{}
	for _, r := range f.all() {
		if r.Code == report.ReferenceStale || r.Code == report.ReferenceBroken || r.Code == report.ReferenceMissing {
			r.Code = report.ReferenceMissing
			stale[siteOf(r)] = true
		}
	}
	problems := slices.DeleteFunc(deployed.Problems(), among(stale))
	for i, r := range problems { // only here is it known that a change has removed a chart's values
		if r.Code == report.ReferenceMissing && f.needsValuesAt(r.Place) {
			problems[i].Severity = report.Error
		}
	}
	f.others = append(f.others, policy.Apply(problems)...)
}

func (f *findings) needsValuesAt(at report.Place) bool {
	isThere := func(ref gitops.Reference) bool { return ref.At.String() == at.String() && ref.At.Column == at.Column }
	return slices.ContainsFunc(f.builds, func(b build) bool { return slices.ContainsFunc(b.target.Needs, isThere) })
}

func (f *findings) parts() []*inventory.Part {
	return collect.Filter(collect.Map(f.builds, func(b build) *inventory.Part { return b.part }),
		func(p *inventory.Part) bool { return p != nil }) // a check that is interrupted lacks some
}

// compareInventories returns what is deployed now, with the earlier version in it, or nil if the
// change does not bear on Flux or Argo CD. It builds the other targets of the clusters that the
// change reaches, and the rest only if a reference may depend on them.
func compareInventories(
	ctx context.Context, c fleet.Comparison, before, after *fleet.Fleet, now findings,
) *inventory.Inventory {
	isMentioned := func(file string) bool { return isManifest(file) && before.MentionsController(file) }
	if !after.HasObjects() && !slices.ContainsFunc(now.parts(), (*inventory.Part).HasReferences) &&
		!slices.ContainsFunc(c.Changes.Paths(), isMentioned) {
		return nil
	}
	isBuilt := collect.Set(now.builds, func(b build) string { return b.Path })
	unchanged := collect.Filter(after.Targets, func(t fleet.Target) bool { return !isBuilt[t.Name] })
	isUnchanged := collect.Set(unchanged, func(t fleet.Target) string { return t.Name })
	former := collect.Filter(before.Targets, func(t fleet.Target) bool { return !isUnchanged[t.Name] })
	later, earlier := now.parts(), c.Before.Builder.Parts(ctx, former)

	clusters := collect.Set(slices.Concat(later, earlier), (*inventory.Part).Cluster)
	for _, file := range c.Changes.Paths() { // it may hold objects that no build reads
		clusters[gitops.Cluster{Home: path.Dir(file)}] = true
	}
	unchanged = slices.DeleteFunc(unchanged, fleet.Target.IsChart) // a change does not pay for the charts beyond it
	isPeer := collect.Group(unchanged, func(t fleet.Target) bool { return clusters[t.Cluster()] })
	join := func(targets []fleet.Target) *inventory.Inventory {
		same := c.After.Builder.Parts(ctx, targets)
		later, earlier = append(later, same...), append(earlier, same...)
		deployed := after.Inventory(later)
		deployed.Earlier = before.Inventory(earlier)
		return deployed
	}
	if deployed := join(isPeer[true]); len(isPeer[false]) == 0 || !deployed.NeedsAll() {
		return deployed
	}
	return join(isPeer[false])
}
