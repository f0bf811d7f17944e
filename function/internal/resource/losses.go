package resource

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// losses is what errors have kept out of a set. A build goes on after an error so as to report
// all independent problems at once, and this is how it tells them from mere consequences.
type losses struct {
	unknown bool            // resources of which nothing is known, as from a missing file
	edits   bool            // a patch or a plugin of which nothing is known
	texts   [][]byte        // files that could not be read as resources
	words   map[string]bool // keys and values of what could not be applied
}

func (l *losses) absorb(inner losses) {
	l.unknown, l.edits = l.unknown || inner.unknown, l.edits || inner.edits
	for _, text := range inner.texts {
		l.addText(text)
	}
	if l.words == nil {
		l.words = inner.words
	} else {
		maps.Copy(l.words, inner.words)
	}
}

func (l *losses) addText(text []byte) {
	// A broken base comes here once for each use.
	if !slices.ContainsFunc(l.texts, func(t []byte) bool { return &t[0] == &text[0] }) {
		l.texts = append(l.texts, text)
	}
}

// LoseText notes that a file could not be used. Without its text it may have held anything.
func (s *Set) LoseText(text []byte) {
	if len(text) == 0 {
		s.losses.unknown = true
		return
	}
	s.losses.addText(text)
}

// LoseEdit notes that a step could not be read, which might have set any field.
func (s *Set) LoseEdit() { s.losses.edits = true }

// Lose notes that a resource, a patch or a value could not be used.
func (s *Set) Lose(n *node.Node) {
	if n.IsScalar() {
		s.LoseWords(strings.FieldsFunc(n.Text(), func(r rune) bool { return r == '/' || r == '=' })...)
		s.LoseWords(n.Text())
	}
	for key, value := range n.Fields() {
		s.LoseWords(key.Text())
		s.Lose(value)
	}
	for _, item := range n.Items() {
		s.Lose(item)
	}
}

// LoseWords notes keys or names that a failed step might have written.
func (s *Set) LoseWords(words ...string) {
	if s.losses.words == nil {
		s.losses.words = map[string]bool{}
	}
	for _, word := range words {
		s.losses.words[word] = true
	}
}

// MayLack reports whether an earlier error may be why a resource has no field with a key.
func (s *Set) MayLack(key string) bool { return s.losses.edits || s.lostWord(key) }

func (s *Set) lostWord(word string) bool {
	return s.losses.words[word] ||
		slices.ContainsFunc(s.losses.texts, func(text []byte) bool { return bytes.Contains(text, []byte(word)) })
}

// Incomplete reports whether any error has kept something out of the set.
func (s *Set) Incomplete() bool {
	return s.losses.unknown || s.losses.edits || len(s.losses.texts) > 0 || len(s.losses.words) > 0
}

// mayHaveLost reports whether an earlier error may be why no resource has a name. A near miss
// says more about the cause than a loss of which nothing is known.
func (s *Set) mayHaveLost(name string, nearMiss bool) bool {
	if name == "" || !IsPlain(name) {
		return s.Incomplete() && !nearMiss
	}
	return s.lostWord(name) || s.losses.unknown && !nearMiss
}
