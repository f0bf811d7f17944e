package step

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Skipped is what errors have kept out of a layer. A build goes on after an error, so as to report
// all independent problems at once, and a failure that Skipped explains is not reported. After a
// syntax error in web.yaml, for example, a patch for the Deployment web is not called unmatched.
type Skipped struct {
	any bool
	// unknown is set once a file, a folder or a plugin has failed, which might have made any resource.
	unknown bool
	// names are the words of what might have made or renamed a resource, and keys are the words of
	// what might have added a field.
	names, keys words
}

type words map[string]bool

func (w *words) add(more ...string) {
	for _, word := range more {
		collect.Put(w, word, true)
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

func (s *Skipped) absorb(inner *Skipped) {
	s.any, s.unknown = s.any || inner.any, s.unknown || inner.unknown
	s.names.absorb(inner.names)
	s.keys.absorb(inner.keys)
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

// AddUnknown notes that a file, a folder or a plugin could not be used.
func (s *Skipped) AddUnknown() { s.any, s.unknown = true, true }

// AddNames notes the words of something that would have made or renamed resources.
func (s *Skipped) AddNames(names ...string) {
	s.any = true
	s.names.add(names...)
}

// AddKeys notes the words of something that would have changed resources.
func (s *Skipped) AddKeys(keys ...string) {
	s.any = true
	s.keys.add(keys...)
}

// Any reports whether any error has kept something out of the set.
func (s *Skipped) Any() bool { return s.any }

// ExplainsMissingKey reports whether an earlier error may be why a resource has no field with a key.
func (s *Skipped) ExplainsMissingKey(r *resource.Resource, key string) bool {
	return r.Incomplete || s.keys[key]
}

// explainsMiss reports whether an earlier error may be why a search for a name found nothing.
func (s *Skipped) explainsMiss(name string, nearest miss) bool {
	switch {
	case s.names[name]:
		return true
	case nearest.resource != nil && nearest.cost <= typo && !nearest.isMisnamed:
		return false // the resource is there, and was asked for with a slip in another part
	case name == "" || !resource.IsPlain(name):
		return s.any
	}
	return s.unknown
}
