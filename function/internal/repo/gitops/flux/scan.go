package flux

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// scan lists the resources of a folder that has no kustomization: its YAML files at any
// depth, and each subfolder that has a kustomization in place of the files in it.
func scan(files source.View, folder string, ignored ignoreRules) (resources []string, unlisted []source.Unlisted) {
	rulesIn := map[string]ignoreRules{folder: ignored}
	unlisted = files.Walk(folder, func(name string, entry fs.DirEntry) bool {
		rules := rulesIn[path.Dir(name)]
		// Flux's copy of the repository has no symbolic links.
		isResource := entry.Type().IsRegular() && fspath.IsYAML(name) && !rules.match(name)
		if entry.IsDir() {
			rules = withIgnoreFile(files, rules, name)
			rulesIn[name] = rules
			isResource = slices.ContainsFunc(files.KustomizationFiles(name), func(file string) bool { return !rules.match(file) })
		}
		if isResource {
			resources = append(resources, name)
		}
		return !isResource
	})
	return resources, unlisted
}

// defaultIgnores are the YAML files that Flux leaves out of its copy of a repository,
// unless it is given patterns.
const defaultIgnores = `.github/
.circleci/
.travis.yml
.gitlab-ci.yml
appveyor.yml
.drone.yml
cloudbuild.yaml
codeship-services.yml
codeship-steps.yml
.goreleaser.yml
.sops.yaml
.flux.yaml`

// ignoreRules are patterns in the form of .gitignore. The last one that matches decides.
type ignoreRules struct {
	// fromFiles come from .sourceignore files. A GitRepository's own have the last word.
	fromFiles, fromSpec []ignoreRule
	byDefault           []ignoreRule
}

type ignoreRule struct {
	// glob matches the files that the rule is about, by their paths from the top.
	glob string
	keep bool
}

// sourceIgnore returns the rules that hold in a folder.
func sourceIgnore(files source.View, folder string, inSpec *node.Node) ignoreRules {
	if folder != "." {
		return withIgnoreFile(files, sourceIgnore(files, path.Dir(folder), inSpec), folder)
	}
	return withIgnoreFile(files, ignoreRules{byDefault: parseIgnoreRules(".", defaultIgnores), fromSpec: parseIgnoreRules(".", inSpec.Text())}, folder)
}

func withIgnoreFile(files source.View, rules ignoreRules, folder string) ignoreRules {
	patterns := files.Text(path.Join(folder, ".sourceignore"), source.Exact)
	rules.fromFiles = append(slices.Clip(rules.fromFiles), parseIgnoreRules(folder, string(patterns))...)
	return rules
}

func parseIgnoreRules(folder, patterns string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(patterns) {
		pattern, keep := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "!")
		if pattern == "" || line[0] == '#' {
			continue
		}
		pattern, foldersOnly := strings.CutSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = path.Join(escapeAny(folder, `\*?[]{}`), literalBraces.Replace(pattern))
		rules = append(rules, ignoreRule{pattern + "/**/*", keep})
		if !foldersOnly {
			rules = append(rules, ignoreRule{pattern, keep})
		}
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

func (r ignoreRules) match(file string) bool {
	if len(r.fromFiles)+len(r.fromSpec) == 0 {
		r.fromFiles = r.byDefault
	}
	for _, rules := range [][]ignoreRule{r.fromSpec, r.fromFiles} {
		for _, rule := range slices.Backward(rules) {
			if matches, _ := doublestar.Match(rule.glob, file); matches {
				return !rule.keep
			}
		}
	}
	return false
}
