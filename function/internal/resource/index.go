package resource

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// facet is one way to look resources up. Its index is built when a step first asks for it.
type facet struct {
	by  aspect
	key string // of the label or annotation
}

type aspect uint8

const (
	byName aspect = iota
	byNameInNamespace
	byNamespace
	byKind
	byLabel
	byAnnotation
)

// term is a facet's value. Only byNameInNamespace needs the second string.
type term [2]string

// index lists the resources that have or once had each term. Nothing is ever taken out, so
// whoever reads it checks each candidate.
type index map[term][]*Resource

// valueIn returns the label or annotation that the facet is about.
func (f facet) valueIn(root *node.Node) *node.Node {
	if f.by == byLabel {
		return root.Get("metadata", "labels", f.key)
	}
	return root.Get("metadata", "annotations", f.key)
}

func (x index) fileAll(f facet, r *Resource) {
	if f.by < byLabel {
		for _, former := range r.former {
			x.fileID(f, r, r.KeyWhen(former))
		}
	}
	x.refile(f, r, nil, true)
}

// refile adds the terms that a resource has gained since its tree was old.
func (x index) refile(f facet, r *Resource, old *node.Node, renamed bool) {
	switch {
	case f.by >= byLabel:
		if value := f.valueIn(r.root); value != nil && value != f.valueIn(old) {
			x.file(term{value.Text()}, r)
		}
	case renamed:
		x.fileID(f, r, r.key)
		if r.ClusterScoped() && r.id.Namespace != "" {
			x.fileID(f, r, r.id) // a replacement's selector sees the namespace as written
		}
	}
}

func (x index) fileID(f facet, r *Resource, id ID) {
	x.file([...]term{
		byName:            {id.Name},
		byNameInNamespace: {id.Name, id.Namespace},
		byNamespace:       {id.Namespace},
		byKind:            {id.Kind},
	}[f.by], r)
}

func (x index) file(t term, r *Resource) {
	if filed := x[t]; len(filed) == 0 || filed[len(filed)-1] != r {
		x[t] = append(filed, r)
	}
}

// clue is something that every resource being looked for has or had.
type clue struct {
	facet facet
	term  term
}

// idClues gives the clues in the parts of an id that are known, the most telling first.
func idClues(name, namespace string) []clue {
	var clues []clue
	if name != "" {
		clues = append(clues, clue{facet{by: byName}, term{name}})
	}
	switch {
	case namespace == "":
	case name != "":
		clues = append(clues, clue{facet{by: byNameInNamespace}, term{name, namespace}})
	default:
		clues = append(clues, clue{facet{by: byNamespace}, term{namespace}})
	}
	return clues
}

func kindClue(kind string) clue { return clue{facet{by: byKind}, term{kind}} }

// few is how many resources are quicker to check one by one than to index.
const few = 16

// search returns, in order, the resources that pass a test, checking only those that the best
// clue leaves.
func (s *Set) search(clues []clue, test func(*Resource) bool) []*Resource {
	candidates := s.list
	for _, c := range clues {
		if len(candidates) <= few {
			break
		}
		if filed := s.indexOf(c.facet)[c.term]; len(filed) < len(candidates) {
			candidates = filed
		}
	}
	s.Work.Examined += len(candidates)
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

func (s *Set) indexOf(f facet) index {
	x, built := s.indexes[f]
	if !built {
		x = index{}
		for _, r := range s.list {
			x.fileAll(f, r)
		}
		if s.indexes == nil {
			s.indexes = map[facet]index{}
		}
		s.indexes[f] = x
	}
	return x
}

// Named returns the resources that pass a test, among those that have or had a name. A name,
// namespace or kind that is empty narrows nothing.
func (s *Set) Named(id ID, test func(*Resource) bool) []*Resource {
	clues := idClues(id.Name, id.Namespace)
	if id.Kind != "" {
		clues = append(clues, kindClue(id.Kind))
	}
	return s.search(clues, test)
}
