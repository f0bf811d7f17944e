package transform

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// Exempt has the resources that each step passes over.
type Exempt map[spec.ExemptStep]map[*resource.Resource]bool

// SelectExempt finds the resources that the entries of exempt select, as a patch's target would.
func SelectExempt(c *step.Context, entries []spec.Exemption) Exempt {
	exempt := Exempt{}
	for i, entry := range entries {
		if entry.Target == nil || len(entry.From) == 0 {
			c.Report(report.Errorf(report.SpecInvalid, entry.At, "an entry of exempt needs both target and from").
				Suggestf("write it like {target: {kind: RoleBinding}, from: [namespace]}"))
			continue
		}
		matcher, err := entry.Target.Compile()
		if err != nil {
			c.Report(report.From(err, report.SpecInvalid, entry.Target.At))
			continue
		}
		selected := c.Set.Targets(matcher)
		if len(selected) == 0 {
			result := report.Warnf(report.PatchUnmatched, entry.Target.At, "the exemption's target %s selects no resource", entry.Target)
			c.ReportUnmatched(result, matcher, "correct the target, or remove the entry")
		}
		for _, from := range entry.From {
			if exempt[from] == nil {
				exempt[from] = map[*resource.Resource]bool{}
			}
			for _, r := range selected {
				exempt[from][r] = true
				c.Checks.Exempted(r, &entries[i])
			}
		}
	}
	return exempt
}
