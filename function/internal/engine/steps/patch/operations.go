package patch

import (
	"context"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// A copy operation may not take a resource past these limits, which lie far beyond what an API
// server accepts. Each copy can double a resource, so without them forty lines fill any memory.
const (
	MaxCopiedNodes = 1_000_000
	MaxCopiedBytes = 64 << 20
	MaxCopiedDepth = node.MaxDepth
)

// Operations is a JSON patch (RFC 6902), ready to apply to any number of resources.
type Operations []operation

type operation struct {
	source     *node.Node
	verb       string
	path, from pointer
	value      *node.Node
	// invalid waits until the operation is applied: kustomize lets it pass if nothing is selected.
	invalid *report.Result
	// selectingPath is set once path or from has picked an item of a list with a selector.
	selectingPath *node.Node
}

const operationExample = "{op: add, path: /metadata/labels/tier, value: web}"

// ParseOperations reads a JSON patch. The error is a *report.Result.
func ParseOperations(doc *node.Node) (Operations, error) {
	if !doc.IsNull() && doc.Kind() != node.List {
		return nil, report.Errorf(report.SpecInvalid, doc.Origin(), "a JSON patch must be a list of operations, not %s", doc.Kind()).
			Suggestf(`put "- " before each operation`)
	}
	operations := make(Operations, doc.Len())
	for i, item := range doc.Items() {
		if !item.IsNull() && item.Kind() != node.Map {
			return nil, report.Errorf(report.SpecInvalid, item.Origin(), "an operation must be a map, not %s", item.Kind()).
				Suggestf("write it like %s", operationExample)
		}
		operations[i] = operation{source: item}
		operations[i].invalid = operations[i].parse()
	}
	return operations, nil
}

func (o *operation) parse() *report.Result {
	verb, fault := o.text("op")
	if fault != nil {
		return fault
	}
	o.verb = verb.Text()
	if verbs := []string{"add", "remove", "replace", "move", "copy", "test"}; !slices.Contains(verbs, o.verb) {
		fault = report.Errorf(report.SpecInvalid, verb.Origin(), "op must be add, remove, replace, move, copy or test")
		return fault.Propose(o.verb, report.Nearest(o.verb, verbs))
	}
	if o.value = node.ViaJSON(node.AsJSON(o.source.Get("value"))); o.value == nil {
		o.value = node.NewScalar(node.Null, "null", o.source.Origin())
	}
	if o.path, fault = o.pointer("path", o.verb == "replace" || o.verb == "test"); fault != nil {
		return fault
	}
	if o.verb == "move" || o.verb == "copy" {
		o.from, fault = o.pointer("from", false)
	}
	return fault
}

// text returns a field of the operation that must be a string.
func (o *operation) text(name string) (*node.Node, *report.Result) {
	value := o.source.Get(name)
	switch {
	case value.Kind() == node.String:
		return value, nil
	case value != nil:
		return nil, report.Errorf(report.SpecInvalid, value.Origin(), "%s must be a string, not %s", name, value.Kind())
	}
	fault := report.Errorf(report.SpecInvalid, o.source.Origin(), "the operation has no %q", name)
	unknown := slices.DeleteFunc(o.source.Keys(), func(key string) bool {
		return key == "op" || key == "path" || key == "from" || key == "value"
	})
	if written := report.Nearest(name, unknown); written != "" {
		return nil, fault.Suggestf("write %q in place of %q", name, written)
	}
	if name == "from" {
		return nil, fault.Suggestf("give the path to %s from", o.verb)
	}
	return nil, fault.Suggestf("write it like %s", operationExample)
}

func (o *operation) pointer(name string, mayBeRoot bool) (pointer, *report.Result) {
	text, fault := o.text(name)
	if fault != nil {
		return pointer{}, fault
	}
	p := pointer{source: text, segments: fieldpath.ParsePointer(text.Text())}
	if len(p.segments) == 0 && (text.Text() != "" || !mayBeRoot) {
		return p, report.Errorf(report.SpecInvalid, text.Origin(), `%s must start with "/"`, name).
			Suggestf(`put "/" before each key, as in /spec/replicas`)
	}
	return p, nil
}

// Apply returns the resource after all operations, as kustomize's trip through JSON leaves it.
// Unless it is interrupted, the error is, or wraps, a *report.Result.
func (operations Operations) Apply(root *node.Node, hooks Hooks) (*node.Node, error) {
	e := editor{root: node.ViaJSON(root), onAdd: hooks.OnAdd}
	for i := range operations {
		if hooks.Interrupted != nil && hooks.Interrupted() {
			return nil, context.Canceled
		}
		o := &operations[i]
		if o.invalid != nil {
			return nil, report.From(o.invalid, report.SpecInvalid, o.source.Origin())
		}
		if err := e.apply(o); err != nil {
			return nil, err
		}
	}
	return e.root, nil
}

// Hooks let a caller follow a JSON patch. Each may be nil.
type Hooks struct {
	// OnAdd is told of each add that sets a key of a map.
	OnAdd func(mistake.Add)
	// Interrupted is asked before each operation, since each may copy a large map.
	Interrupted func() bool
}

// editor applies operations to one resource.
type editor struct {
	root  *node.Node
	onAdd func(mistake.Add)
	// nodes and bytes are its size at the first copy plus all that was copied.
	nodes, bytes int
}

func (e *editor) apply(o *operation) error {
	switch o.verb {
	case "add":
		return e.add(o, o.value)
	case "remove":
		_, err := e.remove(o, o.path)
		return err
	case "replace":
		return e.replace(o)
	case "move":
		value, err := e.remove(o, o.from)
		if err != nil {
			return err
		}
		return e.add(o, value)
	case "copy":
		return e.copy(o)
	default:
		return e.test(o)
	}
}

func (e *editor) add(o *operation, value *node.Node) error {
	at, err := locate(e.root, o, o.path, mayAppend)
	if err != nil {
		return err
	}
	if e.onAdd != nil && o.verb == "add" && at.parent.Kind() == node.Map {
		e.onAdd(mistake.Add{Pointer: o.path.source, Path: at.walked, Old: at.value, Value: value})
	}
	e.root = at.insert(value)
	return nil
}

func (e *editor) remove(o *operation, p pointer) (*node.Node, error) {
	at, err := locate(e.root, o, p, mustExist)
	if err != nil {
		return nil, err
	}
	e.root = at.remove()
	return at.value, nil
}

func (e *editor) replace(o *operation) error {
	if len(o.path.segments) == 0 && o.value.Kind() != node.Map {
		return report.Errorf(report.PatchFailed, o.value.Origin(), "cannot replace the whole resource with %s", o.value.Kind()).
			Suggestf("give a map, or the path of the field to replace")
	}
	at, err := locate(e.root, o, o.path, mayLackKey)
	if err == nil {
		e.root = at.set(o.value)
	}
	return err
}

func (e *editor) copy(o *operation) error {
	from, err := locate(e.root, o, o.from, mayLackKey)
	if err != nil {
		return err
	}
	value := from.value
	if value == nil {
		value = node.NewScalar(node.Null, "null", o.source.Origin())
	}
	if e.nodes == 0 {
		e.nodes, e.bytes = e.root.Size(), e.root.TextSize()
	}
	e.nodes, e.bytes = e.nodes+value.Size(), e.bytes+value.TextSize()
	switch {
	case e.nodes > MaxCopiedNodes:
		return tooLarge(o, MaxCopiedNodes, "keys and values")
	case e.bytes > MaxCopiedBytes:
		return tooLarge(o, MaxCopiedBytes>>20, "MiB of text")
	case len(o.path.segments)+value.Depth() > MaxCopiedDepth:
		return tooLarge(o, MaxCopiedDepth, "levels of nesting")
	}
	return e.add(o, value.WithOrigin(o.source.Origin()))
}

func tooLarge(o *operation, limit int, unit string) error {
	return report.Errorf(report.LimitExceeded, o.source.Origin(), "this copy takes the resource past %d %s", limit, unit).
		Suggestf("look for operations that copy a field into itself, since each doubles it")
}

func (e *editor) test(o *operation) error {
	at, err := locate(e.root, o, o.path, mayLackKey)
	switch {
	case err != nil:
		return err
	case node.Equal(at.value, o.value):
		return nil
	case at.value == nil:
		return at.missingKey()
	}
	fault := at.failure(o.value.Origin(), "the resource has another value")
	if at.value.Kind() != o.value.Kind() {
		fault = at.failure(o.value.Origin(), "the resource has %s there, not %s", at.value.Kind(), o.value.Kind())
	}
	return fault.Notef(at.value.Origin(), "the resource's value is set here")
}
