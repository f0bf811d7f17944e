// Package overlaytest builds small trees for the tests of the steps.
package overlaytest

import (
	"github.com/laminate-fn/laminate/function/internal/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/overlay"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/source/memfs"
)

// Files is a tree, by path.
type Files map[string]string

// Build builds the tree's top folder.
func (f Files) Build(options overlay.Options) *overlay.Output {
	loader := source.NewLoader(memfs.Of(source.Files{Text: f}), source.Options{})
	defer loader.Close()
	dir, _ := loader.Root(".") // the top of files in memory always exists
	return overlay.Build(overlay.Input{Dir: dir}, options)
}

// Outcome builds the tree and returns the codes of its warnings and errors, and then the value at a
// dotted path in each resource that has one.
func (f Files) Outcome(path string) (outcome []string) {
	output := f.Build(overlay.Options{})
	for _, result := range output.Results {
		if result.Severity > report.Info {
			outcome = append(outcome, string(result.Code))
		}
	}
	for _, r := range output.Resources {
		if value, rest := fieldpath.ParseDotted(path).Find(r.Root()); len(rest) == 0 && !output.Results.Failed() {
			outcome = append(outcome, value.Text())
		}
	}
	return outcome
}
