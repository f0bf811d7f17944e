package check

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

// dropKnown removes the problems that the earlier findings have too, and counts them. An overlay is
// compared with its earlier self. One that has none is compared with all, since it raises the old
// problems of its bases.
func (f *findings) dropKnown(earlier findings, c fleet.Comparison, before, after *fleet.Fleet) int {
	m := matcher{before: c.Before.Files(), after: c.After.Files(), lines: map[*report.File][]string{}}
	oldText, dropped := earlierText{matcher: m, entries: map[string]map[string]bool{}}, map[site]bool{}
	drop := func(results report.Results, isKnown func(report.Result) bool) report.Results {
		return slices.DeleteFunc(results, func(r report.Result) bool {
			if !isKnown(r) {
				return false
			}
			dropped[siteOf(r)] = true
			return true
		})
	}

	selves := map[string]*build{}
	for i, b := range earlier.builds {
		selves[b.Path] = &earlier.builds[i]
	}
	added := slices.DeleteFunc(slices.Clone(f.builds), func(b build) bool { return selves[b.Path] != nil })
	knownToAny := among(m.known(append(slices.Clip(earlier.builds), earlier.withoutBuild()), append(added, f.withoutBuild())))
	f.others = drop(f.others, knownToAny)
	gone := collect.Filter(earlier.builds, func(b build) bool { return len(b.errors) > 0 && !has(after, b.Path) })
	for i := range f.builds {
		b := &f.builds[i]
		was := selves[b.Path]
		if was == nil || len(b.Results) == 0 {
			failsAnew := len(b.errors) > 0 && !has(before, b.Path) && !m.takeFormerSelf(*b, &gone)
			if b.Results = drop(b.Results, knownToAny); failsAnew && !b.Results.Failed() {
				b.Results = slices.Concat(b.errors, b.Results)
			}
			continue
		}
		b.Results = drop(b.Results, among(m.known([]build{*was}, []build{*b})))
		switch {
		case len(was.errors) == 0 && !b.Results.Failed(): // it fails now, even if it had a warning at the same line
			b.Results = slices.Concat(b.errors, b.Results)
		case len(b.errors) < len(was.errors): // the errors that are mended kept warnings from being raised
			isError := among(collect.Set(b.errors, siteOf))
			b.Results = drop(b.Results, func(r report.Result) bool { return !isError(r) && oldText.has(r.Place) })
		}
	}
	for _, r := range f.all() {
		delete(dropped, siteOf(r))
	}
	return len(dropped)
}

func has(found *fleet.Fleet, name string) bool {
	_, ok := found.Lookup(name)
	return ok
}

// takeFormerSelf reports whether an overlay with a new name failed in the same way under its old one.
// Each of the overlays that are gone stands for one new name.
func (m matcher) takeFormerSelf(b build, gone *[]build) bool {
	i := slices.IndexFunc(*gone, func(was build) bool {
		known := m.known([]build{was}, []build{b})
		return !slices.ContainsFunc(b.errors, func(r report.Result) bool { return !known[siteOf(r)] })
	})
	if i >= 0 {
		*gone = slices.Delete(*gone, i, i+1)
	}
	return i >= 0
}

// withoutBuild returns the results that come from no build, in the form of one.
func (f findings) withoutBuild() build { return build{Build: report.Build{Results: f.others}} }

func among(sites map[site]bool) func(report.Result) bool {
	return func(r report.Result) bool { return sites[siteOf(r)] }
}

// earlierText has the YAML entries of the earlier version's files, by path.
type earlierText struct {
	matcher
	entries map[string]map[string]bool
}

// has reports whether the entry at a place of the later version was in that file already.
func (t earlierText) has(at report.Place) bool {
	if !at.IsLocal() || at.SourceLine() == 0 || at.SourceLine() > len(t.linesOf(at.File)) {
		return false
	}
	if t.entries[at.Path()] == nil {
		text := t.before.Text(at.Path(), source.Exact) // a file that is new has no entries
		entries, lines := map[string]bool{}, strings.Split(string(text), "\n")
		for i := range lines {
			entries[entryAt(lines, i)] = true
		}
		t.entries[at.Path()] = entries
	}
	return t.entries[at.Path()][entryAt(t.linesOf(at.File), at.SourceLine()-1)]
}
