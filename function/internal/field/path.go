// Package field names, finds and masks the fields of a rendered resource, for showing them to people.
package field

import (
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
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
	for _, key := range []string{"name", "mountPath", "containerPort", "port", "protocol", "host", "path", "key"} {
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
