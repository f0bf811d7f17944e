package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

// LeftAlone counts the Flux and Argo CD objects that were not built, or only in part, for one reason.
type LeftAlone struct {
	Reason  gitops.Reason `json:"reason"`
	Objects int           `json:"objects"`
}

func countLeftAlone(found *fleet.Fleet) []LeftAlone {
	byReason := collect.Group(found.LeftAlone, func(o gitops.LeftAlone) gitops.Reason { return o.Reason })
	return collect.Map(slices.Sorted(maps.Keys(byReason)), func(reason gitops.Reason) LeftAlone {
		return LeftAlone{Reason: reason, Objects: len(byReason[reason])}
	})
}

// leftAloneLine is the sentence that goes before the summary, or "".
func leftAloneLine(counts []LeftAlone) string {
	if len(counts) == 0 {
		return ""
	}
	total := 0
	var reasons []string
	for _, count := range counts {
		total += count.Objects
		reasons = append(reasons, fmt.Sprintf("%d %s", count.Objects, count.Reason))
	}
	return fmt.Sprintf("%s left alone: %s\n", report.Count(total, "object"), strings.Join(reasons, "; "))
}
