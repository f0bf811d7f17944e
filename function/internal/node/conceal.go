package node

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maySpeakOfSecrets is a quick test that spares most documents a closer look. Its words lack their
// first letters, which come in either case.
func maySpeakOfSecrets(text []byte) bool {
	return slices.ContainsFunc([]string{"ecret", "ECRET", "Inline", "sinline", "INLINE", "/data", "tringData"}, func(word string) bool {
		return bytes.Contains(text, []byte(word))
	})
}

// concealUnparsed hides all of a text that may hold Secret values at places unknown.
func concealUnparsed(text []byte, at locator) {
	if maySpeakOfSecrets(text) {
		at.conceal(1, lastLineOf(text))
	}
}

func lastLineOf(text []byte) int {
	return countLines(bytes.TrimSuffix(text, []byte("\n"))) + 1
}

func (l locator) conceal(first, last int) {
	l.origin.File.Conceal(int(l.place(first, 1).Line), int(l.place(last, 1).Line))
}

// conceal keeps the lines of a document that hold Secret values out of excerpts.
func conceal(doc *yaml.Node, text []byte, at locator) {
	if !maySpeakOfSecrets(text) {
		return
	}
	var s secrets
	last := lastLineOf(text)
	s.search(doc, last, false)
	if s.scattered || len(s.spans) > 0 && hasOddBreaks(text) {
		s.spans = [][2]int{{1, last}}
	}
	for _, span := range s.spans {
		at.conceal(span[0], span[1])
	}
}

// hasOddBreaks reports whether the parser numbers the text's lines otherwise than an editor does.
func hasOddBreaks(text []byte) bool {
	return slices.ContainsFunc([]rune{'\r', nextLine, '\u2028', '\u2029'}, func(r rune) bool { return bytes.ContainsRune(text, r) })
}

// secrets gathers the first and last lines of Secret values.
type secrets struct {
	spans     [][2]int
	scattered bool // an alias brings one from elsewhere
}

// search takes the last line that the node may reach, and whether it lies in a secretGenerator.
func (s *secrets) search(raw *yaml.Node, last int, generator bool) {
	if raw.Kind == yaml.ScalarNode && embedsSecret(raw.Value) || generator && raw.Kind == yaml.AliasNode {
		s.add(raw, raw.Line, last)
	}
	if raw.Kind != yaml.MappingNode {
		for i, item := range raw.Content {
			s.search(item, endBefore(raw, i+1, last), generator)
		}
		return
	}
	isSecret := secretFields(raw, generator)
	for i := 0; i+1 < len(raw.Content); i += 2 {
		key, value, end := raw.Content[i], raw.Content[i+1], endBefore(raw, i+2, last)
		if strings.EqualFold(key.Value, "valuesInline") || isSecret != nil && isSecret(strings.ToLower(key.Value)) {
			s.add(value, key.Line, end)
		} else {
			s.search(value, end, strings.EqualFold(key.Value, "secretGenerator"))
		}
	}
}

// endBefore returns the last line of what precedes a child. In flow style they may share a line.
func endBefore(parent *yaml.Node, child, last int) int {
	switch {
	case child >= len(parent.Content):
		return last
	case parent.Style&yaml.FlowStyle != 0:
		return parent.Content[child].Line
	}
	return parent.Content[child].Line - 1
}

func (s *secrets) add(value *yaml.Node, first, last int) {
	s.spans = append(s.spans, [2]int{first, max(first, last)})
	s.scattered = s.scattered || hasAlias(value)
}

func hasAlias(raw *yaml.Node) bool {
	return raw.Kind == yaml.AliasNode || slices.ContainsFunc(raw.Content, hasAlias)
}

// secretFields returns a test for the keys, in lower case, under which a map holds Secret values,
// or nil if it holds none. Unknown keys count, since a misspelt one is what a result points at.
func secretFields(raw *yaml.Node, generator bool) func(key string) bool {
	kind, path := rawText(raw, "kind"), rawText(raw, "path")
	switch {
	case kind == "" && rawField(raw, mergeKey) != nil && !generator: // the kind may come with the merge
		return func(key string) bool { return key == "data" || key == "stringdata" }
	case generator || kind == "SecretGenerator" || kind == "Secret" && !isReference(raw):
		return func(key string) bool {
			return !slices.Contains([]string{
				"apiversion", "kind", "metadata", "type", "immutable", "$patch",
				"name", "namespace", "behavior", "files", "envs", "env", "options",
			}, key)
		}
	case strings.Contains(rawText(rawField(raw, "target"), "kind"), "Secret"):
		return func(key string) bool { return key == "patch" || key == "jsonop" }
	case strings.HasPrefix(path, "/data") || strings.HasPrefix(path, "/stringData"):
		return func(key string) bool { return key == "value" } // a JSON patch, whose target is not known here
	}
	return nil
}

// isReference tells a selector or a reference that names the kind Secret from a Secret itself.
func isReference(raw *yaml.Node) bool {
	return !slices.ContainsFunc([]string{"metadata", "data", "stringData", mergeKey}, func(key string) bool { return rawField(raw, key) != nil })
}

// rawField returns the value of a map's field, whatever the case of its key, or nil.
func rawField(raw *yaml.Node, key string) *yaml.Node {
	if raw == nil || raw.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(raw.Content); i += 2 {
		if name := raw.Content[i].Value; len(name) == len(key) && strings.EqualFold(name, key) {
			return cmp.Or(raw.Content[i+1].Alias, raw.Content[i+1])
		}
	}
	return nil
}

func rawText(raw *yaml.Node, key string) string {
	if value := rawField(raw, key); value != nil {
		return value.Value
	}
	return ""
}

// embedsSecret reports whether a string holds a Secret, a generator of one or a patch of its data.
func embedsSecret(text string) bool {
	if !strings.Contains(text, ":") {
		return false
	}
	if strings.Contains(text, "secretGenerator:") || strings.Contains(text, "valuesInline:") {
		return true
	}
	return labels(text, "kind", "Secret") || labels(text, "path", "/data") || labels(text, "path", "/stringData")
}

// labels reports whether YAML or JSON text gives a key a value that starts in a certain way.
func labels(text, key, value string) bool {
	for {
		before, after, found := strings.Cut(text, value)
		if !found {
			return false
		}
		if strings.HasSuffix(strings.TrimRight(before, "\"': \t\n"), key) {
			return true
		}
		text = after
	}
}
