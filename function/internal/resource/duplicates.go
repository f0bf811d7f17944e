package resource

import (
	"hash/maphash"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// claim is a resource's hold on its key. A local-config resource holds it within its layer only.
type claim struct {
	key   ID
	layer *Layer
}

// DropDuplicates reports each resource whose id an earlier one has, and goes on without it.
func (s *Set) DropDuplicates() {
	if !s.unchecked {
		return
	}
	all := s.All()
	// Namesakes that may stay are looked at again, since a step can end their being local-config.
	if s.unchecked = mayRepeat(all); !s.unchecked {
		return
	}
	holders := make(map[claim]*Resource, len(all))
	for _, r := range all {
		if r.LocalConfig() {
			s.claim(holders, claim{r.key, r.Layer.Home()}, r)
		}
	}
	anyLocal := len(holders) > 0
	for _, r := range all {
		if anyLocal && r.LocalConfig() {
			continue
		}
		if local := holders[claim{r.key, r.Layer.Home()}]; local != nil {
			s.reportDuplicate(local, r)
			s.Remove(local)
		}
		s.claim(holders, claim{key: r.key}, r)
	}
}

// mayRepeat is a quick look for two equal keys, as nearly always there are none.
func mayRepeat(resources []*Resource) bool {
	seed, seen := maphash.MakeSeed(), make(map[uint64]struct{}, len(resources))
	for _, r := range resources {
		seen[maphash.Comparable(seed, [...]string{r.key.Kind, r.key.Namespace, r.key.Name})] = struct{}{}
	}
	return len(seen) < len(resources)
}

func (s *Set) claim(holders map[claim]*Resource, c claim, r *Resource) {
	switch holder := holders[c]; {
	case holder == nil:
		holders[c] = r
	case !r.CanStandBeside(holder):
		s.reportDuplicate(holder, r)
		s.Remove(r)
	}
}

// reportDuplicate reports two resources with one id, at the line that is most to blame.
func (s *Set) reportDuplicate(first, second *Resource) {
	result := report.Errorf(report.ResourceDuplicate, s.blame(first, second), "%s is defined twice", second).About(second.Ref(), "")
	for i, r := range []*Resource{first, second} {
		was := ""
		if original := r.Names()[0]; original != r.id.QualifiedName() {
			was = " as " + original
		}
		result.Notef(r.At(), "%s is written here%s, and comes through %s", [...]string{"one", "the other"}[i], was, r.Layer.Chain())
	}
	if entry := s.entryOf(first); first.Layer.Chain() == second.Layer.Chain() && first.At() == second.At() && entry != result.Place {
		result.Notef(entry, "it is first included here")
	}
	if first.At() == second.At() {
		result.Suggestf("include it once, or give each use its own namePrefix, nameSuffix or namespace")
	} else {
		result.Suggestf("rename one of the two, or list the later one under patches")
	}
	s.Report(result)
}

// blame finds the rename in this layer that made two ids one, or else the entry that brought the
// second resource, so that a whole base included twice is one result.
func (s *Set) blame(first, second *Resource) report.Place {
	home := s.Layer.Home()
	for _, r := range []*Resource{second, first} {
		if r.renamedIn == home && r.renamedAt.File != nil {
			return r.renamedAt
		}
	}
	return s.entryOf(second)
}

// entryOf returns the line of this layer through which a resource came.
func (s *Set) entryOf(r *Resource) report.Place {
	entry := r.Entry
	for layer := r.Layer; layer != s.Layer && layer != s.Layer.Home() && layer.Parent != nil; layer = layer.Parent {
		entry = layer.IncludedAt
	}
	return entry
}
