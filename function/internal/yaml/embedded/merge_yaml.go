package embedded

import (
	"errors"
	"fmt"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
	"github.com/laminate-fn/laminate/function/internal/yaml/yamltext"
)

func mergeYAML(base, upper string) (string, error) {
	baseRoot, err := onlyDocument(base, true)
	if err != nil {
		return "", err
	}
	upperRoot, err := onlyDocument(upper, false)
	switch {
	case err != nil:
		return "", err
	case upperRoot == nil:
		return base, nil
	case upperRoot.Kind() != node.Map || baseRoot != nil && !mergesInto(baseRoot, upperRoot):
		return upper, nil
	}
	for n := range upperRoot.All() {
		if first := n.RepeatedKey(); first != nil {
			return "", fmt.Errorf("this file repeats the key of its line %d", first.Origin().Line)
		}
	}
	doc, err := yamltext.Parse("base", []byte(base))
	if err != nil {
		return "", err
	}
	merged, err := withAnchorsFollowed(mergeValues(doc.Root, yamltext.Imported(upperRoot)), base, upperRoot)
	if err != nil {
		return "", err
	}
	text, err := doc.Rewrite(merged)
	if err != nil {
		return "", errors.New("the base's file cannot be changed to say that in the way that it is written")
	}
	return string(text), nil
}

// onlyDocument returns nil for a file that has only comments.
func onlyDocument(text string, isBase bool) (*node.Node, error) {
	docs, err := node.Parse(&report.File{Text: []byte(text)})
	if err != nil {
		problem := report.From(err, report.YAMLInvalid, report.Place{})
		if problem.Code == report.LimitExceeded {
			return nil, problem
		}
		return nil, &SyntaxError{InBase: isBase, Line: int(problem.Place.Line)}
	}
	if len(docs) > 1 {
		return nil, errors.New("one of the two files has several documents")
	}
	return append(docs, nil)[0], nil
}

// mergeValues follows RFC 7386: maps merge, null deletes, and anything else replaces.
func mergeValues(base, upper *node.Node) *node.Node {
	if upper.Kind() != node.Map {
		return upper
	}
	if !mergesInto(base, upper) {
		base = upper.WithChildren(nil)
	}
	changes := upper.FieldMap()
	var pairs []*node.Node
	for key, value := range base.Fields() {
		switch change := changes[key.Text()]; {
		case change == nil:
			pairs = append(pairs, key, value)
		case !change.IsNull():
			pairs = append(pairs, key, mergeValues(value, change))
		}
		delete(changes, key.Text())
	}
	for key := range upper.Fields() {
		if change := changes[key.Text()]; !change.IsNull() {
			pairs = append(pairs, key, mergeValues(nil, change))
		}
	}
	return base.WithChildren(pairs)
}

// mergesInto reports whether a map adds to a value. With another tag it is another type, and replaces it.
func mergesInto(base, upper *node.Node) bool {
	return base.Kind() == node.Map && (upper.Tag() == "" || upper.Tag() == base.Tag())
}
