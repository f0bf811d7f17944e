package resource

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// indexID says what an index is keyed by. An index is built when a step first needs it.
type indexID struct {
	by  indexedField
	key string // of the label or annotation
}

type indexedField uint8

const (
	byName indexedField = iota
	byNameInNamespace
	byNamespace
	byKind
	byLabel
	byAnnotation
)

// indexKey is a value of the indexed field. Only byNameInNamespace needs the second string.
type indexKey [2]string

// index lists the resources that have or once had each indexKey. Nothing is ever taken out, so
// whoever reads it checks each candidate.
type index map[indexKey][]*Resource

// valueIn returns the label or annotation that the index is keyed by.
func (f indexID) valueIn(root *node.Node) *node.Node {
	if f.by == byLabel {
		return root.Get("metadata", "labels", f.key)
	}
	return root.Get("metadata", "annotations", f.key)
}

func (x index) addResource(f indexID, r *Resource) {
	if f.by < byLabel {
		for _, former := range r.former {
			x.addID(f, r, r.KeyWhen(former))
		}
	}
	x.addChanges(f, r, nil, true)
}

// addChanges adds the terms that a resource has gained since its tree was old.
func (x index) addChanges(f indexID, r *Resource, old *node.Node, renamed bool) {
	switch {
	case f.by >= byLabel:
		if value := f.valueIn(r.root); value != nil && value != f.valueIn(old) {
			x.add(indexKey{value.Text()}, r)
		}
	case renamed:
		x.addID(f, r, r.key)
		if r.ClusterScoped() && r.id.Namespace != "" {
			x.addID(f, r, r.id) // a replacement's selector sees the namespace as written
		}
	}
}

func (x index) addID(f indexID, r *Resource, id ID) {
	x.add([...]indexKey{
		byName:            {id.Name},
		byNameInNamespace: {id.Name, id.Namespace},
		byNamespace:       {id.Namespace},
		byKind:            {id.Kind},
	}[f.by], r)
}

func (x index) add(t indexKey, r *Resource) {
	if listed := x[t]; len(listed) == 0 || listed[len(listed)-1] != r {
		x[t] = append(listed, r)
	}
}

// lookup is an entry of an index that lists every resource being searched for.
type lookup struct {
	index indexID
	key   indexKey
}

// idLookups gives a lookup for each part of an id that is known, the most selective first.
func idLookups(name, namespace string) []lookup {
	var lookups []lookup
	if name != "" {
		lookups = append(lookups, lookup{indexID{by: byName}, indexKey{name}})
	}
	switch {
	case namespace == "":
	case name != "":
		lookups = append(lookups, lookup{indexID{by: byNameInNamespace}, indexKey{name, namespace}})
	default:
		lookups = append(lookups, lookup{indexID{by: byNamespace}, indexKey{namespace}})
	}
	return lookups
}

func kindLookup(kind string) lookup { return lookup{indexID{by: byKind}, indexKey{kind}} }

// few is how many resources are quicker to check one by one than to index.
const few = 16

// search returns, in order, the resources that pass a test, checking only those that the best
// lookup leaves.
func (s *Set) search(lookups []lookup, test func(*Resource) bool) []*Resource {
	candidates := s.list
	for _, c := range lookups {
		if len(candidates) <= few {
			break
		}
		if listed := s.indexOf(c.index)[c.key]; len(listed) < len(candidates) {
			candidates = listed
		}
	}
	s.build.Work.Examined += len(candidates)
	var found []*Resource
	for _, r := range candidates {
		if !r.removed && test(r) {
			found = append(found, r)
		}
	}
	return slices.Compact(inOrder(found))
}

func inOrder(resources []*Resource) []*Resource {
	slices.SortFunc(resources, func(a, b *Resource) int { return cmp.Compare(a.serial, b.serial) })
	return resources
}

func (s *Set) indexOf(f indexID) index {
	x, built := s.indexes[f]
	if !built {
		x = index{}
		for _, r := range s.list {
			x.addResource(f, r)
		}
		if s.indexes == nil {
			s.indexes = map[indexID]index{}
		}
		s.indexes[f] = x
	}
	return x
}

// Named returns the resources that pass a test, among those that have or had a name. A name,
// namespace or kind that is empty narrows nothing.
func (s *Set) Named(id ID, test func(*Resource) bool) []*Resource {
	lookups := idLookups(id.Name, id.Namespace)
	if id.Kind != "" {
		lookups = append(lookups, kindLookup(id.Kind))
	}
	return s.search(lookups, test)
}
