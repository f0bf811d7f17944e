package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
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
	parent, key := at.lastStep()
	fault := at.failure(at.pointer.source.Origin(), "%s has no key %q", at.parentName(), key)
	fault.Suggestion = at.wayPastMissingKey()
	return missingKeyError{fault.Notef(parent.Origin(), "%s", describeKeys(parent)), key}
}

func (at *location) wayPastMissingKey() string {
	parent, key := at.lastStep()
	done := len(at.steps) - 1
	before, after := at.pointer.segments[:done], at.pointer.segments[done+1:]
	switch escaped, meant := at.unescapedKey(), report.Nearest(key, keysOf(parent)); {
	case escaped != "":
		return `write a "/" within a key as "~1": ` + escaped
	case !strings.HasPrefix(at.pointer.source.Text(), "/"):
		return `start the path with "/": what stands before the first one is ignored`
	case meant != "":
		return fmt.Sprintf("did you mean %s?", formatPointer(slices.Concat(before, []string{meant}, after)...))
	case at.writes() && len(after) > 0:
		return fmt.Sprintf("add it first: {op: add, path: %s, value: %s}", formatPointer(at.pointer.segments[:done+1]...), emptyFor(after[0]))
	case at.operation.verb == "remove":
		return "drop the operation, or set the field to null in a merge patch, which does not need it to exist"
	}
	return ""
}

func (at *location) badIndex(allowed leniency) error {
	list, segment := at.lastStep()
	origin, name := at.pointer.source.Origin(), at.parentName()
	_, err := strconv.Atoi(segment)
	var fault *report.Result
	switch named := slices.IndexFunc(list.Items(), func(item *node.Node) bool { return keyText(item, "name") == segment }); {
	case segment == "-":
		fault = at.failure(origin, `"-" is the place after the last item of %s, where nothing is`, name).
			Suggestf("use -1 for the last item")
	case err != nil && named >= 0 && segment != "":
		fault = at.failure(origin, "%s is a list, and %q is not an index", name, segment).
			Suggestf("use %d, the index of the item with that name", named)
	case err != nil:
		fault = at.failure(origin, "%s is a list, and %q is not an index", name, segment).
			Suggestf("count the items from 0, or use a merge patch, which finds them by name")
	case allowed == mayAppend:
		fault = at.failure(origin, "%s has %s", name, countItems(list)).Suggestf("use %s/- to append", name)
	case list.Len() == 0:
		fault = at.failure(origin, "%s has no items", name)
	default:
		fault = at.failure(origin, "%s has %s", name, countItems(list)).Suggestf("count from 0: the last is %d", list.Len()-1)
	}
	return fault.Notef(list.Origin(), "the list is here")
}

func (at *location) belowScalar() error {
	scalar, segment := at.lastStep()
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
	fault.Field = at.field()
	return fault
}

// field spells the steps taken as results do: spec.containers[0].env.
func (at *location) field() string {
	var field strings.Builder
	for i, h := range at.steps {
		if h.parent.Kind() == node.List {
			field.WriteString("[" + at.pointer.segments[i] + "]")
		} else {
			field.WriteString("." + at.pointer.segments[i])
		}
	}
	return strings.TrimPrefix(field.String(), ".")
}

func (at *location) lastStep() (parent *node.Node, segment string) {
	last := len(at.steps) - 1
	return at.steps[last].parent, at.pointer.segments[last]
}

func (at *location) parentName() string {
	return cmp.Or(formatPointer(at.pointer.segments[:len(at.steps)-1]...), "the resource")
}

// writes reports whether the operation means to put something at this location.
func (at *location) writes() bool {
	o := at.operation
	return at.pointer.source == o.path.source && o.verb != "remove" && o.verb != "test"
}

// unescapedKey returns the pointer with its missing segment and the next as one key, if the map
// has that key or holds labels or annotations, and otherwise "".
func (at *location) unescapedKey() string {
	parent, _ := at.lastStep()
	segments, i := at.pointer.segments, len(at.steps)-1
	if i+1 == len(segments) {
		return ""
	}
	key := segments[i] + "/" + segments[i+1]
	if parent.Get(key) == nil && (i == 0 || segments[i-1] != "labels" && segments[i-1] != "annotations") {
		return ""
	}
	return formatPointer(slices.Concat(segments[:i], []string{key}, segments[i+2:])...)
}

// emptyFor returns the empty value in which a segment can be added.
func emptyFor(segment string) string {
	if _, valid := listIndex(segment, 0, mayAppend); valid {
		return "[]"
	}
	return "{}"
}

func countItems(list *node.Node) string {
	switch list.Len() {
	case 0:
		return "no items"
	case 1:
		return "only 1 item"
	default:
		return fmt.Sprintf("only %d items", list.Len())
	}
}

func describeKeys(n *node.Node) string {
	const mostNamed = 8
	switch keys := keysOf(n); {
	case len(keys) == 0:
		return "the map is empty"
	case len(keys) > mostNamed:
		return fmt.Sprintf("the map has %s and %d more", strings.Join(keys[:mostNamed], ", "), len(keys)-mostNamed)
	default:
		return "the map has " + strings.Join(keys, ", ")
	}
}
