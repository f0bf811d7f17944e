package patch

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Merger applies strategic merge patches as kustomize does.
type Merger struct {
	// Kinds is a whole schema because a resource embedded in one of an unknown kind merges by the
	// rules of its own kind.
	Kinds *schema.Schema
	// MergeBy has keys for the lists that Kinds has none for.
	MergeBy spec.MergeKeys
	// Warn, if set, hears of list items that are lost where kustomize loses them in silence.
	Warn func(*report.Result)
	// AsKustomize, if set, hears of a value that kustomize would not give, and says whether to do as it does.
	AsKustomize func(ours *node.Node, info *report.Result) bool
}

// Merge returns the patched resource, or nil if the patch deletes it. The error is a *report.Result.
func (m Merger) Merge(target, patch *node.Node) (*node.Node, error) {
	merged, fault := m.merge(sides{target: target, patch: patch}, nil)
	switch {
	case fault != nil:
		fault.Field = strings.TrimPrefix(fault.Field, ".")
		return nil, fault
	case directiveOf(patch) == replaceDirective:
		return target, nil // Quirk: kustomize works out the replacement, and then does not use it
	}
	return merged, nil
}

// sides holds the two values for one place, either of which may be absent.
type sides struct {
	target, patch *node.Node
	// adopted is set within a part of the patch that has become the target. kustomize merges such
	// a part with itself, which drops its nulls and obeys most of its directives.
	adopted bool
}

func adopt(patch *node.Node) sides { return sides{target: patch, patch: patch, adopted: true} }

// merge returns the new value, or nil for none. It visits all of the target, even where the patch
// does not reach, because kustomize tidies as it goes.
func (m Merger) merge(s sides, t *schema.Type) (*node.Node, *report.Result) {
	switch {
	case s.patch == nil && s.target.Style() == node.Inferred:
		return s.target, nil // bare text is not yet a null, even if it is empty
	case s.patch.IsNull() && (s.patch != nil || s.target.IsNull() && s.target.Text() == ""):
		return nil, nil // a null that the target spells out is the only kind that stays
	case s.patch != nil && !s.target.IsNull() && shape(s.target) != shape(s.patch):
		return nil, shapeMismatch(s)
	}
	given := s.patch
	if given == nil {
		given = s.target
	}
	switch given.Kind() {
	case node.Map:
		return m.mergeMap(s, t)
	case node.List:
		return m.mergeList(s, t)
	default:
		return given, nil
	}
}

// shape is a node's kind, with all scalars alike.
func shape(n *node.Node) node.Kind {
	if n.IsScalar() {
		return node.String
	}
	return n.Kind()
}

func (m Merger) mergeMap(s sides, t *schema.Type) (*node.Node, *report.Result) {
	if t == nil {
		t = m.typeOfResource(s)
	}
	isNew := s.target.IsNull()
	switch directive := directiveOf(s.patch); directive {
	case noDirective:
	case deleteDirective:
		return nil, nil
	case unknownDirective:
		if !isNew {
			return nil, badDirective(s.patch)
		}
	default:
		s.patch = s.patch.Without(directiveKey)
		isNew = isNew || s.adopted || directive == replaceDirective
	}
	if isNew {
		s = adopt(s.patch)
	} else {
		s.patch = m.withFirstOfRepeats(s.patch)
	}
	merged, fault := m.mergeSharedFields(s, t)
	if fault != nil || s.patch == nil || s.adopted {
		return merged, fault
	}
	return m.addFields(merged, s, t)
}

func (m Merger) typeOfResource(s sides) *schema.Type {
	for _, n := range [...]*node.Node{s.target, s.patch} {
		if apiVersion := n.Get("apiVersion"); apiVersion != nil {
			if t := m.Kinds.TypeOf(schema.ParseGVK(apiVersion.Text(), n.Get("kind").Text())); t != nil {
				return t
			}
		}
	}
	return nil
}

// mergeSharedFields returns the target with each of its own fields merged.
func (m Merger) mergeSharedFields(s sides, t *schema.Type) (*node.Node, *report.Result) {
	var fault *report.Result
	patch, dropped := indexFields(s.patch), false
	merged := s.target.EditChildren(func(key, old *node.Node) *node.Node {
		if fault != nil {
			return old
		}
		field := sides{target: old, patch: patch.get(key.Text()), adopted: s.adopted}
		if field.patch.Kind() == node.List {
			if list, done := m.mergeByComment(field, t.Field(key.Text()), old, key, field.patch, patch.key(key.Text())); done {
				return list
			}
		}
		var value *node.Node
		value, fault = m.mergeField(key.Text(), field, t)
		dropped = dropped || value == nil
		return value
	})
	switch {
	case fault != nil:
		return nil, fault
	case !dropped:
		return merged, nil
	}
	return merged.WithChildren(appendFields(nil, merged)), nil
}

