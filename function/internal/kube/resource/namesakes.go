package resource

// Namesakes returns the pairs with one id that RemoveDuplicates has just let stay.
func (s *Set) Namesakes() (pairs []Duplicate) {
	if s.renamed = nil; !s.unchecked {
		return nil
	}
	holders := map[ID]*Resource{}
	for _, r := range s.All() {
		if first := holders[r.key]; first != nil {
			pairs = append(pairs, Duplicate{first, r})
		} else {
			holders[r.key] = r
		}
	}
	return pairs
}

// NewNamesakes returns the pairs to which renames have given one id, since the last call of
// it or of Namesakes.
func (s *Set) NewNamesakes() (pairs []Duplicate) {
	seen := make(map[ID]bool, len(s.renamed))
	for _, r := range s.renamed {
		if r.removed || seen[r.key] {
			continue
		}
		seen[r.key] = true
		if others := s.Named(r.key, func(other *Resource) bool { return other != r && other.key == r.key }); len(others) > 0 {
			pairs = append(pairs, Duplicate{others[0], r})
		}
	}
	s.renamed = nil
	return pairs
}
