package mistake

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// listLoss is what a list loses when another takes its place.
type listLoss struct {
	entries []string
	// partial is the first entry that leaves out more than it restates, and fields is what it loses.
	partial string
	fields  []fieldpath.Path
	// restates is set if the patch repeats an entry as it is, which only a whole list needs to.
	restates bool
}

func compareLists(site mergeSite, keys []string, list string) (loss listLoss) {
	given := entriesByID(site.patch, keys)
	for _, old := range site.old.Items() {
		id := entryID(old, keys)
		switch entry := given[id]; {
		case entry == nil:
			loss.entries = append(loss.entries, id)
		case node.Equal(old, entry):
			loss.restates = true
		case id == keyless:
		case loss.partial == "" && list != "env" && list != "volumes": // their entries have one source or another
			if lost := lostByPartial(old, entry, keys); lost != nil {
				loss.partial, loss.fields = id, lost
			}
		}
	}
	return loss
}

// lostByPartial returns the fields of old that given leaves out, if it reads as a change to old.
func lostByPartial(old, given *node.Node, keys []string) []fieldpath.Path {
	for _, key := range keys {
		old, given = withoutKey(old, key), withoutKey(given, key)
	}
	lost, restated := compareFields(nil, old, given)
	if slices.Contains(describingKeys[:], keys[0]) { // it must set something, and less than it leaves out
		if set := countScalars(given); set == 0 || set >= len(lost) {
			return nil
		}
	}
	if len(lost) <= restated {
		return nil
	}
	return lost
}

// withoutKey takes a key out of an entry. The key may be a dotted path.
func withoutKey(entry *node.Node, key string) *node.Node {
	if first, rest, isPath := strings.Cut(key, "."); isPath && entry.Get(first).Kind() == node.Map {
		return entry.With(first, withoutKey(entry.Get(first), rest))
	}
	return entry.Without(key)
}

func countScalars(n *node.Node) (count int) {
	if n.IsScalar() {
		return 1
	}
	for _, item := range n.Items() {
		count += countScalars(item)
	}
	for _, value := range n.Fields() {
		count += countScalars(value)
	}
	return count
}

// compareFields returns the fields of old that given leaves out, and counts those that it repeats.
func compareFields(path fieldpath.Path, old, given *node.Node) (lost []fieldpath.Path, restated int) {
	if old.Len() > mostCandidates {
		return nil, 0
	}
	for key, value := range old.Fields() {
		switch other := given.Get(key.Text()); {
		case other == nil:
			lost = append(lost, path.Key(key.Text()))
		case value.Kind() == node.Map && other.Kind() == node.Map:
			lostBelow, restatedBelow := compareFields(path.Key(key.Text()), value, other)
			lost, restated = append(lost, lostBelow...), restated+restatedBelow
		case node.Equal(value, other):
			restated++
		}
	}
	return lost, restated
}

func (l listLoss) String() string {
	var parts []string
	if l.partial != "" {
		fields := collect.Map(l.fields, fieldpath.Path.Unescaped)
		parts = append(parts, "the entry "+l.partial+" loses "+listed(fields))
	}
	if len(l.entries) > 0 {
		parts = append(parts, "the list loses "+listed(l.entries))
	}
	return strings.Join(parts, ", and ")
}

func (l listLoss) remainsIn(entries map[string]*node.Node) bool {
	if l.partial != "" {
		return entries[l.partial] != nil && slices.ContainsFunc(l.fields, func(path fieldpath.Path) bool {
			return path.Get(entries[l.partial]) == nil
		})
	}
	return slices.ContainsFunc(l.entries, func(id string) bool { return entries[id] == nil })
}

// keyless is the id of the entries that have none of the keys.
const keyless = "an entry without a key"

// entryID returns the value of the first of some keys that an entry has.
func entryID(entry *node.Node, keys []string) string {
	for _, key := range keys {
		if id := fieldpath.Lookup(entry, key); id.IsScalar() && !id.IsNull() {
			return id.Text()
		}
	}
	return keyless
}

func entriesByID(list *node.Node, keys []string) map[string]*node.Node {
	return collect.Index(list.Items(), func(item *node.Node) string { return entryID(item, keys) })
}