// addFields returns merged with the fields that only the patch has.
func (m Merger) addFields(merged *node.Node, s sides, t *schema.Type) (*node.Node, *report.Result) {
	var added []*node.Node
	target := indexFields(s.target)
	for key, given := range s.patch.Fields() {
		if target.get(key.Text()) != nil {
			continue
		}
		value, fault := m.mergeField(key.Text(), sides{patch: given}, t)
		if fault != nil {
			return nil, fault
		}
		if value != nil {
			added = append(added, key, value)
		}
	}
	if added == nil {
		return merged, nil
	}
	pairs := appendFields(make([]*node.Node, 0, 2*merged.Len()+len(added)), merged)
	return merged.WithChildren(append(pairs, added...)), nil
}

func (m Merger) mergeField(name string, s sides, parent *schema.Type) (*node.Node, *report.Result) {
	t := parent.Field(name)
	value, fault := m.merge(s, t)
	switch {
	case fault != nil:
		fault.Field = "." + name + fault.Field
		return nil, fault
	case value == nil:
		return nil, nil
	case s.target != nil && s.patch != nil && !s.adopted:
		return value.WithStyle(m.inheritedStyle(s, t)).InheritComments(s.target), nil
	case needsQuotes(value):
		return tidyBareText(value), nil
	}
	return value, nil
}

// tidyBareText returns a scalar that needs quotes, as a merge leaves it.
//
// Quirk: kustomize passes over a value whose former kind it still has as a tag, so that one has no
// quotes for a later step to inherit.
func tidyBareText(n *node.Node) *node.Node {
	switch former := n.FormerKind(); {
	case former == node.Null:
		return n.WithStyle(node.DoubleQuoted)
	case former.Admits(n.Kind()):
		return n
	}
	return n.WithStyle(node.DoubleQuoted).WithStyle(node.Plain) // a string all the same
}

// inheritedStyle returns the style of a field that both sides have. That is no matter of looks:
// quotes make a string of the patch's value, and of whatever overwrites it later.
//
// Quirk: kustomize keeps the style of the value that a patch overwrites.
func (m Merger) inheritedStyle(s sides, t *schema.Type) node.Style {
	isNumber := s.patch.Kind() == node.Int || s.patch.Kind() == node.Float
	switch {
	case s.target.IsEmpty() && !s.target.IsNull():
		return s.patch.Style()
	case s.target.Style() == node.Inferred, isNumber && t.IsNumeric() && !m.losesNumber(s):
		return node.Plain
	}
	return s.target.Style()
}

// needsQuotes reports whether a scalar is bare text that YAML 1.1 would not read as a string.
func needsQuotes(n *node.Node) bool {
	switch {
	case n.Text() == "", n.Style().Quoted():
		return false
	case n.Kind() != node.String:
		return n.Style() == node.Inferred && n.Kind() != node.Timestamp
	case n.Style() == node.Inferred: // only a step makes bare text that would read as syntax
		return resource.Text(n.Text(), n.Origin()).Style().Quoted()
	}
	kind := node.Resolve(n.Text())
	return kind != node.String && kind != node.Timestamp || node.AsYAML11(n).Kind() != node.String
}

// appendFields appends a map's keys and values in turn, but for those with no value.
func appendFields(pairs []*node.Node, from *node.Node) []*node.Node {
	for key, value := range from.Fields() {
		if value != nil {
			pairs = append(pairs, key, value)
		}
	}
	return pairs
}

// fieldIndex finds a map's fields in constant time.
type fieldIndex struct {
	small *node.Node
	large map[string][2]*node.Node // each key and its value
}

func indexFields(n *node.Node) fieldIndex {
	const worthIndexing = 32
	if n.Len() < worthIndexing {
		return fieldIndex{small: n}
	}
	large := make(map[string][2]*node.Node, n.Len())
	for key, value := range n.Fields() {
		large[key.Text()] = [2]*node.Node{key, value}
	}
	return fieldIndex{large: large}
}

func (x fieldIndex) get(key string) *node.Node {
	if x.large != nil {
		return x.large[key][1]
	}
	return x.small.Get(key)
}

func (x fieldIndex) key(key string) *node.Node {
	if x.large != nil {
		return x.large[key][0]
	}
	return x.small.Key(key)
}

func shapeMismatch(s sides) *report.Result {
	fault := report.Errorf(report.PatchFailed, s.patch.Origin(),
		"the patch gives %s where the resource has %s", s.patch.Kind(), s.target.Kind()).
		Notef(s.target.Origin(), "the resource has %s here", s.target.Kind())
	if s.target.Kind() == node.List {
		return fault.Suggestf(`write a list, with "- " before each item, or change the type with a JSON patch (op: replace)`)
	}
	return fault.Suggestf("write %s, or change the type with a JSON patch (op: replace)", s.target.Kind())
}
