package values

import (
	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Trace gives what a chart has printed the origin of the value that it came from. That can be told
// if just one value has the same key and content, or the same text. Secrets' values are left alone,
// so that no result shows the line that has one.
func Trace(docs []*node.Node, values *node.Node) []*node.Node {
	if values.IsEmpty() {
		return docs
	}
	t := tracer{}
	t.index(values)
	return collect.Map(docs, func(doc *node.Node) *node.Node {
		if object.IsSecret(doc) || doc.Get("kind").Text() == "CustomResourceDefinition" {
			return doc
		}
		return t.trace(doc)
	})
}

type entry struct{ key, value *node.Node }

type tracer struct {
	byKey  map[string][]entry
	byText map[string][]*node.Node
}

func (t *tracer) index(n *node.Node) {
	for key, value := range n.Fields() {
		collect.Append(&t.byKey, key.Text(), entry{key, value})
		t.index(value)
	}
	for _, item := range n.Items() {
		t.index(item)
	}
	if isDistinct := n.IsScalar() && !n.IsNull() && n.Kind() != node.Bool && len(n.Text()) > 1; isDistinct {
		collect.Append(&t.byText, n.Text(), n)
	}
}

func (t *tracer) trace(n *node.Node) *node.Node {
	switch {
	case n.Kind() == node.List:
		return n.EditChildren(func(_, item *node.Node) *node.Node { return t.trace(item) })
	case n.Kind() != node.Map:
		if sources := t.byText[n.Text()]; len(sources) == 1 {
			return withOrigins(n, sources[0])
		}
		return n
	}
	var pairs []*node.Node
	for key, value := range n.Fields() {
		sources := collect.Filter(t.byKey[key.Text()], func(e entry) bool {
			areScalars := e.value.IsScalar() && value.IsScalar()
			return areScalars && e.value.Text() == value.Text() || node.Equal(e.value, value)
		})
		if len(sources) == 1 && !value.IsSecret() {
			pairs = append(pairs, withOrigins(key, sources[0].key), withOrigins(value, sources[0].value))
		} else {
			pairs = append(pairs, key, t.trace(value))
		}
	}
	return n.WithChildren(pairs)
}

// withOrigins takes two trees of one shape.
func withOrigins(printed, source *node.Node) *node.Node {
	if printed.IsSecret() || source.Origin().File == nil {
		return printed
	}
	var children []*node.Node
	for key, value := range printed.Fields() {
		name := key.Text()
		children = append(children, withOrigins(key, source.Key(name)), withOrigins(value, source.Get(name)))
	}
	for i, item := range printed.Items() {
		children = append(children, withOrigins(item, source.Items()[i]))
	}
	if children != nil {
		printed = printed.WithChildren(children)
	}
	return printed.WithOrigin(source.Origin())
}
