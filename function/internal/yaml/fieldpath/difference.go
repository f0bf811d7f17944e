package fieldpath

import (
	"iter"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Pair is one field in two versions of a tree. A side that lacks the field is nil.
type Pair struct {
	Path          Path
	Before, After *node.Node
	// Reordered is set where the two sides are only the identifiers of a list, which have changed places.
	Reordered bool
}

// Differs reports whether the two sides differ. Unlike node.Equal, it tells null from absent.
func (p Pair) Differs() bool {
	return (p.Before == nil) != (p.After == nil) || !node.Equal(p.Before, p.After)
}

// Differences yields the smallest fields that differ. parts pairs the children of two maps or two lists.
func (p Pair) Differences(parts func(Pair) []Pair) iter.Seq[Pair] {
	return func(yield func(Pair) bool) { p.compare(parts, yield) }
}

func (p Pair) compare(parts func(Pair) []Pair, yield func(Pair) bool) bool {
	switch {
	case !p.Differs():
		return true
	case p.Reordered || p.Before.Kind() != p.After.Kind() || p.Before.Kind() < node.Map:
		return yield(p)
	}
	return !slices.ContainsFunc(parts(p), func(part Pair) bool { return !part.compare(parts, yield) })
}

// Parts pairs fields by their keys and items by their positions: first what Before has, then what After adds.
func (p Pair) Parts() []Pair {
	var parts []Pair
	added := p.After.FieldMap()
	for key, value := range p.Before.Fields() {
		parts = append(parts, Pair{Path: p.Path.Key(key.Text()), Before: value, After: added[key.Text()]})
		delete(added, key.Text())
	}
	for key, value := range p.After.Fields() {
		if added[key.Text()] != nil {
			parts = append(parts, Pair{Path: p.Path.Key(key.Text()), After: value})
		}
	}
	for i := range max(len(p.Before.Items()), len(p.After.Items())) {
		parts = append(parts, Pair{Path: p.Path.Index(i), Before: itemAt(p.Before, i), After: itemAt(p.After, i)})
	}
	return parts
}

func itemAt(list *node.Node, i int) *node.Node {
	if items := list.Items(); i < len(items) {
		return items[i]
	}
	return nil
}

// FirstDifference returns the path of the smallest value that holds the first difference of two trees.
// That is a whole list if their lengths differ, and the first key of a map that only one tree has.
func FirstDifference(a, b *node.Node) Path {
	p := Pair{Before: a, After: b}
	for p.Before == nil || p.After == nil || p.Before.Kind() == p.After.Kind() {
		parts := p.Parts()
		i := slices.IndexFunc(parts, func(part Pair) bool { return !node.Equal(part.Before, part.After) })
		if i < 0 || len(p.Before.Items()) != len(p.After.Items()) {
			break
		}
		p = parts[i]
	}
	return p.Path
}
