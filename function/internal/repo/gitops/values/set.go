package values

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// helm's limits on a path.
const maxIndex, maxSteps = 65536, 31

// Step is a key of a map, or with IsIndex a position in a list.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path leads from the top of some values to one of them.
type Path []Step

// String spells the path as --set reads it.
func (p Path) String() string {
	escape := strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)
	var text strings.Builder
	for _, step := range p {
		if step.IsIndex {
			fmt.Fprintf(&text, "[%d]", step.Index)
		} else {
			text.WriteString("." + escape.Replace(step.Key))
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// In returns the value at the path, or nil.
func (p Path) In(tree *node.Node) *node.Node {
	for _, step := range p {
		switch {
		case !step.IsIndex:
			tree = tree.Get(step.Key)
		case step.Index < len(tree.Items()):
			tree = tree.Items()[step.Index]
		default:
			return nil
		}
	}
	return tree
}

// Assignment is one PATH=VALUE.
type Assignment struct {
	Path  Path
	Value *node.Node
}

// ParseSet reads the argument of helm's --set, or of --set-string. Its errors quote none of the text.
func ParseSet(text string, asStrings bool, at report.Place) (assignments []Assignment, err error) {
	p := setParser{rest: text, asStrings: asStrings, at: at}
	for p.rest != "" {
		var a Assignment
		if a.Path, err = p.path(); err != nil {
			return nil, err
		}
		if a.Value, err = p.value(); err != nil {
			return nil, err
		}
		assignments = append(assignments, a)
	}
	return assignments, nil
}

type setParser struct {
	rest      string
	asStrings bool
	at        report.Place
}

// until reads up to one of some characters that no backslash escapes. It returns that one, or 0 at the end.
func (p *setParser) until(stops string) (text string, stop byte) {
	var read []byte
	for i := 0; i < len(p.rest); i++ {
		c := p.rest[i]
		if strings.IndexByte(stops, c) >= 0 {
			p.rest = p.rest[i+1:]
			return string(read), c
		}
		if c == '\\' {
			if i++; i == len(p.rest) {
				break
			}
		}
		read = append(read, p.rest[i])
	}
	p.rest = ""
	return string(read), 0
}

func (p *setParser) path() (path Path, err error) {
	for len(path) < maxSteps {
		key, stop := p.until("=[,.")
		path = append(path, Step{Key: key})
		for stop == '[' && len(path) < maxSteps {
			digits, _ := p.until("]")
			index, err := strconv.Atoi(digits)
			var extra string
			if extra, stop = p.until("=[."); err != nil || index < 0 || index > maxIndex || extra != "" {
				return nil, fmt.Errorf("an index is not a number up to %d in brackets", maxIndex)
			}
			path = append(path, Step{Index: index, IsIndex: true})
		}
		switch stop {
		case '=':
			return path, nil
		case ',', 0:
			return nil, errors.New("a comma starts another key, which has no value")
		}
	}
	return nil, errors.New("the path is too deep")
}

func (p *setParser) value() (*node.Node, error) {
	var isList bool
	if p.rest, isList = strings.CutPrefix(p.rest, "{"); !isList {
		text, _ := p.until(",")
		return p.scalar(text), nil
	}
	var items []*node.Node
	for {
		text, stop := p.until(",}")
		items = append(items, p.scalar(text))
		switch stop {
		case 0:
			return nil, errors.New("a list lacks its closing brace")
		case '}':
			p.rest = strings.TrimPrefix(p.rest, ",")
			return node.NewList(p.at, items...), nil
		}
	}
}

func (p *setParser) scalar(text string) *node.Node {
	number, notANumber := strconv.ParseInt(text, 10, 64)
	switch lower := strings.ToLower(text); {
	case p.asStrings:
	case lower == "true" || lower == "false" || lower == "null":
		return node.Infer(lower, p.at)
	case notANumber == nil && (text == "0" || text[0] != '0'):
		return node.Infer(strconv.FormatInt(number, 10), p.at)
	}
	return node.NewString(text, p.at).WithStyle(node.DoubleQuoted)
}

// Apply returns a tree with the assignment made.
func (a Assignment) Apply(tree *node.Node) (*node.Node, error) {
	if len(a.Path) == 0 {
		return a.Value, nil
	}
	step, at := a.Path[0], a.Value.Origin()
	inner := a.Path[:1].In(tree)
	if step.IsIndex && len(a.Path) > 1 && (inner.IsNull() || !a.Path[1].IsIndex && inner.Kind() != node.Map) {
		inner = nil // only an item of a list gives way to another kind
	}
	inner, err := Assignment{a.Path[1:], a.Value}.Apply(inner)
	switch {
	case err != nil:
		return nil, err
	case step.IsIndex && (tree == nil || tree.Kind() == node.List):
		items := slices.Clone(tree.Items())
		for len(items) <= step.Index {
			items = append(items, node.Infer("null", at))
		}
		items[step.Index] = inner
		return node.NewList(at, items...), nil
	case !step.IsIndex && tree == nil:
		return node.NewMap(at).With(step.Key, inner), nil
	case !step.IsIndex && tree.Kind() == node.Map:
		return tree.With(step.Key, inner), nil
	}
	return nil, fmt.Errorf("the path leads through %s", tree.Kind())
}
