// Package fill fills in the templates of an ApplicationSet, in both of its languages. A template may
// be a stranger's code, so all the work for one set comes out of one Budget.
package fill

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Row is the parameters of one Application. Templates can tell Go's types apart, so its values have
// the types that Argo CD gives them.
type Row = map[string]any

// MissingKey says what a Go template makes of a key that a map lacks.
type MissingKey string

// The options of text/template that Argo CD uses itself.
const (
	PrintNoValue MissingKey = "missingkey=default"
	Refuse       MissingKey = "missingkey=error"
)

// IsValid reports whether text/template knows the option.
func (m MissingKey) IsValid() bool {
	return slices.Contains([]MissingKey{PrintNoValue, Refuse, "missingkey=zero", "missingkey=invalid"}, m)
}

// Filler fills the templates of one set. It is not safe for concurrent use.
type Filler struct {
	Budget
	// GoTemplate is false where {{name}} is all that there is to the language.
	GoTemplate bool
	MissingKey MissingKey

	functions template.FuncMap
	parsed    map[string]*template.Template
}

// Tree fills each string and each key by itself. Like Argo CD, it drops the fields that are null.
func (f *Filler) Tree(n *node.Node, row Row) (*node.Node, error) {
	if err := f.Spend(1); err != nil {
		return nil, failure(err, n)
	}
	if n == nil || n.IsScalar() {
		return f.Scalar(n, row)
	}
	if n.Kind() == node.List {
		items := slices.Clone(n.Items())
		for i, item := range items {
			var err error
			if items[i], err = f.Tree(item, row); err != nil {
				return nil, err
			}
		}
		return n.WithChildren(items), nil
	}
	var pairs []*node.Node
	indexes := map[string]int{}
	for key, value := range n.Fields() {
		if value.IsNull() {
			continue
		}
		key, err := f.Scalar(key, row)
		if err != nil {
			return nil, err
		}
		if value, err = f.Tree(value, row); err != nil {
			return nil, err
		}
		if i, repeated := indexes[key.Text()]; repeated {
			pairs[i] = value
		} else {
			indexes[key.Text()], pairs = len(pairs)+1, append(pairs, key, value)
		}
	}
	return n.WithChildren(pairs), nil
}

// Scalar fills a string, which stays one whatever it then spells.
func (f *Filler) Scalar(n *node.Node, row Row) (*node.Node, error) {
	filled, err := f.scalar(n, row, f.MissingKey)
	return filled, failure(err, n)
}

// ScalarIfKnown is Scalar, but leaves a Go template whole if the row lacks one of its keys.
func (f *Filler) ScalarIfKnown(n *node.Node, row Row) (*node.Node, error) {
	filled, err := f.scalar(n, row, Refuse)
	says := func(words string) bool { return err != nil && strings.Contains(err.Error(), words) }
	if says("map has no entry for key") || says("can't evaluate field") {
		return n, nil
	}
	return filled, failure(err, n)
}

func (f *Filler) scalar(n *node.Node, row Row, missing MissingKey) (*node.Node, error) {
	if err := f.Spend(len(n.Text()) / bytesPerStep); err != nil {
		return nil, err
	}
	if n.Kind() != node.String || !strings.Contains(n.Text(), "{{") {
		return n, nil
	}
	out := &output{budget: &f.Budget}
	var err error
	if f.GoTemplate {
		err = f.execute(out, n.Text(), row, missing)
	} else {
		err = replace(out, n.Text(), row)
	}
	if f.exceeded != nil {
		return nil, f.exceeded // without the words that text/template puts around it
	}
	filled := node.NewString(out.text.String(), n.Origin()).WithStyle(node.DoubleQuoted)
	if n.IsSecret() {
		filled = filled.AsSecret()
	}
	return filled, err
}

var (
	placeholder = pattern.Lazy(`{{.*}}`)
	// An error starts with a position in the string, and may quote what meter has added.
	errorNoise = pattern.Lazy(`^template: :[\d:]+ (?:executing "[^"]*" )?|\(` + weighFunction + ` ([^()]*)\)`)
)

// replace fills each {{name}} whose value is a string, and leaves the others as they are written.
func replace(out *output, text string, row Row) error {
	for isTemplate := placeholder().MatchString(text); isTemplate; {
		before, rest, opens := strings.Cut(text, "{{")
		if !opens {
			break
		}
		name, after, closes := strings.Cut(rest, "}}")
		if !closes {
			return errors.New("a {{ is not closed")
		}
		value, known := row[strings.TrimSpace(name)].(string)
		if !known {
			value = "{{" + name + "}}"
		}
		if _, err := fmt.Fprint(out, before, value); err != nil {
			return err
		}
		text = after
	}
	_, err := fmt.Fprint(out, text)
	return err
}

func (f *Filler) execute(out *output, text string, row Row, missing MissingKey) error {
	if f.functions == nil {
		f.functions, f.parsed = f.limited(functions()), map[string]*template.Template{}
	}
	if f.parsed[text] == nil {
		if err := f.Spend(stepsToParse + len(text)); err != nil {
			return err
		}
		parsed, err := template.New("").Funcs(f.functions).Parse(text)
		if err != nil {
			return err
		}
		for _, defined := range parsed.Templates() {
			f.meter(defined.Root, 0)
		}
		f.parsed[text] = parsed
	}
	f.calls = 0
	return f.parsed[text].Option(string(missing)).Execute(out, row)
}

// failure places an error at the string that caused it.
func failure(err error, at *node.Node) error {
	if _, isResult := errors.AsType[*report.Result](err); isResult {
		return report.From(err, report.SpecInvalid, at.Origin())
	}
	switch {
	case err == nil:
		return nil
	case at.IsSecret(): // the cause may quote it
		return report.Errorf(report.SpecInvalid, at.Origin(), "this template, which holds a Secret's value, fails")
	}
	cause := errorNoise().ReplaceAllString(err.Error(), "$1")
	return report.Errorf(report.SpecInvalid, at.Origin(), "this template fails: %.500s", cause)
}
