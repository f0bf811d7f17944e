package object

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// RequiredLabels returns the pairs that a selector asks for. A Service's selector is just those.
func RequiredLabels(selector *node.Node) *node.Node {
	for _, key := range [...]string{"matchLabels", "labels"} {
		if pairs := selector.Get(key); pairs != nil && !pairs.IsScalar() {
			return pairs
		}
	}
	if selector.Get("matchExpressions") != nil {
		return nil
	}
	return selector
}

// Selects reports whether a selector, of a Service or with matchLabels, selects some labels.
func Selects(selector, labels *node.Node) bool {
	fails := func(expression *node.Node) bool { return !Satisfies(labels, expression) }
	return FirstUnmet(selector, labels) == nil && !slices.ContainsFunc(selector.Get("matchExpressions").Items(), fails)
}

// FirstUnmet returns the key of the first pair that a selector asks for in vain, or nil.
func FirstUnmet(selector, labels *node.Node) *node.Node {
	for key, wanted := range RequiredLabels(selector).Fields() {
		if has := labels.Get(key.Text()); has == nil || has.Text() != wanted.Text() {
			return key
		}
	}
	return nil
}

// Satisfies reports whether labels meet an entry of matchExpressions. One that the server refuses rules nothing out.
func Satisfies(labels, expression *node.Node) bool {
	label, values := labels.Get(expression.Get("key").Text()), expression.Get("values").Items()
	listed := label != nil && slices.ContainsFunc(values, func(v *node.Node) bool { return v.Text() == label.Text() })
	switch expression.Get("operator").Text() {
	case "In":
		return listed || len(values) == 0
	case "NotIn":
		return !listed
	case "Exists":
		return label != nil
	case "DoesNotExist":
		return label == nil
	}
	return true
}
