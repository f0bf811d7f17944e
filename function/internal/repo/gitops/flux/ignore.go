package flux

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

var (
	// gitIgnores always hold, and defaultIgnores unless the repository gives any pattern.
	gitIgnores     = builtinIgnores(".gitignore .gitmodules .gitattributes")
	defaultIgnores = builtinIgnores(`*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip
		.github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml
		codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml`)
)

func builtinIgnores(words string) func() ignoreRules {
	return sync.OnceValue(func() ignoreRules {
		return parseIgnoreRules(".", strings.Join(strings.Fields(words), "\n"), report.Place{})
	})
}

// ignoreRules are patterns in the form of .gitignore. The last one that matches decides.
type ignoreRules []ignoreRule

type ignoreRule struct {
	// globs match the files that the rule is about, by their paths from the top.
	globs []string
	keep  bool
	// depth is that of the folder for which it was written.
	depth   int
	written string
	at      report.Place
}

// parseIgnoreRules reads the patterns of a field, or of a whole file if the place has no line.
func parseIgnoreRules(folder, patterns string, at report.Place) (rules ignoreRules) {
	isFile := at.Line == 0
	for line := range strings.Lines(patterns) {
		if isFile {
			at.Line++
		}
		written := strings.TrimRight(line, " \r\n")
		pattern, keep := strings.CutPrefix(written, "!")
		if pattern == "" || line[0] == '#' {
			continue
		}
		pattern, foldersOnly := strings.CutSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = path.Join(escapeAny(folder, `\*?[]{}`), literalBraces.Replace(pattern))
		rule := ignoreRule{globs: []string{pattern + "/**/*"}, keep: keep, written: written, at: at}
		if rule.depth = strings.Count(path.Join(folder, "file"), "/"); !foldersOnly {
			rule.globs = append(rule.globs, pattern)
		}
		rules = append(rules, rule)
	}
	return rules
}

// literalBraces escapes the braces that are not escaped yet, since git gives them no meaning.
var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func escapeAny(text, special string) string {
	for _, c := range special {
		text = strings.ReplaceAll(text, string(c), `\`+string(c))
	}
	return text
}

// dropping returns the rule by which a file is left out, or nil.
func (r ignoreRules) dropping(file string) *ignoreRule {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }
	for i, rule := range slices.Backward(r) {
		if !slices.ContainsFunc(rule.globs, matches) {
			continue
		}
		if rule.keep {
			break
		}
		return &r[i]
	}
	return nil
}
