package helm

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// placeholder stands for what differs between two renderings of the same inputs.
const placeholder = "(random)"

// betweenDraws cannot be in YAML.
const betweenDraws = "\x00"

// chance is what, besides its inputs, the output of a template may depend on.
type chance struct{ random, clock bool }

var (
	// A template's calls. One in a comment or a dead branch costs only a second rendering.
	randomCall = pattern.Lazy(`\{\{[^}]*\b(rand[A-Z]|gen[A-Z]|uuidv4|shuffle|htpasswd|bcrypt|encryptAES)`)
	clockCall  = pattern.Lazy(`\{\{[^}]*\b(now|ago)\b`)
	// token matches what is drawn as a whole: a PEM block, a time, or a word, which may be base64.
	token = pattern.Lazy(`(?s)-----BEGIN .*?-----END |\d{4}-\d\d-\d\d[ T][\d:.]+(Z| ?[+-][\d:]+)*( m=\+[\d.]+)?|` +
		`\$2[aby]\$[\w$./]+|[\w+/]+=*|.`)
)

// note takes a file of a chart, or values, which a chart may run as templates.
func (c *chance) note(text []byte) {
	c.random = c.random || randomCall().Match(text)
	c.clock = c.clock || clockCall().Match(text)
}

func (c chartFiles) chance() (found chance) {
	for name, text := range c {
		if !strings.HasSuffix(name, ".md") {
			found.note(text)
		}
	}
	return found
}

// noteChance takes files of the chart, or values, if the output must be steady.
func (r *release) noteChance(files ...valuesFile) {
	for _, file := range files {
		if r.inflater.Options.Steady {
			r.chance.note(file.data)
		}
	}
}

// draw calls render once, or twice if a chance was noted, and joins the outputs with betweenDraws.
// The two renderings are on different dates, by their time zones, and in different seconds.
func (r *release) draw(ctx context.Context, render func() (string, error)) (string, error) {
	if r.chance == (chance{}) {
		return render()
	}
	r.timeZone = "Etc/GMT+12"
	first, err := render()
	if err != nil {
		return "", err
	}
	if r.chance.clock {
		select {
		case <-time.After(time.Until(time.Now().Truncate(time.Second).Add(time.Second))):
		case <-ctx.Done():
		}
	}
	r.timeZone = "Etc/GMT-13"
	second, err := render()
	return first + betweenDraws + second, err
}

// steadyDocuments puts the placeholder wherever a second rendering differs from the first.
func steadyDocuments(docs, others []*node.Node) {
	if len(docs) != len(others) {
		return
	}
	uses := map[resource.ID]int{}
	for i, doc := range docs {
		docs[i] = steady(doc, others[i])
		if data := doc.Get("data"); object.IsSecret(doc) && data.Kind() == node.Map {
			docs[i] = docs[i].With("data", data.EditChildren(func(key, value *node.Node) *node.Node {
				return steadyBase64(value, others[i].Get("data", key.Text()))
			}))
		}
		// Names that differed only by chance must still differ.
		if name := docs[i].Get("metadata", "name"); !node.Equal(name, doc.Get("metadata", "name")) {
			id := resource.IDOf(docs[i])
			if uses[id]++; uses[id] > 1 {
				docs[i] = docs[i].Put(name.WithText(name.Text()+strconv.Itoa(uses[id])), "metadata", "name")
			}
		}
	}
}

func steady(n, other *node.Node) *node.Node {
	switch {
	case node.Equal(n, other):
		return n
	case n.IsScalar() && other.IsScalar():
		return node.NewString(steadyText(n.Text(), other.Text()), n.Origin())
	case n.Kind() != other.Kind() || n.Len() != other.Len():
		return n
	}
	children := make([]*node.Node, len(n.Children()))
	for i, child := range n.Children() {
		children[i] = steady(child, other.Children()[i])
	}
	return n.WithChildren(children)
}

// steadyBase64 keeps a change to the rest of an encoded file in sight.
func steadyBase64(n, other *node.Node) *node.Node {
	if node.Equal(n, other) {
		return n
	}
	text, _ := base64.StdEncoding.DecodeString(n.Text())
	otherText, _ := base64.StdEncoding.DecodeString(other.Text())
	encoded := base64.StdEncoding.EncodeToString([]byte(steadyText(string(text), string(otherText))))
	return node.NewString(encoded, n.Origin())
}

// steadyText keeps the tokens that two texts share. Where they do not line up, as after randAscii,
// it keeps the lines that they share.
func steadyText(text, other string) string {
	tokens, otherTokens := token().FindAllString(text, -1), token().FindAllString(other, -1)
	if linesUp(tokens, otherTokens) {
		for i := range tokens {
			tokens[i] = steadyToken(tokens[i], otherTokens[i])
		}
		return strings.Join(tokens, "")
	}
	lines, otherLines := strings.Split(text, "\n"), strings.Split(other, "\n")
	if len(lines) == 1 || len(lines) != len(otherLines) {
		return placeholder
	}
	for i := range lines {
		lines[i] = steadyText(lines[i], otherLines[i])
	}
	return strings.Join(lines, "\n")
}

// linesUp reports whether two texts have the same punctuation between their words.
func linesUp(tokens, others []string) bool {
	isPunctuation := func(text string) bool { return len(text) == 1 && !isAlphanumeric(rune(text[0])) }
	if len(tokens) != len(others) {
		return false
	}
	for i, text := range tokens {
		if text != others[i] && (isPunctuation(text) || isPunctuation(others[i])) {
			return false
		}
	}
	return true
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// steadyToken keeps the shared ends of a path or a name, whose separators base64 has too.
func steadyToken(text, other string) string {
	const separators = "/_"
	if text == other {
		return text
	}
	var start, end string
	for i := 1; i < len(text)-1; i++ { // a separator alone may be shared by chance
		switch {
		case text[0] == '-': // a PEM block, whose lines are partly fixed
		case !strings.Contains(separators, text[i:i+1]):
		case strings.HasPrefix(other, text[:i+1]):
			start = text[:i+1]
		case strings.HasSuffix(other, text[i:]) && end == "":
			end = text[i:]
		}
	}
	return start + placeholder + end
}
