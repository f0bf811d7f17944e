package graft

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// Print returns a tree as text in kpt's format.
func Print(raw *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := kyaml.NewEncoder(&text)
	if err := encoder.Encode(printable(raw, false, true)); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil || !bytes.Contains(text.Bytes(), []byte(Spacer+"\n")) {
		return text.Bytes(), err
	}
	return emptyAfterSpacer.ReplaceAllFunc(text.Bytes(), func(lines []byte) []byte {
		key, value, _ := bytes.Cut(lines, []byte("\n"))
		indent := len(key) - len(bytes.TrimLeft(key, " -")) + 2
		return slices.Concat(key, []byte("\n"), bytes.Repeat([]byte(" "), indent), value)
	}), nil
}

// emptyAfterSpacer finds a {} or [] that follows its key's spacer. yaml v3 does not indent it.
var emptyAfterSpacer = regexp.MustCompile(`(?m)^.*: #\n(\{\}|\[\])`)

// Printable returns a tree in a form that yaml v3 prints truly: each string in a style that keeps its
// value, and each comment on a node that can have it. It is raw itself if that is in such a form.
func Printable(raw *yaml.Node) *yaml.Node { return printable(raw, false, false) }

func printable(raw *yaml.Node, inFlow, keepSpacers bool) *yaml.Node {
	if raw.Kind == yaml.ScalarNode {
		if style := safeStyle(raw); style != raw.Style {
			raw = new(*raw)
			raw.Style = style
		}
		return raw
	}
	inFlow = inFlow || raw.Style&yaml.FlowStyle != 0
	edited := raw
	set := func(i int, child *yaml.Node) {
		if child != edited.Content[i] {
			if edited == raw {
				edited = withOwnContent(raw)
			}
			edited.Content[i] = child
		}
	}
	for i, child := range raw.Content {
		child = printable(child, inFlow, keepSpacers)
		switch {
		case raw.Kind == yaml.MappingNode && i%2 == 1:
			key, value := placeLineComment(edited.Content[i-1], child, inFlow, keepSpacers)
			set(i-1, key)
			child = value
		case child.LineComment != "" && isBlock(child) && !inFlow:
			child = new(*child)
			child.HeadComment, child.LineComment = join("\n", child.HeadComment, child.LineComment), ""
		}
		set(i, child)
	}
	return edited
}

// placeLineComment gives the comment of a field's line to the key if a block follows, and else to the value.
func placeLineComment(key, value *yaml.Node, inFlow, keepSpacers bool) (_, _ *yaml.Node) {
	opensBlock := isBlock(value) && !inFlow
	if key.LineComment == "" && (value.LineComment == "" || !opensBlock) ||
		value.LineComment == "" && opensBlock && !hasProperties(value) {
		return key, value
	}
	key, value = new(*key), new(*value)
	if key.LineComment == Spacer && isEmpty(value) && !inFlow && !hasProperties(value) {
		if value.Style |= yaml.FlowStyle; keepSpacers {
			value.Style &^= yaml.FlowStyle
			return key, value
		}
		key.LineComment = ""
	}
	comment := join(" ", key.LineComment, value.LineComment)
	key.LineComment, value.LineComment = "", ""
	switch {
	case !opensBlock:
		value.LineComment = comment
	case hasProperties(value): // yaml v3 would print the anchor or tag at the start of the next line
		key.HeadComment = join("\n", key.HeadComment, comment)
	default:
		key.LineComment = comment
	}
	return key, value
}

// safeStyle returns a style in which yaml v3 does not change a string's value each time that it prints it.
func safeStyle(raw *yaml.Node) yaml.Style {
	text := raw.Value
	holds := func(part string) bool { return strings.Contains(text, part) }
	switch isBlock := raw.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || raw.Style == 0 && holds("\n"); {
	case isBlock && strings.TrimLeft(text, "\t\n") != text:
		return yaml.DoubleQuotedStyle
	case raw.Style&yaml.FoldedStyle == 0:
	case strings.HasPrefix(text, " ") || strings.HasSuffix(text, "\n\n"),
		slices.ContainsFunc([]string{"\n ", "\n\t", "\u2028", "\u2029"}, holds):
		return raw.Style ^ (yaml.FoldedStyle | yaml.LiteralStyle)
	}
	return raw.Style
}

func isBlock(raw *yaml.Node) bool { return len(raw.Content) > 0 && raw.Style&yaml.FlowStyle == 0 }

func hasProperties(raw *yaml.Node) bool { return raw.Anchor != "" || raw.Style&yaml.TaggedStyle != 0 }

func isEmpty(raw *yaml.Node) bool {
	return len(raw.Content) == 0 && (raw.Kind == yaml.MappingNode || raw.Kind == yaml.SequenceNode)
}

func withOwnContent(raw *yaml.Node) *yaml.Node {
	edited := *raw
	edited.Content = slices.Clone(raw.Content)
	return &edited
}

func join(separator, first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
