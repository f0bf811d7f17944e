package inspect

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Plain returns a tree as the server decodes it from JSON, which is the form that Kubernetes' own
// packages take: maps, slices, strings, booleans, int64, float64 and nil.
func Plain(n *node.Node) any {
	switch n.Kind() {
	case node.Null:
		return nil
	case node.Bool:
		return n.Bool()
	case node.Int, node.Float:
		if integer, ok := n.Int(); ok {
			return integer
		}
		number, _ := n.Float()
		return number
	case node.List:
		return collect.Map(n.Items(), Plain)
	case node.Map:
		fields := make(map[string]any, n.Len())
		for key, value := range n.Fields() {
			fields[key.Text()] = Plain(value)
		}
		return fields
	default:
		return n.Text()
	}
}

// Follow returns the field at a path through maps as the server writes it, such as
// metadata.labels[example.com/team]. The field may be absent.
func (v *Value) Follow(path string) *Value {
	for path != "" {
		var key string
		if inner, ok := strings.CutPrefix(path, "["); ok {
			key, path, _ = strings.Cut(inner, "]")
		} else {
			key, path = v.leadingKey(path)
		}
		v, path = v.Get(key), strings.TrimPrefix(path, ".")
	}
	return v
}

// leadingKey splits a path after its first key. The server does not escape the dots in a key, so
// this takes the shortest start that the map has, or else the text up to the first dot.
func (v *Value) leadingKey(path string) (key, rest string) {
	first := len(path)
	for end := 1; end <= len(path); end++ {
		if end < len(path) && path[end] != '.' && path[end] != '[' {
			continue
		}
		if v.Node.Key(path[:end]) != nil {
			return path[:end], path[end:]
		}
		first = min(first, end)
	}
	return path[:first], path[first:]
}

// HoldsSecret reports whether a message may not derive from the value: some part of it is a
// Secret's, or is on a line that no excerpt shows.
func (v *Value) HoldsSecret() bool {
	return v.Node.Contains(func(n *node.Node) bool { return n.IsSecret() || n.Origin().IsConcealed() })
}
