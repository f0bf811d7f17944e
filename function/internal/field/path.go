// Package field names, finds and masks the fields of a rendered resource, for showing them to people.
package field

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// Path is the way to a field, such as spec.containers[name=web].args[0]. The root's is "".
type Path string

// Key returns the path of a map's field.
func (p Path) Key(key string) Path {
	switch {
	case key == "" || strings.ContainsAny(key, ".[ "):
		return p + Path("["+key+"]")
	case p == "":
		return Path(key)
	}
	return p + Path("."+key)
}

// Item returns the path of a list's item: by a field that identifies it, or for "" by its index.
func (p Path) Item(item *node.Node, identifier string, index int) Path {
	if identifier == "" {
		return p + Path("["+strconv.Itoa(index)+"]")
	}
	return p + Path("["+identifier+"="+item.Get(identifier).Text()+"]")
}

// Identifier returns a field that tells apart the items within each of the lists, or "".
func Identifier(lists ...*node.Node) string {
	for _, key := range []string{"name", "mountPath", "containerPort", "port", "host", "path", "key"} {
		if identifies(key, lists) {
			return key
		}
	}
	return ""
}

func identifies(key string, lists []*node.Node) bool {
	for _, list := range lists {
		seen := map[string]bool{}
		for _, item := range list.Items() {
			value := item.Get(key)
			if !value.IsScalar() || seen[value.Text()] {
				return false
			}
			seen[value.Text()] = true
		}
	}
	return true
}

// Missing is the error of a path that leads nowhere.
type Missing struct {
	// Reached is as far as the path leads, and Step what is not there.
	Reached Path
	Step    string
	Nearest string
}

func (m *Missing) Error() string {
	text := fmt.Sprintf("there is no %q", m.Step)
	if m.Reached != "" {
		text += " in " + string(m.Reached)
	}
	if m.Nearest != "" {
		text += "; did you mean " + m.Nearest + "?"
	}
	return text
}

// Find returns a field's value and the path that goes on naming it when items move. Beside the
// spelling of Path it takes kustomize's, and keys with dots need no brackets.
func Find(root *node.Node, path Path) (*node.Node, Path, *Missing) {
	value, reached, rest := root, Path(""), string(path)
	for rest != "" {
		rest = strings.TrimPrefix(rest, ".")
		child, childPath, after := descend(value, reached, rest)
		if child == nil {
			step, _ := cutStep(rest)
			return nil, "", &Missing{Reached: reached, Step: step, Nearest: report.Nearest(step, steps(value))}
		}
		value, reached, rest = child, childPath, after
	}
	return value, reached, nil
}

func descend(parent *node.Node, at Path, path string) (child *node.Node, childPath Path, rest string) {
	if parent.Kind() == node.List {
		step, rest := cutStep(path)
		key, want, selects := strings.Cut(step, "=")
		for i, item := range parent.Items() {
			if step == strconv.Itoa(i) || selects && item.Get(key).IsScalar() && item.Get(key).Text() == want {
				return item, at.Item(item, Identifier(parent), i), rest
			}
		}
		return nil, "", ""
	}
	rest = path
	for key, value := range parent.Fields() {
		for _, spelling := range []string{key.Text(), "[" + key.Text() + "]"} {
			after, ok := strings.CutPrefix(path, spelling)
			if ok && len(after) < len(rest) && (after == "" || after[0] == '.' || after[0] == '[') {
				child, childPath, rest = value, at.Key(key.Text()), after
			}
		}
	}
	return child, childPath, rest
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

// steps lists the steps that lead on from a node.
func steps(parent *node.Node) []string {
	var known []string
	for key := range parent.Fields() {
		known = append(known, key.Text())
	}
	if identifier := Identifier(parent); identifier != "" {
		for _, item := range parent.Items() {
			known = append(known, identifier+"="+item.Get(identifier).Text())
		}
	}
	return known
}
