package fieldpath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Resolve reads a user's path. Beside the spelling of Path.String it takes a replacement's, and keys with dots
// need no brackets.
func Resolve(root *node.Node, path string) (Path, error) {
	var walked Path
	for value := root; path != ""; {
		path = strings.TrimPrefix(path, ".")
		next, rest, found := firstSegment(value, path)
		if !found {
			step, _ := cutStep(path)
			return nil, missing(Identified(walked, root), step, value)
		}
		walked, value, path = append(walked, next), next.Child(value), rest
	}
	return walked, nil
}

func firstSegment(parent *node.Node, path string) (next Segment, rest string, found bool) {
	step, rest := cutStep(path)
	key, want, selects := strings.Cut(step, "=")
	for i, item := range parent.Items() {
		if step == strconv.Itoa(i) || selects && item.Get(key).IsScalar() && item.Get(key).Text() == want {
			return Item(i), rest, true
		}
	}
	rest = path
	for key := range parent.Fields() { // the longest key that the path starts with
		for _, spelling := range []string{key.Text(), "[" + key.Text() + "]"} {
			after, ok := strings.CutPrefix(path, spelling)
			if ok && len(after) < len(rest) && (after == "" || after[0] == '.' || after[0] == '[') {
				next, rest, found = Segment{Text: key.Text()}, after, true
			}
		}
	}
	return next, rest, found
}

func cutStep(path string) (step, rest string) {
	if inner, ok := strings.CutPrefix(path, "["); ok {
		step, rest, _ = strings.Cut(inner, "]")
		return step, rest
	}
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}

func missing(reached Path, step string, parent *node.Node) error {
	text := fmt.Sprintf("there is no %q", step)
	if len(reached) > 0 {
		text += " in " + reached.String()
	}
	nearest := report.Nearest(step, steps(parent))
	if nearest == "" && parent.Kind() == node.List && parent.Len() > 0 {
		example := itemOf(reached, parent.Items()[0], Identifier(parent), 0)
		text += "; pick one of the list's items, as in " + example.String()
	}
	return report.WithGuess(errors.New(text), nearest)
}

// steps lists the steps that lead on from a node.
func steps(parent *node.Node) []string {
	known := parent.Keys()
	if identifier := Identifier(parent); identifier != "" {
		for _, item := range parent.Items() {
			known = append(known, identifier+"="+item.Get(identifier).Text())
		}
	}
	return known
}
