package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

type missingKeyError struct {
	*report.Result
	key string
}

func (e missingKeyError) Unwrap() error { return e.Result }

// MissingKey returns the key whose absence made a JSON patch fail, or "" if that is not why.
func MissingKey(err error) string {
	missing, _ := errors.AsType[missingKeyError](err)
	return missing.key
}

// The methods below explain why the last step of a location failed. They name keys, never values.

func (at *location) missingKey() error {
	parent, key := at.parent, at.lastSegment()
	fault := at.failure(at.pointer.source.Origin(), "%s has no key %q", at.parentName(), key)
	at.suggestForMissingKey(fault)
	return missingKeyError{fault.Notef(parent.Origin(), "%s", describeKeys(parent)), key}
}

func (at *location) suggestForMissingKey(fault *report.Result) {
	segments, last := at.pointer.segments, len(at.walked)-1
	before, after := segments[:last], segments[last+1:]
	switch escaped, meant := at.unescapedKey(), report.Nearest(at.lastSegment(), at.parent.Keys()); {
	case escaped != "":
		fault.Suggestf(`write a "/" within a key as "~1": %s`, escaped)
	case !strings.HasPrefix(at.pointer.source.Text(), "/"):
		fault.Suggestf(`start the path with "/": what stands before the first one is ignored`)
	case meant != "":
		fault.Propose(at.pointer.source.Text(), append(before.Key(meant), after...).Pointer())
	case at.writes() && len(after) > 0:
		fault.Suggestf("add it first: {op: add, path: %s, value: %s}", segments[:last+1].Pointer(), emptyFor(after[0].Text))
	case at.operation.verb == "remove":
		fault.Suggestf("drop the operation, or set the field to null in a merge patch, which does not need it to exist")
	}
}

func (at *location) badIndex(allowed leniency) error {
	list, segment := at.parent, at.lastSegment()
	origin, name := at.pointer.source.Origin(), at.parentName()
	_, err := strconv.Atoi(segment)
	var fault *report.Result
	switch named := slices.IndexFunc(list.Items(), func(item *node.Node) bool { return keyText(item, "name") == segment }); {
	case segment == "-":
		fault = at.failure(origin, `"-" is the place after the last item of %s, where nothing is`, name).
			Suggestf("use -1 for the last item")
	case err != nil && named >= 0 && segment != "":
		fault = at.failure(origin, "%s is a list, and %q is not an index", name, segment).
			Suggestf("use %d, the index of the item with that name, or [name=%s]", named, segment)
	case err != nil:
		fault = at.failure(origin, "%s is a list, and %q is not an index", name, segment).
			Suggestf("count the items from 0, use a merge patch, which finds them by name, or pick one with [key=value]")
	case allowed == mayAppend:
		fault = at.failure(origin, "%s has %s", name, countItems(list)).Suggestf("use %s/- to append", name)
	case list.Len() == 0:
		fault = at.failure(origin, "%s has no items", name)
	default:
		fault = at.failure(origin, "%s has %s", name, countItems(list)).Suggestf("count from 0: the last is %d", list.Len()-1)
	}
	return fault.Notef(list.Origin(), "the list is here")
}

func (at *location) badSelector(matches []int) error {
	list, origin, last := at.parent, at.pointer.source.Origin(), len(at.walked)-1
	if len(matches) > 1 {
		return at.failure(origin, "%d items of %s match %s", len(matches), at.parentName(), at.lastSegment()).
			Notef(list.Items()[matches[0]].Origin(), "the first has the index %d", matches[0]).
			Notef(list.Items()[matches[1]].Origin(), "the second has the index %d", matches[1]).
			Suggestf("select by a key that tells them apart, or give the index")
	}
	fault := at.failure(origin, "no item of %s matches %s", at.parentName(), at.lastSegment()).Notef(list.Origin(), "the list is here")
	key, wanted, _ := at.walked[last].Selector()
	names := collect.Map(list.Items(), func(item *node.Node) string { return keyText(item, "name") })
	// Only names are proposed, since any other value may have been copied from a Secret.
	if name := report.Nearest(wanted, names); key == "name" && name != "" {
		fault.Propose(at.pointer.source.Text(), append(at.pointer.segments[:last].Select(key, name), at.pointer.segments[last+1:]...).Pointer())
	}
	return missingKeyError{fault, wanted}
}

func (at *location) belowScalar() error {
	scalar, segment := at.parent, at.lastSegment()
	fault := at.failure(at.pointer.source.Origin(), "%s is %s, which has no %q", at.parentName(), scalar.Kind(), segment).
		Notef(scalar.Origin(), "it is set here")
	if scalar.IsNull() && at.writes() {
		return fault.Suggestf("fill it first: {op: replace, path: %s, value: %s}", at.parentName(), emptyFor(segment))
	}
	return fault
}

func (at *location) failure(place report.Place, format string, args ...any) *report.Result {
	action := "cannot " + at.operation.verb
	switch {
	case at.operation.verb == "test":
		action = "failed test of"
	case at.pointer.source == at.operation.from.source:
		action += " from"
	case at.operation.from.source != nil:
		action += " to"
	}
	path := cmp.Or(at.pointer.source.Text(), "the whole resource")
	fault := report.Errorf(report.PatchFailed, place, "%s %s: %s", action, path, fmt.Sprintf(format, args...))
	fault.Field = at.walked.Unescaped()
	return fault
}

func (at *location) lastSegment() string { return at.pointer.segments[len(at.walked)-1].Text }

func (at *location) parentName() string {
	return cmp.Or(at.pointer.segments[:len(at.walked)-1].Pointer(), "the resource")
}

// writes reports whether the operation means to put something at this location.
func (at *location) writes() bool {
	o := at.operation
	return at.pointer.source == o.path.source && o.verb != "remove" && o.verb != "test"
}

// unescapedKey returns the pointer with its missing segment and the next as one key, if the map
// has that key or holds labels or annotations, and otherwise "".
func (at *location) unescapedKey() string {
	parent := at.parent
	segments, i := at.pointer.segments, len(at.walked)-1
	if i+1 == len(segments) {
		return ""
	}
	key := segments[i].Text + "/" + segments[i+1].Text
	if parent.Get(key) == nil && !segments[:i].HasSuffix("labels") && !segments[:i].HasSuffix("annotations") {
		return ""
	}
	return append(segments[:i].Key(key), segments[i+2:]...).Pointer()
}

// emptyFor returns the empty value in which a segment can be added.
func emptyFor(segment string) string {
	if _, valid := listIndex(segment, 0, mayAppend); valid {
		return "[]"
	}
	return "{}"
}

func countItems(list *node.Node) string {
	if list.Len() == 0 {
		return "no items"
	}
	return "only " + report.Count(list.Len(), "item")
}

func describeKeys(n *node.Node) string {
	const mostNamed = 8
	if n.Len() == 0 {
		return "the map is empty"
	}
	return "the map has " + report.FirstFew(n.Keys(), mostNamed)
}
