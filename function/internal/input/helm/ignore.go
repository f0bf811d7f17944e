package helm

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// ignoreRule is a line of a .helmignore file. A gitignore library would not do: helm has no "**",
// and its "!pattern" ignores all that does not match, instead of undoing an earlier rule.
type ignoreRule struct {
	pattern     string
	negated     bool
	foldersOnly bool
	wholePath   bool // otherwise the pattern is for the last element
}

type ignoreRules []ignoreRule

// readIgnoreRules returns a chart's rules. An unreadable file is reported later, by digestFolder.
func readIgnoreRules(chart *source.Dir) ignoreRules {
	var text []byte
	if slices.Contains(chart.List("."), ignoreFile) {
		if file, _, _ := chart.Peek(ignoreFile); file != nil {
			text = file.Data
		}
	}
	return parseIgnoreRules(string(text))
}

// parseIgnoreRules also adds helm's own rule. A malformed pattern matches nothing, and helm reports it.
func parseIgnoreRules(text string) ignoreRules {
	rules := ignoreRules{{pattern: "templates/.?*", wholePath: true}}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		line, negated := strings.CutPrefix(line, "!")
		line, foldersOnly := strings.CutSuffix(line, "/")
		rules = append(rules, ignoreRule{strings.TrimPrefix(line, "/"), negated, foldersOnly, strings.Contains(line, "/")})
	}
	return rules
}

// ignores reports whether a path in the chart has no effect on the output.
func (rules ignoreRules) ignores(ref string, isFolder bool) bool {
	if ref == "." || ref == ignoreFile || ref == "values.yaml" { // these count whatever the rules say
		return false
	}
	return slices.ContainsFunc(rules, func(rule ignoreRule) bool {
		subject := ref
		if !rule.wholePath {
			subject = path.Base(ref)
		}
		matches, err := filepath.Match(rule.pattern, subject)
		return err == nil && (matches && (isFolder || !rule.foldersOnly)) != rule.negated
	})
}
