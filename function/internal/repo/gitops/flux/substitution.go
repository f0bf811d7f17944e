package flux

import (
	"errors"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	// substituteKey, as a label or an annotation, can exempt a resource.
	substituteKey = kustomizeGroup + "/substitute"
	// maxExpressionSize bounds the recursion and the backtracking of Flux's evaluator.
	maxExpressionSize = 64 << 10
)

var errTooLarge = errors.New("the result is larger than the limit")

// substitution fills in Flux's variables. Flux edits a resource's printed text and parses it again,
// so a value can change its type. Doing that for one string at a time keeps the origins.
type substitution struct {
	variables
	problems []*report.Result
	// resource is the one being edited, and spent is the cost of the expressions in all of them.
	resource resource.ID
	spent    float64
}

func (s *substitution) appliesTo(doc *node.Node) bool {
	metadata := doc.Get("metadata")
	return s.enabled && metadata.Get("labels", substituteKey).Text() != "disabled" &&
		metadata.Get("annotations", substituteKey).Text() != "disabled"
}

func (s *substitution) apply(doc *node.Node) *node.Node {
	if !s.appliesTo(doc) {
		return doc
	}
	s.resource = resource.IDOf(doc)
	s.checkEncoded(doc)
	return s.editChildren(doc)
}

func (s *substitution) editChildren(parent *node.Node) *node.Node {
	keysHaveVariables := false
	edited := parent.EditChildren(func(key, child *node.Node) *node.Node {
		keysHaveVariables = keysHaveVariables || mayChange(key)
		switch {
		case !child.IsScalar():
			return s.editChildren(child)
		case !mayChange(child):
			return child
		case key == nil:
			return s.reread("", child, node.NewList(child.Origin(), child), onlyItem)
		}
		holder := node.NewMap(child.Origin()).With("key", child)
		return s.reread(key.Text(), child, holder, func(doc *node.Node) *node.Node { return doc.Get("key") })
	})
	if keysHaveVariables {
		return s.editKeys(edited)
	}
	return edited
}

func (s *substitution) editKeys(fields *node.Node) *node.Node {
	var pairs []*node.Node
	indexes := map[string]int{}
	for key, value := range fields.Fields() {
		if mayChange(key) {
			key = s.reread("", key, node.NewMap(key.Origin(), key, node.NewString("value", key.Origin())), firstKey)
		}
		if i, repeated := indexes[key.Text()]; repeated {
			pairs[i+1] = value
			continue
		}
		indexes[key.Text()], pairs = len(pairs), append(pairs, key, value)
	}
	return fields.WithChildren(pairs)
}

func mayChange(scalar *node.Node) bool {
	return strings.Contains(scalar.Text(), "${") || strings.Contains(scalar.Text(), "$$")
}

func onlyItem(list *node.Node) *node.Node {
	if items := list.Items(); len(items) == 1 {
		return items[0]
	}
	return nil
}

func firstKey(fields *node.Node) *node.Node {
	for key := range fields.Fields() {
		return key
	}
	return nil
}

