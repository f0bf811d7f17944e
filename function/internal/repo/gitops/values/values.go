// Package values works on the values of a Helm chart as trees. Each value keeps its origin, so that
// a problem with the chart's output can be placed at the line that caused it.
package values

import (
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Merge puts later values over earlier ones: maps merge, and all else is replaced. A null stays, to
// delete the chart's default.
func Merge(earlier, later *node.Node) *node.Node {
	if earlier.Kind() != node.Map || later.Kind() != node.Map {
		return later
	}
	var pairs []*node.Node
	overridden, overriding := earlier.FieldMap(), later.FieldMap()
	for key, value := range earlier.Fields() {
		if overriding[key.Text()] == nil {
			pairs = append(pairs, key, value)
		}
	}
	for key, value := range later.Fields() {
		pairs = append(pairs, key, Merge(overridden[key.Text()], value))
	}
	return later.WithChildren(pairs)
}
