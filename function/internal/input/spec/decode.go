package spec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Decode fills the struct that into points at, by its yaml tags and without regard to case, and
// returns all that is wrong. A field of type report.Place gets the position of its map, and an
// untagged *node.Node the map itself. A tag such as choices:"add replace" limits a string's values.
// An embedded struct with a tag such as only:"project" gives just the fields that have that tag.
func Decode(n *node.Node, into any) []*report.Result {
	var d decoder
	d.decode(n, reflect.ValueOf(into).Elem(), nil)
	return d.problems
}

// DecodeLoosely is Decode for the files that kustomize reads without checking: an unknown key
// is only a warning, and a number will do for a string.
func DecodeLoosely(n *node.Node, into any) []*report.Result {
	d := decoder{loose: true}
	d.decode(n, reflect.ValueOf(into).Elem(), nil)
	return d.problems
}

// decoder reads on after a problem, but leaves out the list entry that has it, so that one
// mistake gives one result.
type decoder struct {
	loose bool
	// isUnfilled is set if a ${name} is yet to be filled in.
	isUnfilled bool
	problems   []*report.Result
	unreadable []*node.Node
	extensions []Extension
}

// path leads from the root of a document to the value being read.
type path struct {
	parent *path
	key    string
	index  int
}

func (p *path) String() string {
	switch {
	case p == nil:
		return ""
	case p.key == "":
		return fmt.Sprintf("%s[%d]", p.parent, p.index)
	case p.parent == nil:
		return p.key
	}
	return p.parent.String() + "." + p.key
}

func (d *decoder) decode(n *node.Node, into reflect.Value, at *path) {
	switch target := into.Addr().Interface().(type) {
	case **node.Node:
		*target = n
	case *Text:
		*target = Text{Value: d.text(n, at), Node: n}
	case *report.Code:
		*target = d.code(n, at)
	case *Pairs:
		*target = d.pairs(n, at)
	default:
		if !n.IsNull() || into.Kind() == reflect.Struct {
			d.decodeByKind(n, into, at)
		}
	}
}

func (d *decoder) decodeByKind(n *node.Node, into reflect.Value, at *path) {
	switch into.Kind() {
	case reflect.String:
		into.SetString(d.text(n, at))
	case reflect.Bool:
		into.SetBool(d.expect(n, node.Bool, at) && n.Bool())
	case reflect.Int, reflect.Int64:
		into.SetInt(d.integer(n, at))
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(n, into.Elem(), at)
	case reflect.Slice:
		d.list(n, into, at)
	case reflect.Map:
		d.dictionary(n, into, at)
	default:
		d.structure(n, into, at)
	}
}

func (d *decoder) expect(n *node.Node, kind node.Kind, at *path) bool {
	if n.Kind() == kind || n.IsNull() {
		return !n.IsNull()
	}
	if d.awaitsValue(n) {
		return false
	}
	subject := cmp.Or(at.String(), "this document")
	problem := report.Errorf(report.SpecInvalid, n.Origin(), "%s is %s, but must be %s", subject, n.Kind(), kind)
	switch problem.Field = at.String(); {
	case kind == node.String && n.IsScalar():
		problem.Suggestf("put the value in quotes")
	case kind == node.List:
		problem.Suggestf("start each entry with a dash")
	case n.Style().Quoted() && node.Resolve(n.Text()) == kind:
		problem.Suggestf("remove the quotes")
	}
	d.problems, d.unreadable = append(d.problems, problem), append(d.unreadable, n)
	return false
}

func (d *decoder) awaitsValue(n *node.Node) bool {
	return d.isUnfilled && strings.HasPrefix(n.Text(), "${")
}

func (d *decoder) text(n *node.Node, at *path) string {
	if d.loose && n.IsScalar() && !n.IsNull() || d.expect(n, node.String, at) {
		return n.Text()
	}
	return ""
}

func (d *decoder) integer(n *node.Node, at *path) int64 {
	if number, ok := n.Float(); ok && n.Kind() == node.Float && number == float64(int64(number)) {
		return int64(number)
	}
	if !d.expect(n, node.Int, at) {
		return 0
	}
	number, _ := n.Int()
	return number
}

func (d *decoder) pairs(n *node.Node, at *path) Pairs {
	if !d.expect(n, node.Map, at) {
		return nil
	}
	pairs := make(Pairs, 0, n.Len())
	for key, value := range n.Fields() {
		pairs = append(pairs, Pair{Key: key.Text(), Value: d.text(value, &path{parent: at, key: key.Text()}), At: value.Origin()})
	}
	slices.SortFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Key, b.Key) })
	return pairs
}

func (d *decoder) list(n *node.Node, into reflect.Value, at *path) {
	if !d.expect(n, node.List, at) {
		return
	}
	list := reflect.MakeSlice(into.Type(), n.Len(), n.Len())
	kept := 0
	for i, item := range n.Items() {
		unreadable := len(d.unreadable)
		d.decode(item, list.Index(kept), &path{parent: at, index: i})
		if len(d.unreadable) == unreadable {
			kept++
		} else {
			list.Index(kept).SetZero()
			d.unreadable = append(d.unreadable[:unreadable], item)
		}
	}
	into.Set(list.Slice(0, kept))
}

