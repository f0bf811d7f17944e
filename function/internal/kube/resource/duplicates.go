package resource

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// claim is a resource's hold on its key. A local-config resource holds it within its layer only.
type claim struct {
	key   ID
	layer *Layer
}

// Duplicate is two resources with one id.
type Duplicate struct{ First, Second *Resource }

// RemoveDuplicates removes one of each two resources that have the same id, and returns the pairs.
func (s *Set) RemoveDuplicates() (duplicates []Duplicate) {
	if !s.unchecked {
		return nil
	}
	all := s.All()
	// Equal ids that are allowed now are checked again later, since a step can remove local-config.
	if s.unchecked = mayRepeat(all); !s.unchecked {
		return nil
	}
	holders := make(map[claim]*Resource, len(all))
	hold := func(c claim, r *Resource) {
		switch holder := holders[c]; {
		case holder == nil:
			holders[c] = r
		case !r.MayShareID(holder):
			duplicates = append(duplicates, Duplicate{holder, r})
			s.Remove(r)
		}
	}
	for _, r := range all {
		if r.LocalConfig() {
			hold(claim{r.key, r.Layer.Owner()}, r)
		}
	}
	anyLocal := len(holders) > 0
	for _, r := range all {
		if anyLocal && r.LocalConfig() {
			continue
		}
		if local := holders[claim{r.key, r.Layer.Owner()}]; local != nil {
			duplicates = append(duplicates, Duplicate{local, r})
			s.Remove(local)
		}
		hold(claim{key: r.key}, r)
	}
	return duplicates
}

// mayRepeat is a quick look for two equal keys, as nearly always there are none.
func mayRepeat(resources []*Resource) bool {
	seen := make(map[uint64]struct{}, len(resources))
	for _, r := range resources {
		seen[r.hash] = struct{}{}
	}
	return len(seen) < len(resources)
}

// IsCopyOf reports whether two resources would be printed alike.
func (r *Resource) IsCopyOf(other *Resource) bool {
	return r.NeedsHash == other.NeedsHash && node.Equal(r.root, other.root)
}

// StandIn lets the first of two equal copies answer to the former ids of the second, which is gone.
func (s *Set) StandIn(copies Duplicate) {
	kept := copies.First
	copies.Second.standIn = kept
	kept.mergedFrom = append(append(kept.mergedFrom, copies.Second.Layer), copies.Second.mergedFrom...)
	for _, former := range copies.Second.former {
		if !slices.Contains(kept.former, former) {
			kept.former, s.indexes = append(kept.former, former), nil
		}
	}
}

// Survivor returns the resource itself, or the equal copy that stands in for it.
func (r *Resource) Survivor() *Resource {
	for r.standIn != nil {
		r = r.standIn
	}
	return r
}
