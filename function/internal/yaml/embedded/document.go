package embedded

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Document is a document inside a string. The parser's own tree is kept to write it back with
// its comments, anchors and quoting.
type Document struct {
	text   string
	parsed *yaml.Node
	// Tree is nil for an empty text.
	Tree *node.Node
}

// Parse reads one document. Every node gets the same place, since the lines of the text are not lines of a file.
func Parse(text string, at report.Place) (Document, error) {
	doc := Document{text: text, parsed: &yaml.Node{}}
	if err := yaml.Unmarshal([]byte(text), doc.parsed); err != nil || len(doc.parsed.Content) == 0 {
		return doc, err
	}
	place(doc.parsed, at)
	var err error
	doc.Tree, err = node.FromYAML(doc.parsed.Content[0], at.File)
	return doc, err
}

func place(n *yaml.Node, at report.Place) {
	n.Line, n.Column = int(at.Line), int(at.Column)
	for _, child := range n.Content {
		place(child, at)
	}
}

// HasAlias reports whether one value of the document may stand in several places.
func (doc Document) HasAlias() bool { return node.HasAlias(doc.parsed) }

// Print returns the text of an edited Tree, in the document's own language. It takes only one edit.
func (doc Document) Print(edited *node.Node) (string, error) {
	if IsJSON(doc.text) {
		return asJSON(edited, strings.Contains(doc.text, "\n") && strings.Contains(doc.text, "  "))
	}
	graft(doc.parsed.Content[0], doc.Tree, edited)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := encoder.Encode(doc.parsed)
	return strings.TrimSpace(text.String()), err
}

// graft makes in the parser's tree the changes that lead from before to after.
func graft(onto *yaml.Node, before, after *node.Node) {
	switch {
	case before == after:
	case onto.Kind == yaml.ScalarNode && after.IsScalar():
		onto.Value = after.Text()
	case onto.Kind == yaml.MappingNode && extends(before, after):
		for key, value := range after.Fields() {
			if old := before.Get(key.Text()); old != value {
				graft(fieldOf(onto, key.Text()), old, value)
			}
		}
	case onto.Kind == yaml.SequenceNode && extends(before, after):
		for i, item := range after.Items() {
			if i < before.Len() {
				graft(onto.Content[i], before.Items()[i], item)
			} else {
				onto.Content = append(onto.Content, asCreated(item, item.YAML()))
			}
		}
	default:
		*onto = *asCreated(after, after.YAML())
	}
}

// asCreated takes the quotes and tags off the bare text in a node's YAML, as kustomize adds none.
func asCreated(n *node.Node, raw *yaml.Node) *yaml.Node {
	if n.Style() == node.Inferred {
		raw.Tag, raw.Style = "", 0
	}
	for i, item := range n.Items() {
		asCreated(item, raw.Content[i])
	}
	i := 1
	for _, value := range n.Fields() {
		asCreated(value, raw.Content[i])
		i += 2
	}
	return raw
}

// extends reports whether after is before with children changed or added, not a copy of another value.
func extends(before, after *node.Node) bool {
	if before.Kind() != after.Kind() || before.Origin() != after.Origin() || before.Len() > after.Len() {
		return false
	}
	for key := range before.Fields() {
		if after.Key(key.Text()) != key {
			return false
		}
	}
	return true
}

// fieldOf returns a mapping's value for a key, adding an empty one if need be.
func fieldOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	value := &yaml.Node{}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	return value
}

func asJSON(n *node.Node, indent bool) (string, error) {
	marshal := json.Marshal
	if indent {
		marshal = func(value any) ([]byte, error) { return json.MarshalIndent(value, "", "  ") }
	}
	text, err := marshal(jsonValue(n))
	return string(text), err
}

// jsonValue returns what encodes with sorted keys, as in kustomize, but with each number as it is spelt.
func jsonValue(n *node.Node) any {
	switch n.Kind() {
	case node.Map:
		fields := make(map[string]any, n.Len())
		for key, value := range n.Fields() {
			fields[key.Text()] = jsonValue(value)
		}
		return fields
	case node.List:
		return collect.Map(n.Items(), jsonValue)
	case node.Int, node.Float:
		if text := []byte(n.Text()); node.Resolve(n.Text()) != node.Bool && json.Valid(text) {
			return json.RawMessage(text)
		}
	default:
	}
	return json.RawMessage(node.AppendFlowJSON(nil, n))
}
