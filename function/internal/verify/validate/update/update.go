// Package update tells which changes kube-apiserver refuses in an object of a built-in kind. It
// compares the two versions as the server stores them, and assumes that the second is applied over
// the first. Where the verdict depends on what has happened in the cluster since, it allows the change.
package update

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// immutable is a field that an update may not change.
type immutable struct {
	// path is split at its first two dots, so the last key may be an annotation's.
	path string
	// unless, if set, tells the changes that are allowed after all.
	unless func(change) bool
}

// change is two versions of an object as they are stored, and of the field in question.
type change struct {
	before, after *node.Node
	old, now      *node.Node
	release       int
}

// RefusedFields returns the paths of the fields for which a minor version of Kubernetes refuses an update.
func RefusedFields(before, after *node.Node, release int) (paths [][]string) {
	id := resource.IDOf(after)
	fields := immutableFields[strings.TrimPrefix(id.Group+"/"+id.Kind, "/")]
	if len(fields) == 0 {
		return nil
	}
	if id.Group == "resource.k8s.io" && resource.IDOf(before).Version != id.Version {
		return nil // its versions differ in shape
	}
	kind := schemaOf(id)
	c := change{before: kind.Decode(before, asStored), after: kind.Decode(after, asStored), release: release}
	for _, field := range fields {
		for _, path := range c.expand(field, fields) {
			c.old, c.now = c.before.Get(path...), c.after.Get(path...)
			if !node.Equal(c.old, c.now) && (field.unless == nil || !field.unless(c)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// schemaOf takes the stable version for one that has no schema. Each kind in the table has one of the two.
func schemaOf(id resource.ID) *builtin.Kind {
	if kind := builtin.Find(id.GVK); kind != nil && kind.HasSchema() {
		return kind
	}
	hasSchema := func(k *builtin.Kind) bool { return k.Group == id.Group && k.HasSchema() }
	return collect.Find(builtin.Versions(id.Kind), hasSchema)
}

// expand returns the paths that a row stands for. "spec.*" is each field of spec with no row of its own.
func (c change) expand(field immutable, all []immutable) (paths [][]string) {
	parent, isRest := strings.CutSuffix(field.path, ".*")
	if !isRest {
		return [][]string{strings.SplitN(field.path, ".", 3)}
	}
	keys := slices.Concat(c.before.Get(parent).Keys(), c.after.Get(parent).Keys())
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if !slices.ContainsFunc(all, func(other immutable) bool { return other.path == parent+"."+key }) {
			paths = append(paths, []string{parent, key})
		}
	}
	return paths
}

// asStored makes equal what the server takes for the same.
func asStored(typeName string, n *node.Node) *node.Node {
	switch typeName {
	case "quantity":
		amount, _ := object.Quantity(n)
		return node.NewString(strconv.FormatFloat(amount, 'g', 15, 64), n.Origin())
	case "core/v1.PersistentVolumeClaim": // also a template in a StatefulSet
		return n.Without("apiVersion").Without("kind").Without("status")
	}
	return builtin.WithDefaults(typeName, n)
}

func always(change) bool { return true }

func wasUnset(c change) bool { return c.old == nil }

func isStillSet(c change) bool { return c.now != nil }

// eitherIsUnset is for what the server allocates: it keeps a value that is left out, and one that
// is written down for the first time may well be the one that it chose.
func eitherIsUnset(c change) bool { return c.old == nil || c.now == nil }

func onlyAppends(c change) bool {
	old, now := c.old.Items(), c.now.Items()
	return len(old) <= len(now) && slices.EqualFunc(old, now[:len(old)], node.Equal)
}

// hasAll reports whether a list has each item of another. Items are scalars, or maps of them.
func hasAll(list, others *node.Node) bool {
	identity := func(item *node.Node) string {
		texts := map[string]string{"": item.Text()}
		for key, value := range item.Fields() {
			texts[key.Text()] = value.Text()
		}
		return fmt.Sprintf("%q", texts) // in the order of the keys
	}
	has := collect.Set(list.Items(), identity)
	return !slices.ContainsFunc(others.Items(), func(item *node.Node) bool { return !has[identity(item)] })
}

func onlyReorders(c change) bool { return hasAll(c.old, c.now) && hasAll(c.now, c.old) }
