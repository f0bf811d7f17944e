package values

import (
	"regexp"
	"strings"
)

// pattern is a text, cut into what is literal and the names in ${...}.
type pattern []part

// part is a ${name} with the literal text before it. The last part of a pattern is only text.
type part struct {
	before, name string
}

func parsePattern(text string) (p pattern) {
	for {
		end := strings.Index(text, "${")
		length := strings.IndexByte(text[max(end, 0):], '}')
		if end < 0 || length < 0 {
			return append(p, part{before: text})
		}
		end += length
		start := strings.LastIndex(text[:end], "${") // in ${A:-${b}}, the name is b
		p, text = append(p, part{before: text[:start], name: text[start+len("${") : end]}), text[end+1:]
	}
}

// named returns the parts that have a name.
func (p pattern) named() []part { return p[:len(p)-1] }

// tail returns the text after the last name.
func (p pattern) tail() string { return p[len(p)-1].before }

// isLone reports whether the pattern is one ${name} and nothing else.
func (p pattern) isLone() bool { return len(p) == 2 && p[0].before == "" && p.tail() == "" }

func (p part) placeholder() string { return "${" + p.name + "}" }

// derive returns what each name must stand for if the pattern gave a text, or nil if that cannot be
// told. As in apply-setters, the pattern may match anywhere, and earlier names take the most.
func (p pattern) derive(text string) map[string]string {
	var expression strings.Builder
	for _, part := range p.named() {
		expression.WriteString(regexp.QuoteMeta(part.before) + "(.*)")
	}
	expression.WriteString(regexp.QuoteMeta(p.tail()))
	const longestExpression, longestText = 1 << 10, 4 << 10 // matching costs their product
	if expression.Len() > longestExpression || len(text) > longestText {
		return nil
	}
	compiled, err := regexp.Compile(expression.String())
	if err != nil { // the pattern is not UTF-8
		return nil
	}
	match := compiled.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	derived := map[string]string{}
	for i, part := range p.named() {
		if derived[part.name] = match[i+1]; match[i+1] == "" {
			return nil
		}
	}
	return derived
}
