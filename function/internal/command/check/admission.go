package check

import (
	"bytes"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/verify/policy"
)

// admission holds builds until all are done, since the policies of one judge the others of its cluster.
type admission struct {
	*validation
	clusters map[gitops.Cluster][]int
	builds   []*policy.Build // nil for one that no rule can reach
}

func newAdmission(v *validation) *admission {
	a := &admission{validation: v, builds: make([]*policy.Build, len(v.targets))}
	for i, target := range v.targets {
		collect.Append(&a.clusters, target.Cluster(), i)
	}
	return a
}

// add takes the output of one build. Builds may call it at the same time.
func (a *admission) add(build int, resources []*resource.Resource) {
	if a.validator == nil {
		return
	}
	if b := policy.NewBuild(resources); b.HasRules || len(a.clusters[a.targets[build].Cluster()]) > 1 {
		a.builds[build] = b
	}
}

// finish adds to the outcome of each build what the rules of its cluster say of it.
func (a *admission) finish(found *fleet.Fleet, done findings) {
	if !slices.ContainsFunc(a.builds, func(b *policy.Build) bool { return b != nil && b.HasRules }) {
		return
	}
	sameCluster := found.Inventory(done.parts()).SameCluster()
	peers := make([][]*policy.Build, len(a.builds))
	for i, b := range a.builds {
		for _, j := range a.clusters[a.targets[i].Cluster()] {
			if j != i && b != nil && a.builds[j] != nil && sameCluster(done.builds[i].part, done.builds[j].part) {
				peers[i] = append(peers[i], a.builds[j])
			}
		}
	}
	var cache policy.Cache
	parallel.Each(len(a.builds), 1, func(i int) bool {
		if a.builds[i] != nil {
			results := a.validator.Admit(&cache, a.builds[i], peers[i]...)
			a.outcomes[i].Results = append(a.outcomes[i].Results, results...)
		}
		return true
	})
}

// withPeers adds to some targets the others of their clusters, if a file seems to have a policy.
// Any of those may have a rule for them, or break one of theirs.
func withPeers(version fleet.Version, found *fleet.Fleet, targets []fleet.Target) []fleet.Target {
	clusters := collect.Set(targets, fleet.Target.Cluster)
	all := collect.Filter(found.Targets, func(t fleet.Target) bool { return clusters[t.Cluster()] })
	files := found.Tree.Files()
	hasRule := func(file string) bool {
		return isManifest(file) && slices.ContainsFunc(policy.Marks, func(mark string) bool {
			return bytes.Contains(files.Text(file, source.Skimmed), []byte(mark))
		})
	}
	if !version.Validate || len(all) == len(targets) {
		return targets
	}
	top, _ := files.Top(".")
	names, _ := files.Below(top) // the search for overlays reports a folder that cannot be listed
	if slices.ContainsFunc(names, hasRule) {
		return all
	}
	return targets
}
