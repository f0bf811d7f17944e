package values

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mostSearches bounds the searches for a nearest name, each of which compares all names.
const mostSearches = 200

// stray is a ${name} that stands for no value.
type stray struct {
	name  string
	at    report.Place
	scope *Scope
	// inSetter is set if it is in a kpt-set comment, where the names of outer layers count too.
	inSetter bool
}

func (s *Scope) noteStray(name string, in *node.Node, inSetter bool) {
	b := s.build
	isNoted := func(other stray) bool { return other.name == name && (inSetter || other.at == in.Origin()) }
	if len(b.strays) < mostSearches && !slices.ContainsFunc(b.strays, isNoted) {
		b.strays = append(b.strays, stray{name, in.Origin(), s, inSetter})
	}
}

// Finish reports the slips that only a whole build shows.
func (b *Build) Finish() {
	failed := b.log.Failed()
	for _, s := range b.strays {
		b.checkStray(s)
	}
	wanted, searches := slices.Sorted(maps.Keys(b.wanted)), 0
	for _, d := range b.declarations {
		// Only its use tells whether a value is a Secret's, so one that may not have got there is hidden.
		if failed || !d.used || b.secrets[d.name()] {
			conceal(d.key, d.value)
		}
		if d.used && d.isFlag {
			b.log.Report(portable.Infof(d.key.Origin(), "kustomize has no --set").
				Suggestf("for both, write the value where it is used"))
		}
		if d.used || d.isContext {
			continue
		}
		meant := ""
		if searches++; searches <= mostSearches && !b.wanted[d.name()] {
			meant = report.Nearest(d.name(), wanted)
		}
		if !failed || meant != "" { // an error may have kept out what uses it
			b.reportUnused(d, meant)
		}
	}
}

func (b *Build) reportUnused(d *declaration, meant string) {
	result := report.Warnf(report.ValueUnused, d.key.Origin(), "nothing uses the value %s", d.name())
	if meant == "" {
		result.Suggestf("remove it; a ${%s} is filled only in a kustomization that declares it, and its patches",
			d.name())
	}
	b.log.Report(result.Propose(d.name(), meant))
}

// checkStray warns of a name that is probably a declared one, misspelt.
func (b *Build) checkStray(s stray) {
	names := s.scope.names
	for outer := s.scope.outer; s.inSetter && outer != nil; outer = outer.outer {
		names = slices.Concat(names, outer.names)
	}
	meant := report.Nearest(s.name, names)
	if meant == "" {
		return
	}
	if d := s.scope.resolve(meant).chain[0]; isSlipOf(s.name, meant) || !d.used && !d.isContext {
		b.log.Report(report.Warnf(report.ValueUnknown, s.at, "${%s} is left as it is, since this layer has no value %s",
			s.name, s.name).Propose("${"+s.name+"}", "${"+meant+"}"))
	}
}

// isSlipOf reports whether a name that is near another is more likely a slip than another program's variable.
func isSlipOf(name, meant string) bool {
	const longEnough = 6
	edits := report.Distance(name, meant)
	isUpper := func(text string) bool { return text == strings.ToUpper(text) }
	letters := func(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
	return isUpper(name) == isUpper(meant) && !strings.ContainsAny(name, ":=#%/") &&
		(edits <= 1 || edits == 2 && len(name) >= longEnough || slices.Equal(letters(name), letters(meant)))
}
