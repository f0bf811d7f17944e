package mistake

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// EnvLine looks for what a shell would read otherwise in a line of a .env file that sets a key.
// No message quotes the line, which may be secret.
func (c *Checks) EnvLine(line string, at report.Place) {
	var problem, cure string
	switch key, value, hasValue := strings.Cut(line, "="); {
	case !hasValue:
		problem, cure = "this line has no =, so it sets a key to an empty value", "write KEY=VALUE on one line, or KEY= for an empty value"
	case strings.HasPrefix(key, "export "):
		problem, cure = "the word export becomes part of this key", "remove it"
	case strings.TrimSpace(key) != key:
		problem, cure = "the space before = becomes part of this key", "write KEY=VALUE without spaces"
	case isQuoted(strings.TrimSpace(value)):
		problem, cure = "the quotes become part of this value", "remove them, as a value reaches to the end of its line"
	case isQuotedBeforeComment(strings.TrimSpace(value)):
		problem, cure = "the quotes and the comment become part of this value", "remove the quotes, and give the comment a line of its own"
	default:
		return
	}
	collect.Put(&c.envLines, at, report.Warnf(report.ValueMisread, at, "%s", problem).Suggestf("%s", cure))
}

// isQuoted is false for a value such as "a","b", whose quotes are its own.
func isQuoted(value string) bool {
	if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
		return false
	}
	quote := value[:1]
	inner, closed := strings.CutSuffix(value[1:], quote)
	return closed && !strings.Contains(strings.ReplaceAll(inner, `\`+quote, ""), quote)
}

func isQuotedBeforeComment(value string) bool {
	before, _, hasComment := strings.Cut(value, " #")
	return hasComment && isQuoted(strings.TrimSpace(before))
}

// checkEnvLines reports the lines whose values no later step has overwritten.
func (v *review) checkEnvLines() {
	if len(v.envLines) == 0 {
		return
	}
	for _, r := range v.Set.All() {
		for _, value := range r.Root().Get("data").Fields() {
			v.report(v.envLines[value.Origin()])
		}
	}
}
