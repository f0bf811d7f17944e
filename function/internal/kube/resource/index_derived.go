package resource

import (
	"slices"
)

// Derivation gives the texts by which a step looks for resources, such as their images. It must be
// comparable, since equal ones share an index.
type Derivation interface {
	TextsOf(r *Resource) []string
}

// derivedIndex is brought up to date only when it is read, since deriving walks a whole tree.
type derivedIndex struct {
	index
	uses  int
	stale map[*Resource]bool
	// listed keeps a resource from being added again under a text that it has kept.
	listed map[listing]bool
}

type listing struct {
	r    *Resource
	text string
}

// WithText returns the resources that may have a text which starts with one of some plain patterns.
// It reports false if the whole set is quicker to go through, as it is for the first few calls.
func (s *Set) WithText(d Derivation, prefixes []string) ([]*Resource, bool) {
	const usesWorthIndexing = 4
	if len(s.list) <= few {
		return nil, false
	}
	if s.derived == nil || s.derivation != d {
		s.derivation, s.derived = d, &derivedIndex{}
	}
	x := s.derived
	if x.uses++; x.uses <= usesWorthIndexing {
		return nil, false
	}
	if x.stale == nil {
		x.stale, x.listed = map[*Resource]bool{}, map[listing]bool{}
		for _, r := range s.list {
			x.stale[r] = true
		}
	}
	for r := range x.stale {
		for _, text := range d.TextsOf(r) {
			if !x.listed[listing{r, text}] {
				x.listed[listing{r, text}] = true
				x.add(indexKey{text}, r)
			}
		}
	}
	x.stale = map[*Resource]bool{} // clear would keep the map's size, and the time to range over it
	found := slices.Concat(x.lists(lookup{prefixes: prefixes})...)
	return slices.Compact(inOrder(slices.DeleteFunc(found, (*Resource).Removed))), true
}

func (x *derivedIndex) markStale(r *Resource) {
	if x != nil && x.stale != nil {
		x.stale[r] = true
	}
}
