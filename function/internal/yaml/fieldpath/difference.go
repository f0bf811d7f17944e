package fieldpath

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// FirstDifference returns the path of the smallest value that holds the first difference of two trees.
func FirstDifference(a, b *node.Node) Path {
	below := func(segment Segment) Path {
		return append(Path{segment}, FirstDifference(segment.Child(a), segment.Child(b))...)
	}
	switch {
	case a != nil && b != nil && a.Kind() != b.Kind():
	case a.Kind() == node.Map || b.Kind() == node.Map:
		for _, key := range slices.Concat(a.Keys(), b.Keys()) {
			if !node.Equal(a.Get(key), b.Get(key)) {
				return below(Segment{Text: key})
			}
		}
	case a.Len() == b.Len():
		for i, item := range a.Items() {
			if !node.Equal(item, b.Items()[i]) {
				return below(Item(i))
			}
		}
	}
	return nil
}
