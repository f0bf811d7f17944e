package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
)

// Unvalidated counts the resources for which no schema was found, over all overlays.
type Unvalidated struct {
	Resources int `json:"resources"`
	// Kinds are spelt as in Certificate.cert-manager.io, and sorted.
	Kinds []string `json:"kinds"`
}

// validation validates the builds of a check. Unlike validate.Rejections, it only warns, and it waits
// for all builds, since one overlay often has the CRDs that the others need.
type validation struct {
	validator *validate.Validator // nil if validation is off
	problems  report.Results      // with the options
	targets   []fleet.Target
	outcomes  []*validate.Outcome
}

// startValidation also makes the version's builds keep what blame needs.
func startValidation(version *fleet.Version, targets []fleet.Target) *validation {
	v := &validation{targets: targets, outcomes: make([]*validate.Outcome, len(targets))}
	if version.Validate {
		version.Builder.Options.KeepRevisions = true
		v.validator, v.problems = validate.New(version.Builder.Options.KubeVersion, version.ReadCRDs, report.Warning)
	}
	return v
}

// add validates the output of one build. Builds may call it at the same time.
func (v *validation) add(build int, resources []*resource.Resource) {
	if v.validator != nil {
		v.outcomes[build] = v.validator.Build(resources)
	}
}

// finish hands over the results of each build, and returns what is left without a schema.
func (v *validation) finish(take func(build int, results report.Results)) *Unvalidated {
	if v.validator == nil {
		return nil
	}
	v.validator.Complete(v.outcomes...)
	count, kinds := 0, map[string]bool{}
	for i, outcome := range v.outcomes {
		if outcome == nil { // the check was interrupted
			continue
		}
		if policy := v.targets[i].Apply; policy != nil && len(outcome.WithoutNamespace) > 0 {
			secrets := outcome.WithoutNamespace[0].Secrets // those of the whole build
			take(i, secrets.Redact(policy.WithoutNamespace(outcome.WithoutNamespace)))
		}
		take(i, outcome.Results)
		count += len(outcome.Unchecked)
		for _, r := range outcome.Unchecked {
			kinds[strings.TrimSuffix(r.ID().Kind+"."+r.ID().Group, ".")] = true
		}
	}
	if count == 0 {
		return nil
	}
	return &Unvalidated{Resources: count, Kinds: slices.Sorted(maps.Keys(kinds))}
}

// line is the sentence that goes before the summary, or "".
func (u *Unvalidated) line() string {
	if u == nil {
		return ""
	}
	kinds := report.FirstFew(u.Kinds, 3)
	return fmt.Sprintf("%s not validated: there is no schema for %s (see --crds)\n", report.Count(u.Resources, "resource"), report.Printable(kinds))
}
