package node

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Quirk: kustomize prints a tree and parses it again between some steps, which can change a value's
// type or spelling. The functions here give the same effect without printing anything.

// ViaJSON returns the tree as it is after kyaml has marshalled it to JSON and back, which a JSON
// patch does to its whole target: every number has been a float64, and styles are the encoder's.
// Order, origins, comments and links stay.
func ViaJSON(n *Node) *Node { return viaJSON(n, false) }

func viaJSON(n *Node, inFlow bool) *Node {
	switch {
	case n == nil:
		return nil
	case n.kind < Map:
		return scalarViaJSON(n, inFlow)
	}
	inFlow = inFlow || n.style.isFlow()
	return Encoded(n.EditChildren(func(_, child *Node) *Node { return viaJSON(child, inFlow) }))
}

// Encoded returns a map or a list in the style that the encoder gives it, and a scalar as it is.
func Encoded(n *Node) *Node {
	switch {
	case n.kind < Map:
		return n
	case len(n.kids()) == 0:
		return n.WithStyle(Flow)
	}
	return n.WithStyle(Plain)
}

// AsJSON returns the tree as if its file had been JSON.
func AsJSON(n *Node) *Node {
	if n == nil {
		return nil
	}
	if !n.IsScalar() {
		return n.EditChildren(func(_, child *Node) *Node { return AsJSON(child) }).WithStyle(FlowAsBlock)
	}
	switch kind, text := n.canonical(); {
	case kind == String && n.kind == Float:
		return n // infinite, for Validate to refuse
	case kind == String:
		return n.respelt(String, text, DoubleQuoted)
	default:
		return n.reread(Resolve(text), text, Plain)
	}
}

func scalarViaJSON(n *Node, inFlow bool) *Node {
	kind, text := n.marshalled(inFlow)
	f, isNumber := n.Float()
	switch {
	case isNumber && !finite(f):
		return n // for Validate to refuse
	case isNumber:
		text = strconv.FormatFloat(f, 'g', -1, 64)
		return n.reread(Resolve(text), text, Plain)
	case kind == String:
		return n.reread(String, text, encoderStyle(text)).WithFormerKind(Null)
	}
	return n.respelt(kind, text, Plain)
}

// encoderStyle returns the style in which yaml v3 writes a string.
func encoderStyle(text string) Style {
	found := traitsOf(text)
	if found&hasNewline != 0 {
		found &^= hasTab // unlike v2, it lets a block hold tabs
	}
	return found.style(ambiguous(text))
}

// AsYAML11 returns the tree as sigs.k8s.io/yaml reads its text, which is how kustomize reads
// kustomizations and JSON patches written in YAML: a plain yes or off is a boolean, a timestamp is
// a string, numbers and keys are spelt as in JSON, and a key may be repeated.
func AsYAML11(n *Node) *Node {
	switch n.Kind() {
	case Map:
		return keysAsYAML11(n.EditChildren(func(_, value *Node) *Node { return AsYAML11(value) }))
	case List:
		return n.EditChildren(func(_, item *Node) *Node { return AsYAML11(item) })
	default:
		return scalarAsYAML11(n)
	}
}

func scalarAsYAML11(n *Node) *Node {
	if n == nil || n.style.Quoted() {
		return n
	}
	if value, ok := oldBool(n.text()); ok {
		return n.respelt(Bool, strconv.FormatBool(value), n.style)
	}
	if n.kind == Timestamp || n.kind == Int && resolve11(n.text()) == String {
		return n.respelt(String, n.text(), DoubleQuoted)
	}
	kind, text := n.canonical()
	if kind == String || text == "-0" { // respelt, a negative zero would be an integer and lose its sign
		return n
	}
	return n.reread(Resolve(text), text, n.style)
}

func keysAsYAML11(n *Node) *Node {
	respelt := false
	for key := range n.Fields() {
		respelt = respelt || keyAsYAML11(key) != key
	}
	if respelt {
		fields := mapBuilder{pairs: make([]*Node, 0, len(n.kids()))}
		for pair := range slices.Chunk(n.kids(), 2) {
			fields.set(keyAsYAML11(pair[0]), pair[1])
		}
		n = n.WithChildren(fields.pairs)
	}
	if n.RepeatedKey() != nil {
		n = n.withOwnNotes()
		n.notes.repeatedKey = nil
	}
	return n
}

func keyAsYAML11(key *Node) *Node {
	if key.style.Quoted() {
		return key
	}
	switch kind := resolve11(key.text()); kind {
	case Bool, Int, Timestamp:
		return key.respelt(String, scalarAsYAML11(NewScalar(kind, key.text(), key.origin)).text(), DoubleQuoted)
	case Float:
		f, _ := parseFloat(key.text())
		text := strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan").Replace(strconv.FormatFloat(f, 'g', -1, 32))
		return key.respelt(String, text, DoubleQuoted)
	default:
		return key
	}
}

// AsWritten returns a number or a date as it was before a rereading changed its text, and any other
// node as it is.
func (n *Node) AsWritten() *Node { return cmp.Or(n.noted().asWritten, n) }

// reread is respelt, and keeps what AsWritten needs.
func (n *Node) reread(kind Kind, text string, style Style) *Node {
	edited := n.respelt(kind, text, style)
	if text != n.text() && (n.kind == Int || n.kind == Float || n.kind == Timestamp) {
		edited = edited.withOwnNotes()
		edited.notes.asWritten = n.AsWritten()
	}
	return edited
}

// respelt returns the scalar with another spelling of its value.
func (n *Node) respelt(kind Kind, text string, style Style) *Node {
	if n.kind == kind && n.text() == text && n.style == style {
		return n
	}
	edited := *n
	edited.kind, edited.style = kind, style
	edited.setText(text)
	if text == n.text() {
		return &edited
	}
	return edited.WithLinks(nil) // they are offsets into the old text
}
