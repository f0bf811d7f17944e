package values

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// fill returns a tree with each ${name} that the layer declares filled in.
func (s *Scope) fill(n *node.Node, at slot) *node.Node {
	switch {
	case at.isVerbatim():
		return n
	case n.Kind() == node.String:
		return s.fillScalar(n, at)
	}
	return s.fillKeys(n.EditChildren(func(key, child *node.Node) *node.Node {
		if key == nil {
			return s.fill(child, at.item())
		}
		return s.fill(child, at.field(key.Text()))
	}))
}

func (s *Scope) fillKeys(n *node.Node) *node.Node {
	var pairs []*node.Node
	changed := false
	for key, child := range n.Fields() {
		filled := s.fillText(key, nil)
		pairs, changed = append(pairs, filled, child), changed || filled != key
	}
	if !changed {
		return n
	}
	filled, seen := n.WithChildren(pairs), map[string]bool{}
	for key := range filled.Fields() {
		if seen[key.Text()] {
			s.build.log.Report(report.Errorf(report.ValueInvalid, n.Origin(),
				"a value makes two keys of this map the same"))
			return n
		}
		seen[key.Text()] = true
	}
	return filled
}

func (s *Scope) fillScalar(n *node.Node, at slot) *node.Node {
	if !strings.HasPrefix(n.Text(), "${") {
		return s.fillText(n, nil)
	}
	p := parsePattern(n.Text())
	if !p.isLone() || !s.declares(p[0].name) {
		return s.fillText(n, nil)
	}
	v := s.use(p[0].name)
	if v == nil || at.wants() == node.String && !s.build.fitsText(v, n) {
		return n
	}
	return s.build.place(v, convert(v.node, at), n)
}

// fillText fills in a text that stays a string. escape, if not nil, is applied to each value.
func (s *Scope) fillText(n *node.Node, escape func(string) string) *node.Node {
	if !strings.Contains(n.Text(), "${") {
		return n
	}
	p, t := parsePattern(n.Text()), joinedText{build: s.build, into: n, escape: escape}
	for _, part := range p.named() {
		switch isEscaped := strings.HasSuffix(part.before, "$"); {
		case !s.declares(part.name):
			if t.text.WriteString(part.before + part.placeholder()); !isEscaped {
				s.noteStray(part.name, n, false)
			}
		case isEscaped:
			t.text.WriteString(part.before + strings.TrimPrefix(part.placeholder(), "$"))
		default:
			if t.text.WriteString(part.before); !t.add(s.use(part.name)) {
				return n
			}
		}
	}
	if t.text.WriteString(p.tail()); len(t.values) == 0 && t.text.String() == n.Text() {
		return n
	}
	return t.finish(resource.Text)
}

// joinedText is a text that is put together from values, to take the place of a node.
type joinedText struct {
	build  *Build
	into   *node.Node
	escape func(string) string
	text   strings.Builder
	values []*value
}

// add appends a value, and reports whether it could.
func (t *joinedText) add(v *value) bool {
	if v == nil || !t.build.fitsText(v, t.into) || !t.build.mayProduce(1, len(v.node.Text()), t.into.Origin()) {
		return false
	}
	text := v.node.Text()
	if t.escape != nil {
		text = t.escape(text)
	}
	t.text.WriteString(text)
	t.values = append(t.values, v)
	return true
}

// finish returns the text as a scalar. Its origin is the value that the outermost layer gave.
func (t *joinedText) finish(scalar func(string, report.Place) *node.Node) *node.Node {
	origin, depth := t.into.Origin(), -1
	var secrets []string
	for _, v := range t.values {
		if secrets = append(secrets, v.node.Secrets()...); v.depth > depth {
			origin, depth = v.node.Origin(), v.depth
		}
	}
	for _, v := range t.values {
		v.winner.notePlaced(v.node, origin)
	}
	return scalar(t.text.String(), origin).WithSecrets(secrets).InheritComments(t.into)
}

// fitsText reports a list or a map that is to go into a text.
func (b *Build) fitsText(v *value, into *node.Node) bool {
	if !v.node.IsScalar() {
		b.log.Report(report.Errorf(report.ValueInvalid, into.Origin(),
			"the value %s is %s, but only a scalar fits here",
			v.winner.name(), v.node.Kind()).Notef(v.winner.key.Origin(), "it is given here"))
	}
	return v.node.IsScalar()
}

// place returns the tree that was made of a whole value, to take the place of a node.
func (b *Build) place(v *value, made, into *node.Node) *node.Node {
	if !b.mayProduce(made.Size(), made.TextSize(), into.Origin()) {
		return into
	}
	for n := range made.All() {
		v.winner.notePlaced(made, n.Origin())
	}
	if b.secrets[v.winner.name()] {
		made = made.AsSecret()
	}
	return made.InheritComments(into)
}
