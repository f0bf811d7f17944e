package chartrepo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// choose returns the index of the version that is written the same way, or else of the highest in the
// range. A prerelease counts only if the range names one.
func (r request) choose(versions []string) (int, error) {
	if i := slices.Index(versions, r.Version); i >= 0 && r.Version != "" {
		return i, nil
	}
	wanted := cmp.Or(r.Version, "*")
	constraint, err := semver.NewConstraint(wanted)
	if err != nil {
		return 0, report.Errorf(report.SpecInvalid, report.Place{},
			"%q is not a version or a range of versions", wanted)
	}
	if i := highest(versions, constraint.Check); i >= 0 {
		return i, nil
	}
	result := r.missing("has no version %s", wanted)
	if i := highest(versions, func(v *semver.Version) bool { return v.Prerelease() == "" }); i >= 0 {
		result.Suggestf("its newest version is %s", versions[i])
	}
	return 0, result
}

// highest returns -1 if no version is accepted. Like Flux, it passes over one such as 1.2.
func highest(versions []string, accept func(*semver.Version) bool) int {
	index, best := -1, (*semver.Version)(nil)
	for i, text := range versions {
		version, err := semver.NewVersion(text)
		isWhole := err == nil && strings.Count(text, ".") >= 2
		if isWhole && accept(version) && (best == nil || version.GreaterThan(best)) {
			index, best = i, version
		}
	}
	return index
}
