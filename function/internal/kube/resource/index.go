package resource

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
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
type index struct {
	resources map[indexKey][]*Resource
	// texts has the keys, once they have been searched by a prefix.
	texts *trie
}

// valueIn returns the label or annotation that the index is keyed by.
func (f indexID) valueIn(root *node.Node) *node.Node {
	if f.by == byLabel {
		return root.Get("metadata", "labels", f.key)
	}
	return root.Get("metadata", "annotations", f.key)
}

// keyIn returns the part of an id that the index is keyed by.
func (f indexID) keyIn(id *ID) indexKey {
	switch f.by {
	case byName:
		return indexKey{id.Name}
	case byNameInNamespace:
		return indexKey{id.Name, id.Namespace}
	case byNamespace:
		return indexKey{id.Namespace}
	default:
		return indexKey{id.Kind}
	}
}

// fieldIndex is an index that its set keeps up to date with each change.
type fieldIndex struct {
	indexID
	index
}

func (x *fieldIndex) addResource(r *Resource) {
	if x.by < byLabel {
		for _, former := range r.former {
			key := r.KeyWhen(former)
			x.add(x.keyIn(&key), r)
		}
	}
	x.addID(r, nil)
	x.addValue(r, nil)
}

// addID lists a resource under its id, unless that adds nothing to the key that it had before.
func (x *fieldIndex) addID(r *Resource, before *ID) {
	if x.by >= byLabel {
		return
	}
	if key := x.keyIn(&r.key); before == nil || key != x.keyIn(before) {
		x.add(key, r)
	}
	if r.ClusterScoped() && r.id.Namespace != "" {
		x.add(x.keyIn(&r.id), r) // a replacement's selector sees the namespace as written
	}
}

// addValue lists a resource under its label or annotation, unless its old tree had the same.
func (x *fieldIndex) addValue(r *Resource, old *node.Node) {
	if x.by < byLabel {
		return
	}
	if value := x.valueIn(r.root); value != nil && value != x.valueIn(old) {
		x.add(indexKey{value.Text()}, r)
	}
}

func (x *index) add(t indexKey, r *Resource) {
	listed := x.resources[t]
	if len(listed) == 0 && x.texts != nil {
		x.texts.add(t[0])
	}
	if len(listed) == 0 || listed[len(listed)-1] != r {
		collect.Put(&x.resources, t, append(listed, r))
	}
}

// lists returns the entries that a lookup asks for.
func (x *index) lists(l lookup) (lists [][]*Resource) {
	for _, key := range l.keys {
		lists = append(lists, x.resources[key])
	}
	if len(l.prefixes) > 0 && x.texts == nil {
		x.texts = &trie{}
		for key := range x.resources {
			x.texts.add(key[0])
		}
	}
	for _, prefix := range l.prefixes {
		x.texts.eachStartingWith(prefix, func(text string) { lists = append(lists, x.resources[indexKey{text}]) })
	}
	return lists
}

// lookup names entries of an index that together list every resource being searched for.
type lookup struct {
	index indexID
	keys  []indexKey
	// prefixes are plain patterns for the start of a key.
	prefixes []string
}

func lookupOf(by indexedField, key indexKey) lookup {
	return lookup{index: indexID{by: by}, keys: []indexKey{key}}
}

// prefixLookups gives a lookup for a pattern that is no literal, if it tells how a match starts.
func prefixLookups(by indexedField, pattern Pattern) []lookup {
	if prefixes := PlainPrefixes(pattern.text); pattern.Literal() == "" && len(prefixes) > 0 {
		return []lookup{{index: indexID{by: by}, prefixes: prefixes}}
	}
	return nil
}

// idLookups gives a lookup for each part of an id that is known, the most selective first.
func idLookups(name, namespace string) []lookup {
	var lookups []lookup
	if name != "" {
		lookups = append(lookups, lookupOf(byName, indexKey{name}))
	}
	switch {
	case namespace == "":
	case name != "":
		lookups = append(lookups, lookupOf(byNameInNamespace, indexKey{name, namespace}))
	default:
		lookups = append(lookups, lookupOf(byNamespace, indexKey{namespace}))
	}
	return lookups
}

func kindLookup(kind string) lookup { return lookupOf(byKind, indexKey{kind}) }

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
		lists, count := s.indexOf(c.index).lists(c), 0
		for _, listed := range lists {
			count += len(listed)
		}
		switch {
		case count >= len(candidates):
		case len(lists) == 1:
			candidates = lists[0]
		default:
			candidates = slices.Concat(lists...)
		}
	}
	s.build.Work.Examined += len(candidates)
	found := collect.Filter(candidates, func(r *Resource) bool { return !r.removed && test(r) })
	return slices.Compact(inOrder(found))
}

func inOrder(resources []*Resource) []*Resource {
	slices.SortFunc(resources, func(a, b *Resource) int { return cmp.Compare(a.serial, b.serial) })
	return resources
}

func (s *Set) indexOf(id indexID) *fieldIndex {
	if i := slices.IndexFunc(s.indexes, func(x *fieldIndex) bool { return x.indexID == id }); i >= 0 {
		return s.indexes[i]
	}
	x := &fieldIndex{indexID: id}
	for _, r := range s.list {
		x.addResource(r)
	}
	s.indexes = append(s.indexes, x)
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