// reread prints a small document that holds a string, substitutes in the text, and takes the
// string's successor from what that parses as. field is the string's key, if it has one.
func (s *substitution) reread(field string, scalar, holder *node.Node, take func(*node.Node) *node.Node) *node.Node {
	if s.spent > node.MaxInputSize {
		return scalar // that has been reported
	}
	at, printed := scalar.Origin(), string(node.Append(nil, holder))
	expanded, undefined, err := s.expand(printed, &s.spent)
	switch {
	case errors.Is(err, errTooLarge):
		s.report(report.Errorf(report.LimitExceeded, at,
			"substituting Flux's variables makes or searches more than the limit of %d MiB", node.MaxInputSize>>20))
		return scalar
	case err != nil:
		s.report(report.Errorf(report.VarUnresolved, at, "Flux cannot read a ${...} in %s: %v", s.resource, err).
			Suggestf("write $${ for a literal ${, or annotate the resource with %s: disabled", substituteKey))
		return scalar
	case expanded == printed:
		return scalar
	}
	if field == "description" && s.resource.Kind == "CustomResourceDefinition" {
		undefined = nil // an example in an upstream manual, which nobody here can change
	}
	for _, name := range undefined {
		if scalar.IsSecret() { // the name may be part of a password
			name = "..."
		}
		s.report(report.Warnf(report.VarUnresolved, at, "${%s} is not defined, so Flux leaves it empty, or fails if it substitutes strictly", name).
			Suggestf("define it in postBuild, give it a default as in ${%s:=value}, or write $${%[1]s} to keep it", name))
	}
	docs, err := node.ParseEmbedded(node.NewString(expanded, at))
	if err != nil || len(docs) != 1 || take(docs[0]) == nil {
		s.report(report.Errorf(report.YAMLInvalid, at, "this value of %s is not valid YAML once Flux has put its variables in", s.resource).
			Suggestf("kustomize drops the quotes around a variable, so put them in the variable's value"))
		return scalar
	}
	next := take(node.AsYAML11(docs[0]))
	secrets := append(s.secretsFor(printed), scalar.Secrets()...)
	s.checkText(field, scalar, take(docs[0]), next, len(secrets) > 0)
	if strings.Contains(expanded, " #") {
		s.checkComment(scalar, take(docs[0]))
	}
	if len(secrets) > 0 {
		return next.AsSecret().WithSecrets(secrets)
	}
	return next
}

func (s *substitution) report(problem *report.Result) {
	s.problems = append(s.problems, problem.About(s.resource.Ref(), ""))
}

// expand is Flux's envsubst, except that it keeps an expression whose value only the cluster knows.
// It also returns the variables that are needed and surely not defined, and adds its cost to spent.
func (v variables) expand(text string, spent *float64) (expanded string, undefined []string, err error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		switch {
		case !found:
			return out.String(), undefined, nil
		case !strings.HasPrefix(rest, "{"):
			out.WriteByte('$')
			text = strings.TrimPrefix(rest, "$")
			continue
		}
		text = text[len(before):]
		expression := text[:expressionLength(text)]
		value, missing, err := v.evaluate(expression, spent)
		if err != nil {
			return "", nil, err
		}
		out.WriteString(value)
		text, undefined = text[len(expression):], append(undefined, missing...)
	}
}

// expressionLength measures the ${...} that a text starts with, or all of it if that is not closed.
func expressionLength(text string) int {
	depth := 0
	for i := range len(text) {
		if strings.HasPrefix(text[i:], "${") {
			depth++
		} else if text[i] == '}' {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (v variables) evaluate(expression string, spent *float64) (value string, undefined []string, err error) {
	if len(expression) > maxExpressionSize {
		return "", nil, errors.New("it is too long")
	}
	defer func() {
		if recover() != nil { // as the evaluator does for a substring of negative length
			err = errors.New("bad substitution")
		}
	}()
	tree, err := parse.Parse(expression)
	if err != nil {
		return "", nil, err
	}
	if v.measure(tree.Root, spent); *spent > node.MaxInputSize {
		return "", nil, errTooLarge
	}
	// The outermost variable is the last to be looked up.
	missing, metUnknown, outermostUnknown := "", false, false
	evalWith := func(unknown string, strict bool) (string, error) {
		return envsubst.Eval(expression, func(name string) (string, bool) {
			value, defined := v.values[name]
			switch outermostUnknown = !defined && (v.incomplete || v.hidden[name]); {
			case outermostUnknown:
				metUnknown = true
				return unknown, true
			case !defined:
				missing = name
			}
			return value, defined || !strict
		})
	}
	if value, err = evalWith("", false); err != nil {
		return "", nil, err
	}
	if missing != "" {
		if _, strictErr := evalWith("", true); strictErr != nil {
			undefined = []string{missing}
		}
	}
	if metUnknown {
		if other, _ := evalWith(unknownValue, false); outermostUnknown || other != value {
			value = expression
		}
	}
	return value, undefined, nil
}
