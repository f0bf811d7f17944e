package node

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// A node that holds a Secret's value, or a part of one, carries a mark: the secret texts in it. The
// mark changes nothing that a build prints. Whatever shows a tree to people masks the marked nodes.

// Secrets returns the texts of the node's own mark, or nil. The caller must not change them.
func (n *Node) Secrets() []string {
	if n == nil || n.notes == nil {
		return nil
	}
	return n.notes.secrets
}

// IsSecret reports whether the node itself is marked.
func (n *Node) IsSecret() bool { return len(n.Secrets()) > 0 }

// SecretsIn returns the texts of all the marks in some trees.
func SecretsIn(trees ...*Node) (texts []string) {
	for _, tree := range trees {
		for n := range tree.All() {
			texts = append(texts, n.Secrets()...)
		}
	}
	return texts
}

// WithSecrets returns the node with exactly this mark. A node that is made from the text of others
// takes their Secrets.
func (n *Node) WithSecrets(texts []string) *Node {
	if slices.Equal(texts, n.Secrets()) {
		return n
	}
	edited := n.withOwnNotes()
	edited.notes.secrets = slices.Compact(slices.Sorted(slices.Values(texts)))
	return edited
}

// AsSecret returns the tree with all of it marked, keys included.
func (n *Node) AsSecret() *Node {
	return n.editAll(func(n *Node) *Node { return n.WithSecrets([]string{n.Text()}) })
}

// WithSecretsFound marks each scalar of a tree that holds one of some secrets. It is for what another
// program has printed, which has lost the marks.
func (n *Node) WithSecretsFound(secrets *report.Secrets) *Node {
	return n.editAll(func(n *Node) *Node { return n.WithSecrets(append(secrets.In(n.Text()), n.Secrets()...)) })
}

func (n *Node) editAll(edit func(*Node) *Node) *Node {
	if n == nil {
		return nil
	}
	edited := n
	for i, kid := range n.kids() {
		if next := kid.editAll(edit); next != kid {
			if edited == n {
				edited = n.withOwnChildren(0)
			}
			edited.kids()[i] = next
		}
	}
	return edit(edited)
}

// MayDeriveFrom reports whether a scalar may hold something of the secrets of another, which has stood
// in its place: it has the same origin, or a word of one of them.
func (n *Node) MayDeriveFrom(other *Node) bool {
	const longestSearched = 4 << 10
	has := func(part string) bool { return part != "" && strings.Contains(n.Text(), part) }
	return n.IsScalar() && slices.ContainsFunc(other.Secrets(), func(secret string) bool {
		return n.origin == other.origin || len(secret) > longestSearched ||
			has(secret) || slices.ContainsFunc(report.Words(secret), has)
	})
}

// EditPaired is EditChildren that also gives edit the child's counterpart in another version of the
// map or list, or nil: the value of the same key, or the item of the same name or else position.
func (n *Node) EditPaired(other *Node, edit func(child, counterpart *Node) *Node) *Node {
	if n.Kind() != other.Kind() {
		other = nil
	}
	var byName map[string]*Node
	i := -1
	return n.EditChildren(func(key, child *Node) *Node {
		if i++; i < other.Len() && other.valueAt(i) == child {
			return edit(child, child)
		}
		name, _ := n.entry(i)
		otherName, counterpart := other.entry(i)
		if name == otherName {
			return edit(child, counterpart)
		}
		if byName == nil {
			byName = make(map[string]*Node, other.Len())
			for j := range other.Len() {
				name, value := other.entry(j)
				byName[name] = value
			}
		}
		if byName[name] != nil || key != nil {
			counterpart = byName[name]
		}
		return edit(child, counterpart)
	})
}

// entry returns a map's key and value at a position, or a list's item and its name.
func (n *Node) entry(i int) (name string, value *Node) {
	switch {
	case i >= n.Len():
		return "", nil
	case n.kind == Map:
		return n.kids()[2*i].Text(), n.valueAt(i)
	}
	return n.kids()[i].Get("name").Text(), n.kids()[i]
}

func (n *Node) valueAt(i int) *Node {
	if n.kind == Map {
		i = 2*i + 1
	}
	return n.kids()[i]
}
