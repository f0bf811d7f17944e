package resource

import (
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// trie holds texts, and finds those that start with a plain pattern.
type trie struct {
	next map[rune]*trie
	// text is the one that ends here, if any does.
	text *string
}

func (t *trie) add(text string) {
	for _, r := range text {
		if t.next[r] == nil {
			collect.Put(&t.next, r, &trie{})
		}
		t = t.next[r]
	}
	t.text = &text
}

// eachStartingWith visits the texts that start with a prefix, in which a dot stands for any character.
func (t *trie) eachStartingWith(prefix string, visit func(text string)) {
	first, size := utf8.DecodeRuneInString(prefix)
	switch {
	case t == nil:
		return
	case size > 0 && first != '.':
		t.next[first].eachStartingWith(prefix[size:], visit)
		return
	case size == 0 && t.text != nil:
		visit(*t.text)
	}
	for _, child := range t.next {
		child.eachStartingWith(prefix[size:], visit)
	}
}
