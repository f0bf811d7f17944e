package helm

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

const ignoreFile = ".helmignore"

// digestFolder fingerprints the files of a chart that are not ignored.
func digestFolder(chart *source.Dir, rules ignoreRules) (string, error) {
	return readFolder(chart, rules, lacksNone, func(string, *source.File) error { return nil })
}

// copyChart writes the files that helm gets, and returns their digest. helm would read .git and
// follow any symlink, so it sees only what the loader has read.
func (r *release) copyChart(ctx context.Context, chart *source.Dir, folder string) (string, error) {
	description, _, _ := chart.Peek("Chart.yaml")
	isCommitted := description != nil && !description.Private // git often ignores what helm has pulled
	return readFolder(chart, readIgnoreRules(chart), lacksNone, func(ref string, file *source.File) error {
		if err := r.checkSchemas(ctx, chart.Display(ref), file.Data, 0); err != nil {
			return err
		}
		if isCommitted && !strings.HasPrefix(file.Source.Path, chart.Display("charts")+"/") {
			r.notePrivate(file)
		}
		r.noteChance(valuesFile{data: file.Data})
		return writeBelow(folder, ref, file.Data)
	})
}

func writeBelow(folder, ref string, data []byte) error {
	name := filepath.Join(folder, ref)
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600))
}

func lacksNone(string) bool { return false }

// readFolder is digestFolder without the paths that lacks reports, and passes each file to use.
// It refuses a pipe and a loop of symlinks.
func readFolder(chart *source.Dir, rules ignoreRules, lacks func(ref string) bool,
	use func(ref string, file *source.File) error,
) (string, error) {
	var parts []string
	var walk func(ref string, parents []*source.Dir) error
	walk = func(ref string, parents []*source.Dir) error {
		if rules.ignores(ref, true) && rules.ignores(ref, false) || lacks(ref) {
			return nil // whatever it is, so it need not be readable
		}
		file, folder, err := chart.Peek(ref)
		switch {
		case err != nil || rules.ignores(ref, folder != nil):
			return err
		case file != nil:
			parts = append(parts, ref, digest.Of(strings.ReplaceAll(string(file.Data), "\r\n", "\n")))
			return use(ref, file)
		case slices.Contains(parents, folder):
			return report.Errorf(report.FileUnreadable, report.Place{}, "%s is a symbolic link to a folder that holds it", chart.Display(ref))
		}
		for _, name := range slices.Sorted(slices.Values(folder.List("."))) {
			if name == ".git" {
				continue
			}
			if err := walk(path.Join(ref, name), append(parents, folder)); err != nil {
				return err
			}
		}
		return nil
	}
	err := walk(".", nil)
	return digest.Of(parts...), err
}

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
