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
