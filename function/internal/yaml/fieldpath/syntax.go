package fieldpath

import (
	"slices"
	"strings"
)

// String spells the path as explain and diff do: spec.containers[name=web].args[0]. A key with a
// dot in it stands in brackets.
func (p Path) String() string {
	return p.format(func(key string) bool { return key == "" || strings.ContainsAny(key, ".[ ") })
}

// Unescaped is String with every key as it is, which is how a result names a field.
func (p Path) Unescaped() string { return p.format(func(string) bool { return false }) }

func (p Path) format(needsBrackets func(key string) bool) string {
	var text strings.Builder
	for i, s := range p {
		switch _, _, isSelector := s.Selector(); {
		case s.IsItem && isSelector:
			text.WriteString(s.Text)
		case s.IsItem || needsBrackets(s.Text):
			text.WriteString("[" + s.Text + "]")
		case i > 0:
			text.WriteString("." + s.Text)
		default:
			text.WriteString(s.Text)
		}
	}
	return text.String()
}

// ParseSlashed reads the path of a field spec: spec/template/metadata/labels.
func ParseSlashed(text string) Path { return Of(split(text, "/")...) }

// ParseDotted reads the path of a replacement: spec.containers.[name=web].image. A key with dots in
// it stands in brackets, or has a backslash before each.
func ParseDotted(text string) Path {
	var path Path
	for pieces := split(text, "."); len(pieces) > 0; {
		n := 1
		if strings.HasPrefix(pieces[0], "[") {
			if n = 1 + slices.IndexFunc(pieces, func(piece string) bool { return strings.HasSuffix(piece, "]") }); n == 0 {
				n = len(pieces)
			}
		}
		segment := strings.Join(pieces[:n], ".")
		if strings.HasPrefix(segment, "[") && !strings.Contains(segment, "=") {
			segment = strings.Trim(segment, "[]")
		}
		if segment = strings.TrimSpace(segment); segment != "" {
			path = append(path, Segment{Text: segment})
		}
		pieces = pieces[n:]
	}
	return path
}

// Dotted spells the path as ParseDotted reads it.
func (p Path) Dotted() string {
	texts := make([]string, len(p))
	for i, s := range p {
		texts[i] = s.Text
		if _, _, isSelector := s.Selector(); !isSelector && strings.Contains(s.Text, ".") {
			texts[i] = "[" + s.Text + "]"
		}
	}
	return strings.Join(texts, ".")
}

// ParsePointer reads a JSON pointer (RFC 6901).
//
// Quirk: whatever stands before the first slash is ignored.
func ParsePointer(text string) Path {
	path := Of(strings.Split(text, "/")[1:]...)
	for i, s := range path {
		path[i].Text = strings.ReplaceAll(strings.ReplaceAll(s.Text, "~1", "/"), "~0", "~")
	}
	return path
}

// Pointer spells the path as a JSON pointer.
func (p Path) Pointer() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString("/" + strings.ReplaceAll(strings.ReplaceAll(s.Text, "~", "~0"), "/", "~1"))
	}
	return text.String()
}

// split cuts a path at each separator that has no backslash before it.
func split(path, separator string) []string {
	var keys []string
	for piece := range strings.SplitSeq(strings.TrimPrefix(path, separator), separator) {
		if last := len(keys) - 1; last >= 0 && strings.HasSuffix(keys[last], `\`) {
			keys[last] = strings.TrimSuffix(keys[last], `\`) + separator + piece
		} else {
			keys = append(keys, piece)
		}
	}
	return keys
}
