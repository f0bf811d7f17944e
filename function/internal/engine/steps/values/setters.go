package values

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const setterPrefix = "# kpt-set: "

// SettersOf is Setters for the documents of a file.
func (s *Scope) SettersOf(docs []*node.Node) []*node.Node {
	if s == nil {
		return docs
	}
	return collect.Map(docs, s.Setters)
}

// Setters fills in the fields that have a kpt-set comment, as kpt's apply-setters does.
func (s *Scope) Setters(n *node.Node) *node.Node {
	if s == nil {
		return n
	}
	return n.EditChildren(func(key, child *node.Node) *node.Node {
		switch {
		case child.IsScalar():
			if p := s.setterOf(child, child.LineComment()); p != nil {
				return s.setScalar(child, p)
			}
		case child.Kind() == node.List && key != nil:
			if p := s.setterOf(child, cmp.Or(child.LineComment(), key.LineComment())); p != nil {
				return s.setList(child, p)
			}
		}
		return s.Setters(child)
	})
}

// setterOf returns the pattern in a field's comment, or nil unless it has one and some value for it is in force.
func (s *Scope) setterOf(field *node.Node, comment string) pattern {
	text, isSetter := strings.CutPrefix(comment, setterPrefix)
	if !isSetter {
		return nil
	}
	p, isGiven := parsePattern(strings.TrimSpace(text)), false
	for _, part := range p.named() {
		if isGiven = s.use(part.name) != nil || isGiven; s.resolve(part.name) == nil {
			s.noteStray(part.name, field, true)
		}
	}
	if !isGiven {
		return nil
	}
	return p
}

// setScalar takes each name that has no value from the field's present text. A field in quotes
// stays a string, and any other gets the type that its new text spells.
func (s *Scope) setScalar(field *node.Node, p pattern) *node.Node {
	t := joinedText{build: s.build, into: field}
	var derived map[string]string
	for _, part := range p.named() {
		t.text.WriteString(part.before)
		if v := s.use(part.name); v != nil {
			if !t.add(v) {
				return field
			}
			continue
		}
		if derived == nil {
			derived = p.derive(field.Text())
		}
		if derived == nil {
			s.build.log.Report(report.Errorf(report.ValueMissing, field.Origin(),
				"this field's kpt-set needs the value %s, which its present text does not tell", part.name).
				Suggestf("give every value of the pattern"))
			return field
		}
		t.text.WriteString(derived[part.name])
	}
	t.text.WriteString(p.tail())
	switch set := t.finish(node.Infer); {
	case set.Text() == "":
		return set.WithStyle(node.DoubleQuoted)
	case field.Style().Quoted():
		return set.WithStyle(field.Style()).Unfolded()
	default:
		return set
	}
}

func (s *Scope) setList(field *node.Node, p pattern) *node.Node {
	if !p.isLone() {
		s.build.log.Report(report.Errorf(report.ValueInvalid, field.Origin(),
			"the kpt-set of a list must be one ${name} and nothing else"))
		return field
	}
	v := s.use(p[0].name)
	list := v.node
	if list.Kind() == node.String {
		list = readAs(node.List, list)
	}
	if list.Kind() != node.List {
		s.build.log.Report(report.Errorf(report.ValueInvalid, v.node.Origin(), "the value %s is %s, but must be a list",
			p[0].name, list.Kind()).Notef(field.Origin(), "it is for this list").Suggestf("write it as [a, b]"))
		return field
	}
	return s.build.place(v, convert(list, resourceSlot{}), field)
}
