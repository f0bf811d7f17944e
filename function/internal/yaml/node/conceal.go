package node

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mentionsSecrets is a quick test that spares most documents a closer look. Its words lack the
// letters that come in either case.
func mentionsSecrets(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return slices.ContainsFunc([]string{"ecret", "ECRET", "aluesInline", "aluesinline", "stringData"}, has) ||
		has("/data") && labels(string(text), "path", "/data") || has("ourceValue") && mentionsData(string(text))
}

func mentionsData(text string) bool {
	return strings.Count(text, "data") > strings.Count(text, "metadata")
}

// concealUnparsed hides all of a text that may hold Secret values at places unknown.
func concealUnparsed(text []byte, at locator) {
	const worthSearching = 16 << 20 // a larger text is most likely one that a limit must refuse quickly
	if len(text) > worthSearching || mayHoldSecrets(text) {
		at.conceal(1, lastLineOf(text))
	}
}

func mayHoldSecrets(text []byte) bool {
	return mentionsSecrets(text) || looksLikeEnv(text) || hasDataButNoKind(text)
}

// looksLikeEnv reports whether a text starts with KEY=, as a .env file that is listed in the wrong place does.
func looksLikeEnv(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			end := bytes.IndexAny(line, "=:{[")
			return end > 0 && line[end] == '=' && line[0] != '-'
		}
	}
	return false
}

// hasDataButNoKind reports whether a text may be a Secret, or a patch of one, that lacks its kind.
func hasDataButNoKind(text []byte) bool {
	return !bytes.Contains(text, []byte("kind")) && (bytes.Contains(text, []byte("\ndata:")) || bytes.HasPrefix(text, []byte("data:")))
}

func lastLineOf(text []byte) int {
	return countLines(bytes.TrimSuffix(text, []byte("\n"))) + 1
}

func (l locator) conceal(first, last int) {
	l.origin.File.Conceal(int(l.place(first, 1).Line), int(l.place(last, 1).Line))
}

// conceal keeps the lines of a document that hold Secret values out of excerpts.
func conceal(doc *yaml.Node, text []byte, at locator) {
	if looksLikeEnv(text) || hasDataButNoKind(text) {
		at.conceal(1, lastLineOf(text))
	}
	if !mentionsSecrets(text) {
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
		switch {
		case isSecret(strings.ToLower(key.Value)):
			s.add(value, key.Line, end)
		case key.Value != "openAPIV3Schema": // is most of a large input, and only describes fields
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
	s.scattered = s.scattered || HasAlias(value)
}

// HasAlias reports whether a parsed tree has an alias in it.
func HasAlias(raw *yaml.Node) bool {
	return raw != nil && (raw.Kind == yaml.AliasNode || slices.ContainsFunc(raw.Content, HasAlias))
}

// secretFields returns a test for the keys, in lower case, under which a map holds Secret values.
func secretFields(raw *yaml.Node, generator bool) func(key string) bool {
	var kinds []string // several, where the --- between two resources is missing
	var hasContent, merges, patchesSecret, patchesData bool
	for key, value := range rawFields(raw) {
		switch key {
		case "kind":
			kinds = append(kinds, value.Value)
		case "metadata", "data":
			hasContent = true // unlike a reference or a selector that names the kind
		case mergeKey:
			merges = true
		case "target":
			patchesSecret = selectsSecrets(value)
		case "path": // of a JSON patch, whose target is not known here
			patchesData = strings.HasPrefix(value.Value, "/data") || strings.HasPrefix(value.Value, "/stringData")
		}
	}
	whole := generator || slices.Contains(kinds, "SecretList") || slices.Contains(kinds, "SecretGenerator") || hasContent && slices.Contains(kinds, "Secret")
	return func(key string) bool {
		switch key {
		case "stringdata", "valuesinline":
			return true
		case "data":
			return whole || merges && kinds == nil // the kind may come with the merge
		case "patch", "jsonop":
			return whole || patchesSecret
		case "sourcevalue":
			return whole || !targetsOtherKinds(raw)
		case "value":
			return whole || patchesData || len(raw.Content) == 2 // alone, it has slipped out of an inline patch
		case "apiversion", "kind", "metadata", "type", "immutable", "$patch", "name", "namespace", "behavior", "files", "envs", "env", "options":
			return false
		}
		return whole // a misspelt key is just what a result points at
	}
}

func selectsSecrets(target *yaml.Node) bool {
	for key, value := range rawFields(target) {
		if key == "kind" && strings.Contains(value.Value, "Secret") {
			return true
		}
	}
	return false
}

// targetsOtherKinds reports whether each target of a replacement selects a kind, and none a Secret.
func targetsOtherKinds(replacement *yaml.Node) bool {
	targets := rawField(replacement, "targets").Content
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(target *yaml.Node) bool {
		selector := rawField(target, "select")
		return rawField(selector, "kind").Value == "" || selectsSecrets(selector)
	})
}

// rawField returns an empty node for a field that is absent.
func rawField(raw *yaml.Node, name string) *yaml.Node {
	for key, value := range rawFields(raw) {
		if key == name {
			return value
		}
	}
	return &yaml.Node{}
}

// rawFields yields a map's keys in lower case, and its values with aliases followed.
func rawFields(raw *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; raw.Kind == yaml.MappingNode && i+1 < len(raw.Content); i += 2 {
			if !yield(strings.ToLower(raw.Content[i].Value), cmp.Or(raw.Content[i+1].Alias, raw.Content[i+1])) {
				return
			}
		}
	}
}

// embedsSecret reports whether a string holds a Secret, a generator of one or a patch of its data.
func embedsSecret(text string) bool {
	if !strings.Contains(text, ":") {
		return false
	}
	if strings.Contains(text, "secretGenerator:") || strings.Contains(text, "valuesInline:") || strings.Contains(text, "stringData:") {
		return true
	}
	if strings.Contains(text, "sourceValue:") && mentionsData(text) {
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
