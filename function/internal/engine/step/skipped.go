package step

import (
	"path"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Skipped is what errors have kept out of a layer. A build goes on after an error, so as to report
// all independent problems at once, and a failure that Skipped explains is not reported. After a
// syntax error in web.yaml, for example, a patch for the Deployment web is not called unmatched.
type Skipped struct {
	any bool
	// unknown is set once a folder or a plugin has failed, which might have made any resource.
	unknown bool
	// files are the names, less extension, of the resource files that could not be read at all.
	files words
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
	s.files.absorb(inner.files)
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

// AddUnknown notes that a folder or a plugin could not be used.
func (s *Skipped) AddUnknown() { s.any, s.unknown = true, true }

// AddFile notes that an entry of resources could not be read.
func (s *Skipped) AddFile(ref string) {
	stem, isFile := strings.CutSuffix(strings.ToLower(path.Base(ref)), path.Ext(ref))
	if !isFile || !fspath.IsManifest(ref) {
		s.AddUnknown()
		return
	}
	s.any = true
	s.files.add(stem)
}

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

// explainsMiss reports whether an earlier error may be why no resource has a kind and name.
func (s *Skipped) explainsMiss(kind, name string, nearest miss) bool {
	isTypo := nearest.resource != nil && nearest.cost <= typo
	switch {
	case name == "" || !resource.IsPlain(name):
		return s.any && !isTypo
	case s.names[name]:
		return true
	case isTypo: // says more about the cause than an error that skipped something unknown
		return false
	case s.unknown || len(s.files) == 0:
		return s.unknown
	}
	// Files are mostly called after a kind or a name, and a kind that is absent was in some file.
	for stem := range s.files {
		for _, word := range []string{strings.ToLower(kind), name} {
			if strings.Contains(stem, word) || strings.Contains(word, stem) {
				return true
			}
		}
	}
	return nearest.resource == nil || nearest.resource.ID().Kind != kind
}
