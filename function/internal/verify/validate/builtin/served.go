package builtin

import (
	"slices"
	"strings"
)

// APIVersions returns what a cluster of a minor version serves by default, in the form that a chart
// asks for: policy/v1, and policy/v1/PodDisruptionBudget.
func APIVersions(minor int) (served []string) {
	const firstWithBetasOff = 24
	for _, versions := range loadTable().kinds {
		for _, kind := range versions {
			isOff := strings.Contains(kind.Version, "alpha") ||
				strings.Contains(kind.Version, "beta") && kind.Introduced >= firstWithBetasOff
			if kind.ServedBy(minor) && !isOff {
				served = append(served, kind.APIVersion(), kind.APIVersion()+"/"+kind.Kind)
			}
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}
