package node

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
)

// parseTogether parses small sections as one stream, since setting up a decoder allocates half as
// much as parsing one of them. It returns a document for each section, or nil for one that must be
// parsed alone. After a problem that is all of them, so that the problem is found in its place.
func parseTogether(sections []section, at locator) []*Node {
	docs := make([]*Node, len(sections))
	if len(sections) < 2 {
		return docs
	}
	var stream []io.Reader
	var members []int
	for i, s := range sections {
		if readsAlikeInStream(s.text) {
			members, stream = append(members, i), append(stream, bytes.NewReader([]byte("---\n")), bytes.NewReader(s.text))
		}
	}
	if len(members) == 0 {
		return docs
	}
	decoder, streamLines := yaml.NewDecoder(io.MultiReader(stream...)), 0
	var raw yaml.Node
	for _, i := range members {
		if decoder.Decode(&raw) != nil {
			return make([]*Node, len(sections))
		}
		streamLines++
		c := converter{at: at.below(sections[i].linesBefore - streamLines), lines: lineCursor{rest: sections[i].text, passed: streamLines}}
		if doc := c.document(&raw); c.problem == nil && !doc.IsNull() {
			docs[i] = doc
		}
		streamLines += countLines(sections[i].text)
	}
	if !errors.Is(decoder.Decode(&raw), io.EOF) {
		clear(docs)
	}
	return docs
}

// readsAlikeInStream reports whether a section is small, and has nothing that its neighbours in a
// stream could affect or be affected by: no comment, anchor, directive, marker or unusual line break.
func readsAlikeInStream(text []byte) bool {
	const small = 4 << 10
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	return len(text) <= small && !bytes.HasPrefix(text, []byte("---")) &&
		!slices.ContainsFunc([]string{"#", "&", "%", "...", string(byteOrderMark)}, has) && !hasOddBreaks(text) &&
		!mayHoldSecrets(text) // only parseSection conceals them
}
