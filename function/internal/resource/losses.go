package resource

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// losses is what errors have kept out of a set. A build goes on after an error so as to report
// all independent problems at once, and this is how it tells them from mere consequences.
type losses struct {
	any bool
	// anything is set once a folder or a plugin has failed, which might have made any resource.
	anything bool
	// files are the stems of the resource files that could not be read at all.
	files words
	// names are the words of what might have made or renamed a resource, and keys are the words of
	// what might have added a field.
	names, keys words
}

type words map[string]bool

func (w *words) add(more ...string) {
	if *w == nil {
		*w = words{}
	}
	for _, word := range more {
		(*w)[word] = true
	}
}

func (w *words) absorb(more words) {
	if len(more) > len(*w) {
		*w, more = more, *w
	}
	for word := range more {
		w.add(word)
	}
}

func (l *losses) absorb(inner losses) {
	l.any, l.anything = l.any || inner.any, l.anything || inner.anything
	l.files.absorb(inner.files)
	l.names.absorb(inner.names)
	l.keys.absorb(inner.keys)
}

// WordsIn returns the keys and values of a tree, with paths and pairs taken apart as well.
func WordsIn(n *node.Node) []string {
	if n.IsScalar() {
		return append(Words(n.Text()), n.Text())
	}
	var found []string
	n.EditChildren(func(key, child *node.Node) *node.Node {
		found = append(append(found, key.Text()), WordsIn(child)...)
		return child
	})
	return found
}

// Words returns what may be keys and names in a text that does not parse.
func Words(text string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`,"'[]{}`, r) }) {
		word = strings.TrimSuffix(word, ":")
		found = append(found, word)
		if strings.ContainsAny(word, "/=") {
			found = append(found, strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == '=' })...)
		}
	}
	return found
}

// LoseAnything notes that a folder or a plugin could not be used.
func (s *Set) LoseAnything() { s.losses.any, s.losses.anything = true, true }

// LoseFile notes that an entry of resources could not be read.
func (s *Set) LoseFile(ref string) {
	stem, isFile := strings.CutSuffix(strings.ToLower(path.Base(ref)), path.Ext(ref))
	if !isFile || !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(ref)) {
		s.LoseAnything()
		return
	}
	s.losses.any = true
	s.losses.files.add(stem)
}

// LoseNames notes the words of something that would have made or renamed resources.
func (s *Set) LoseNames(names ...string) {
	s.losses.any = true
	s.losses.names.add(names...)
}

// LoseKeys notes the words of something that would have changed resources.
func (s *Set) LoseKeys(keys ...string) {
	s.losses.any = true
	s.losses.keys.add(keys...)
}

// Incomplete reports whether any error has kept something out of the set.
func (s *Set) Incomplete() bool { return s.losses.any }

// MayLack reports whether an earlier error may be why a resource has no field with a key.
func (s *Set) MayLack(r *Resource, key string) bool { return r.Incomplete || s.losses.keys[key] }

// mayHaveLost reports whether an earlier error may be why no resource has a kind and name.
func (s *Set) mayHaveLost(kind, name string, nearest miss) bool {
	l := s.losses
	isTypo := nearest.resource != nil && nearest.cost <= typo
	switch {
	case name == "" || !IsPlain(name):
		return l.any && !isTypo
	case l.names[name]:
		return true
	case isTypo: // says more about the cause than a loss of which nothing is known
		return false
	case l.anything || len(l.files) == 0:
		return l.anything
	}
	// Files are mostly called after a kind or a name, and a kind that is absent was in some file.
	for stem := range l.files {
		for _, word := range []string{strings.ToLower(kind), name} {
			if strings.Contains(stem, word) || strings.Contains(word, stem) {
				return true
			}
		}
	}
	return nearest.resource == nil || nearest.resource.id.Kind != kind
}
