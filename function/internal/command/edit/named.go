package edit

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func nameOf(entry *node.Node) string { return textOf(entry, "name") }

// namedList is a list whose entries are known by name, and are applied in their order.
type namedList struct {
	// keys are the list's key, and then any deprecated one whose entries are applied after it.
	keys []string
	// overlapping returns, in order, the places of the entries that may set the same field as another.
	overlapping func(entries []namedEntry) []int
}

type namedChange struct {
	name  string
	apply func(entry *node.Node) *node.Node
}

// namedEntry is an entry with the key of the list that holds it.
type namedEntry struct {
	*node.Node
	key string
}

// setNamed changes or adds entries. kustomize then sorts the list and keeps one entry for each
// name, and that is done here too if it could make a difference to the build.
func (k *Kustomization) setNamed(list namedList, changes []namedChange) {
	lastChange := map[string]int{}
	for i, change := range changes {
		lastChange[change.name] = i
	}
	var entries []namedEntry
	changed := map[string]bool{}
	for _, key := range list.keys {
		for _, entry := range k.items(k.root, key) {
			switch i, concerned := lastChange[nameOf(entry)]; {
			case !concerned:
				entries = append(entries, namedEntry{entry, key})
			case !changed[nameOf(entry)]:
				changed[nameOf(entry)], entries = true, append(entries, namedEntry{changes[i].apply(entry), key})
			}
		}
	}
	for i, change := range changes {
		if lastChange[change.name] == i && !changed[change.name] {
			entries = append(entries, namedEntry{change.apply(newMap("name", change.name)), list.keys[0]})
		}
	}
	slices.SortStableFunc(entries, func(a, b namedEntry) int { return slices.Index(list.keys, a.key) - slices.Index(list.keys, b.key) })

	inPlace, sorted := k.withEntries(list, entries), k.withEntries(list, list.sorted(entries))
	if k.root = inPlace; !node.Equal(inPlace, sorted) && !k.buildsAlike(inPlace, sorted) {
		k.root = sorted
		k.notef("entries of %s that may overlap are now sorted, with one for each name, as kustomize leaves them", list.keys[0])
	}
}

// sorted keeps the last entry for each name, and sorts those that may overlap among themselves.
func (l namedList) sorted(entries []namedEntry) []namedEntry {
	last := map[string]int{}
	for i, entry := range entries {
		last[nameOf(entry.Node)] = i
	}
	var kept []namedEntry
	for i, entry := range entries {
		if last[nameOf(entry.Node)] == i {
			kept = append(kept, entry)
		}
	}
	places := l.overlapping(kept)
	overlapping := collect.Map(places, func(place int) *node.Node { return kept[place].Node })
	slices.SortFunc(overlapping, func(a, b *node.Node) int { return strings.Compare(nameOf(a), nameOf(b)) })
	for i, place := range places {
		kept[place].Node = overlapping[i]
	}
	return kept
}

func (k *Kustomization) withEntries(list namedList, entries []namedEntry) *node.Node {
	root := k.root
	for _, key := range list.keys {
		own := collect.Filter(entries, func(entry namedEntry) bool { return entry.key == key })
		root = k.withItems(root, key, collect.Map(own, func(entry namedEntry) *node.Node { return entry.Node }))
	}
	return root
}
