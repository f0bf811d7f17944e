package host

import (
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// An unchanged item goes back to the host as the yaml.Node that was parsed, which keeps its anchors
// and tags. This file has the helpers for those nodes.

// Encode prints a tree in kpt's format.
func Encode(w io.Writer, raw *yaml.Node) error {
	text, err := graft.Print(raw)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

func resolved(raw *yaml.Node) *yaml.Node {
	if raw != nil && raw.Alias != nil {
		return raw.Alias
	}
	return raw
}

func isNull(raw *yaml.Node) bool { return raw == nil || raw.ShortTag() == "!!null" }

// field follows keys through nested maps, and returns nil where there is no such field.
func field(raw *yaml.Node, keys ...string) *yaml.Node {
	raw = resolved(raw)
	if len(keys) == 0 {
		return raw
	}
	if raw != nil && raw.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(raw.Content); i += 2 {
			if raw.Content[i].Value == keys[0] {
				return field(raw.Content[i+1], keys[1:]...)
			}
		}
	}
	return nil
}

func scalar(raw *yaml.Node, keys ...string) string {
	if value := field(raw, keys...); !isNull(value) {
		return value.Value
	}
	return ""
}

// checkAliases holds the aliases of a whole list to the limits for one file.
func (l *List) checkAliases() error {
	whole := &yaml.Node{Kind: yaml.SequenceNode, Content: slices.Concat(l.Items, l.Results)}
	if l.Config != nil {
		whole.Content = append(whole.Content, l.Config)
	}
	whole.Content = slices.DeleteFunc(whole.Content, func(raw *yaml.Node) bool { return !node.HasAlias(raw) })
	_, err := node.FromYAML(whole, &report.File{Path: "<stdin>"})
	return err
}

// selfContained returns an entry of a list so that it can be written alone: if it uses an anchor of
// another, its aliases are written out. The list must have passed checkAliases.
func selfContained(entry *yaml.Node) *yaml.Node {
	if node.HasAlias(entry) && usesOuterAnchor(entry, map[*yaml.Node]bool{}) {
		if doc, err := node.FromYAML(entry, nil); err == nil {
			return doc.YAML()
		}
	}
	return entry
}

func usesOuterAnchor(raw *yaml.Node, own map[*yaml.Node]bool) bool {
	if raw.Anchor != "" {
		own[raw] = true
	}
	return raw.Alias != nil && !own[raw.Alias] || slices.ContainsFunc(raw.Content, func(kid *yaml.Node) bool { return usesOuterAnchor(kid, own) })
}
