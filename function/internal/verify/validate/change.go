package validate

import (
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// change is one thing that a step did to a resource.
type change struct {
	// path leads to the field in the resource as it was before the step.
	path fieldpath.Path
	// written is the origin of the new value, and zero if the field was removed.
	written report.Place
}

// blameStep finds the line of a step that caused a finding: the first change to a cause within
// the finding's field, or else to the field, or to another cause, or around it.
func blameStep(f *inspect.Finding, before *node.Node, step resource.Revision) blame {
	inner := collect.Filter(f.Causes, func(cause *inspect.Value) bool {
		holdsIt := func(around *inspect.Value) bool { return around.Parent.Node == f.At.Node }
		return f.At.IsSet() && slices.ContainsFunc(cause.Lineage(), holdsIt)
	})
	suspects := slices.Concat(inner, []*inspect.Value{f.At}, f.Causes, f.Related)
	for around := f.At.Parent; around != nil; around = around.Parent {
		suspects = append(suspects, around)
	}
	for _, suspect := range suspects {
		c := firstChange(follow(suspect, before, step.Root))
		if c == nil {
			continue
		}
		if suspect == f.At && c.written == f.At.Node.Origin() && f.At.Node != nil {
			c.written = placeOf(f)
			if f.Subject == inspect.UnknownField && c.written == f.At.Node.Origin() && step.Patch.Kind() == node.List {
				c.written = report.Place{} // the key comes from an operation's path, and only borrows its value's origin
			}
		}
		if place := c.place(before, step); place.File != nil {
			return blame{finding: f, step: step, place: place, direct: suspect == f.At}
		}
	}
	return blame{finding: f, step: step, place: placeOf(f), direct: true}
}

// follow finds a field in two revisions, of which the value belongs to the later.
func follow(v *inspect.Value, before, after *node.Node) (path fieldpath.Path, was, is *node.Node) {
	for _, part := range v.Lineage() {
		if !part.IsItem() {
			path, before, after = path.Key(part.Key), before.Get(part.Key), after.Get(part.Key)
			continue
		}
		after = fieldpath.Item(part.Index).Child(after)
		index := slices.IndexFunc(before.Items(), func(item *node.Node) bool { return item.Origin() == after.Origin() })
		if index < 0 {
			path, before = path.Index(part.Index), nil
		} else {
			path, before = path.Index(index), before.Items()[index]
		}
	}
	return path, before, after
}

// firstChange compares two versions of a field, and returns nil if they are equal.
func firstChange(path fieldpath.Path, was, is *node.Node) *change {
	for first := range (fieldpath.Pair{Path: path, Before: was, After: is}).Differences(pairByOrigin) {
		return &change{path: first.Path, written: first.After.Origin()}
	}
	return nil
}

// pairByOrigin pairs items by their origins, since a patch may add to the front of a list.
func pairByOrigin(p fieldpath.Pair) (parts []fieldpath.Pair) {
	if p.Before.Kind() == node.Map {
		return p.Parts()
	}
	added := collect.Index(p.After.Items(), (*node.Node).Origin)
	for i, old := range p.Before.Items() {
		parts = append(parts, fieldpath.Pair{Path: p.Path.Index(i), Before: old, After: added[old.Origin()]})
		delete(added, old.Origin())
	}
	for i, item := range p.After.Items() {
		if added[item.Origin()] != nil {
			parts = append(parts, fieldpath.Pair{Path: p.Path.Index(i), After: item})
		}
	}
	return parts
}

// place returns the line of the step that made the change. What a patch removes or moves has no
// origin in the patch, so it is looked up there by its path.
func (c *change) place(before *node.Node, step resource.Revision) report.Place {
	switch patch := step.Patch; {
	case c.written.File != nil && (patch == nil || isFrom(patch, c.written)):
		return c.written
	case patch == nil:
		return step.At
	case patch.Kind() == node.List:
		return operationOn(c.path, patch).Origin()
	default:
		reached, _ := fieldpath.Identified(c.path, before).Find(patch)
		return reached.Origin()
	}
}

// isFrom reports whether a place is in a patch's file, or gave a value that was filled into the patch.
func isFrom(patch *node.Node, at report.Place) bool {
	return patch.Contains(func(n *node.Node) bool { return n.Origin().File == at.File })
}

// operationOn returns the pointer in a JSON patch that comes nearest to a path.
func operationOn(path fieldpath.Path, patch *node.Node) *node.Node {
	nearest, best := patch, 0
	for _, operation := range patch.Items() {
		for _, pointer := range []*node.Node{operation.Get("from"), operation.Get("path")} {
			if score := likeness(path, fieldpath.ParsePointer(pointer.Text())); pointer != nil && score >= best && operation.Get("op").Text() != "test" {
				nearest, best = pointer, score
			}
		}
	}
	return nearest
}

// likeness scores how far two paths agree. Earlier operations may have shifted a list's indexes,
// so two indexes that differ count half. Paths that part count less than one within the other.
func likeness(a, b fieldpath.Path) int {
	score := 0
	for i := range min(len(a), len(b)) {
		switch _, err := strconv.Atoi(b[i].Text); {
		case a[i].Text == b[i].Text:
			score += 2
		case a[i].IsItem && (err == nil || b[i].Text == "-"):
			score++
		default:
			return score
		}
	}
	const nested = 1000
	return nested + score
}
