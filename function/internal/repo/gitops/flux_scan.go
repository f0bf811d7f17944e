package gitops

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// scanForFlux lists the resources of a folder that has no kustomization: its YAML files at any
// depth, and each subfolder that has a kustomization in place of the files in it.
func (f *finder) scanForFlux(folder string, ignored ignoreRules) ([]string, error) {
	entries, err := f.readDir(folder)
	if err != nil {
		return nil, err
	}
	var resources []string
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case entry.Type().IsRegular(): // Flux's copy of the repository has no symbolic links
			if isYAML(name) && !ignored.match(name) {
				resources = append(resources, name)
			}
		case !entry.IsDir() || entry.Name() == ".git":
		default:
			inner := f.withIgnoreFile(ignored, name)
			if slices.ContainsFunc(f.kustomizationFiles(name), func(file string) bool { return !inner.match(file) }) {
				resources = append(resources, name)
				continue
			}
			found, err := f.scanForFlux(name, inner)
			if err != nil {
				return nil, err
			}
			resources = append(resources, found...)
		}
	}
	return resources, nil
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
func (f *finder) sourceIgnore(folder string, inSpec *node.Node) ignoreRules {
	if folder != "." {
		return f.withIgnoreFile(f.sourceIgnore(path.Dir(folder), inSpec), folder)
	}
	return f.withIgnoreFile(ignoreRules{byDefault: parseIgnoreRules(".", defaultIgnores), fromSpec: parseIgnoreRules(".", inSpec.Text())}, folder)
}

func (f *finder) withIgnoreFile(rules ignoreRules, folder string) ignoreRules {
	patterns, _ := node.DecodeText(readText(f.Files, f.locate(path.Join(folder, ".sourceignore"))))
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
		pattern = path.Join(escapeAny(folder, `\*?[]{}`), escapeAny(pattern, "{}"))
		rules = append(rules, ignoreRule{pattern + "/**/*", keep})
		if !foldersOnly {
			rules = append(rules, ignoreRule{pattern, keep})
		}
	}
	return rules
}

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