func (d *decoder) dictionary(n *node.Node, into reflect.Value, at *path) {
	if !d.expect(n, node.Map, at) {
		return
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), n.Len()))
	for key, value := range n.Fields() {
		entry := reflect.New(into.Type().Elem()).Elem()
		d.decode(value, entry, &path{parent: at, key: key.Text()})
		into.SetMapIndex(reflect.ValueOf(key.Text()).Convert(into.Type().Key()), entry)
	}
}

func (d *decoder) structure(n *node.Node, into reflect.Value, at *path) {
	shape := shapeOf(into.Type())
	for _, index := range shape.places {
		into.FieldByIndex(index).Set(reflect.ValueOf(n.Origin()))
	}
	for _, index := range shape.nodes {
		into.FieldByIndex(index).Set(reflect.ValueOf(n))
	}
	for _, index := range shape.lenient {
		into.FieldByIndex(index).SetBool(d.loose)
	}
	if !d.expect(n, node.Map, at) {
		switch isInline := (Text{Value: n.Text()}).IsInline(); {
		case n.Kind() != node.String || d.awaitsValue(n):
		case isInline && slices.Contains(shape.keys, "patch"):
			d.problems[len(d.problems)-1].Suggestf("for an inline patch, write patch: before it")
		case slices.Contains(shape.keys, "path"):
			d.problems[len(d.problems)-1].Suggestf("to name a file, write path: before it")
		}
		return
	}
	for key, value := range n.Fields() {
		i := slices.IndexFunc(shape.keys, func(known string) bool { return strings.EqualFold(known, key.Text()) })
		if i >= 0 && shape.instead[i] != "" && d.loose && len(shape.lenient) == 0 {
			d.problems = append(d.problems, report.Warnf(report.SpecInvalid, key.Origin(), "%s is ignored, as it works only in a kustomization", key.Text()))
		} else if i >= 0 {
			d.decode(value, into.FieldByIndex(shape.fields[i]), &path{parent: at, key: shape.keys[i]})
			d.checkChoice(shape.keys[i], value, shape.choices[i])
			if shape.instead[i] != "" {
				d.extensions = append(d.extensions, Extension{key, shape.instead[i]})
			}
		} else if i = d.unknownKey(n, key, shape.keys, at); i >= 0 {
			var guess decoder // what is wrong under a key that the user never wrote is not worth saying
			guess.decode(value, into.FieldByIndex(shape.fields[i]), nil)
			d.unreadable = append(d.unreadable, guess.unreadable...)
		}
	}
}

// unknownKey reports a key, and returns the known one to read it as, or -1.
func (d *decoder) unknownKey(in, key *node.Node, known []string, at *path) int {
	field := (&path{parent: at, key: key.Text()}).String()
	problem := report.Errorf(report.SpecInvalid, key.Origin(), "unknown key %s", field)
	problem.Field = field
	d.problems = append(d.problems, problem)

	meant := cmp.Or(report.Nearest(key.Text(), known), shortestWith(key.Text(), known))
	switch {
	case meant != "":
		problem.Propose(key.Text(), meant)
	case len(known) <= 12:
		problem.Suggestf("the keys here are %s", strings.Join(known, ", "))
	}
	if d.loose {
		problem.Severity, problem.Message = report.Warning, problem.Message+" is ignored"
		return -1
	}
	if meant == "" || in.Get(meant) != nil {
		d.unreadable = append(d.unreadable, in.Get(key.Text()))
		return -1
	}
	return slices.Index(known, meant)
}

// shortestWith returns the shortest known key that has a word in it, as namePrefix has prefix.
func shortestWith(word string, known []string) string {
	word = strings.TrimSuffix(strings.ToLower(word), "s")
	with := slices.DeleteFunc(slices.Clone(known), func(key string) bool { return !strings.Contains(strings.ToLower(key), word) })
	if len(word) < 3 || len(with) == 0 {
		return ""
	}
	return slices.MinFunc(with, func(a, b string) int { return len(a) - len(b) })
}

func (d *decoder) checkChoice(key string, value *node.Node, choices []string) {
	if len(choices) > 0 {
		for _, item := range value.Items() {
			d.checkChoice("an entry of "+key, item, choices)
		}
	}
	if text := value.Text(); len(choices) > 0 && value.Kind() == node.String && text != "" && !slices.Contains(choices, text) {
		d.problems = append(d.problems, report.Errorf(report.SpecInvalid, value.Origin(), "%s is %q, but must be %s", key, text, report.Either(choices)))
	}
}

func (d *decoder) code(n *node.Node, at *path) report.Code {
	code, err := report.ParseCode(d.text(n, at))
	if err != nil && n.Kind() == node.String {
		d.problems = append(d.problems, report.From(err, report.SpecInvalid, n.Origin()))
	}
	return code
}
