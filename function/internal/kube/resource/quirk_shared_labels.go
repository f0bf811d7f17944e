package resource

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Quirk: when kustomize adds a label to a resource's metadata, selector and template, it puts one value
// in all three places, and a later change to any of them changes them all. Real trees depend on
// that, so this file reproduces it, and warns when it changes the output.

// Share notes that a value stands in several places of a resource.
func (r *Resource) Share(value *node.Node) { r.shared = append(r.shared, value) }

// Shares reports whether any value stands in several places of the resource.
func (r *Resource) Shares() bool { return len(r.shared) > 0 }

// Unshare gives each place its own value, as kustomize's trips through JSON do.
func (r *Resource) Unshare() { r.shared = nil }

// UnshareAnnotations gives the resource's own annotations their own values, as kustomize does
// whenever it rewrites them.
func (r *Resource) UnshareAnnotations() {
	if annotations := r.root.Get("metadata", "annotations"); annotations != nil && len(r.shared) > 0 {
		r.root = r.root.Put(annotations.EditChildren(func(_, value *node.Node) *node.Node { return value.WithOrigin(value.Origin()) }), "metadata", "annotations")
	}
}

// keepShared returns a resource's next tree with each change to a shared value made everywhere.
func (r *Resource) keepShared(next *node.Node) (_ *node.Node, spreads []spreading) {
	if len(r.shared) == 0 {
		return next, nil
	}
	var successors []*node.Node
	eachChange(r.root, next, func(old, value *node.Node) {
		if i := slices.Index(r.shared, old); i >= 0 {
			if successors == nil {
				successors = make([]*node.Node, len(r.shared))
			}
			if restyled := value.Origin() == old.Origin() && value.Text() == old.Text(); !restyled || successors[i] == nil {
				successors[i] = value.WithOrigin(value.Origin()) // a node that stands nowhere else
			}
		}
	})
	for i, successor := range successors {
		if successor != nil {
			spread := spreading{old: r.shared[i], value: successor}
			next = spread.over(r.root, next, nil)
			spreads, r.shared[i] = append(spreads, spread), successor
		}
	}
	return next, spreads
}

// eachChange calls visit for each scalar of before that after has replaced with another.
func eachChange(before, after *node.Node, visit func(old, value *node.Node)) {
	switch {
	case before == after || before == nil || after.IsNull():
	case before.IsScalar() && after.IsScalar():
		visit(before, after)
	default:
		editPairs(before, after, func(_ string, old, child *node.Node) *node.Node {
			eachChange(old, child, visit)
			return child
		})
	}
}

// editPairs edits each child of after, given the child that stood in its place before.
func editPairs(before, after *node.Node, edit func(key string, old, child *node.Node) *node.Node) *node.Node {
	var items []*node.Node
	if before.Len() == after.Len() {
		items = before.Items()
	}
	i := -1
	return after.EditChildren(func(key, child *node.Node) *node.Node {
		i++
		switch {
		case before == after:
			return edit(key.Text(), child, child)
		case key != nil && before.Key(key.Text()) == key:
			return edit(key.Text(), before.Get(key.Text()), child)
		case key != nil:
			return edit(key.Text(), nil, child) // the whole map was replaced
		case i < len(items):
			return edit("", items[i], child)
		}
		return edit("", nil, child)
	})
}

// spreading puts a new value wherever a shared one stood.
type spreading struct {
	old, value *node.Node
	unasked    []string // the fields that the step itself left alone
}

func (s *spreading) over(before, after *node.Node, path []string) *node.Node {
	switch {
	case after == s.old:
		s.unasked = append(s.unasked, strings.Join(slices.DeleteFunc(slices.Clone(path), func(key string) bool { return key == "" }), "."))
		return s.value
	case before == s.old && !after.IsNull():
		return s.value
	}
	return editPairs(before, after, func(key string, old, child *node.Node) *node.Node {
		return s.over(old, child, append(path, key))
	})
}

// warning tells of the fields that changed although the step did not name them, if there are any.
func (s *spreading) warning(r *Resource) *report.Result {
	isVariable := strings.Contains(s.old.Text(), "$(") // which is meant to expand everywhere
	if len(s.unasked) == 0 || s.old.Text() == s.value.Text() || isVariable {
		return nil
	}
	return report.Warnf(report.ValueShared, s.value.Origin(), "this also changes %s of %s", strings.Join(s.unasked, " and "), r).
		About(r.Ref(), s.unasked[0]).
		Notef(s.old.Origin(), "kustomize keeps one value for all the fields that this line sets").
		Suggestf("to change one field alone, use a JSON patch; to change them all, set the same entry again in this layer")
}
