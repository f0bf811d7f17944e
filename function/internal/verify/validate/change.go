package validate

import (
	"slices"
	"strconv"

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

// blameStep finds the line of a step that caused a finding: the first change to the finding's
// field, or else to one of its causes, or else around it.
func blameStep(f *inspect.Finding, before *node.Node, step resource.Revision) blame {
	suspects := slices.Concat([]*inspect.Value{f.At}, f.Causes, f.Related)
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
	switch {
	case was == is:
		return nil
	case is == nil:
		return &change{path: path}
	case was.Kind() == node.Map && is.Kind() == node.Map:
		return firstChangeOfMap(path, was, is)
	case was.Kind() == node.List && is.Kind() == node.List:
		return firstChangeOfList(path, was, is)
	case was != nil && node.Equal(was, is):
		return nil
	}
	return &change{path: path, written: is.Origin()}
}

func firstChangeOfMap(path fieldpath.Path, was, is *node.Node) *change {
	remaining := make(map[string]*node.Node, is.Len())
	for key, value := range is.Fields() {
		remaining[key.Text()] = value
	}
	for key, old := range was.Fields() {
		if c := firstChange(path.Key(key.Text()), old, remaining[key.Text()]); c != nil {
			return c
		}
		delete(remaining, key.Text())
	}
	for key, value := range is.Fields() {
		if remaining[key.Text()] != nil {
			return &change{path: path.Key(key.Text()), written: value.Origin()}
		}
	}
	return nil
}

// firstChangeOfList pairs items by their origins, since a patch may add to the front of a list.
func firstChangeOfList(path fieldpath.Path, was, is *node.Node) *change {
	if node.Equal(was, is) {
		return nil
	}
	remaining := make(map[report.Place]*node.Node, is.Len())
	for _, item := range is.Items() {
		remaining[item.Origin()] = item
	}
	for i, old := range was.Items() {
		if c := firstChange(path.Index(i), old, remaining[old.Origin()]); c != nil {
			return c
		}
		delete(remaining, old.Origin())
	}
	for i, item := range is.Items() {
		if remaining[item.Origin()] != nil {
			return &change{path: path.Index(i), written: item.Origin()}
		}
	}
	return nil
}

// place returns the line of the step that made the change. What a patch removes or moves has no
// origin in the patch, so it is looked up there by its path.
func (c *change) place(before *node.Node, step resource.Revision) report.Place {
	switch patch := step.Patch; {
	case c.written.File != nil && (patch == nil || c.written.File == patch.Origin().File):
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
