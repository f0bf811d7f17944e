// Package enginetest builds small trees for the tests of the steps.
package enginetest

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// Files is a tree, by path.
type Files map[string]string

// Build builds the tree's top folder.
func (f Files) Build(options engine.Options) *engine.Output {
	loader := source.NewLoader(memfs.Of(source.Files{Text: f}), source.Options{})
	defer loader.Close()
	dir, _ := loader.Root(".") // the top of files in memory always exists
	return engine.Build(engine.Input{Dir: dir}, options)
}

// Outcome builds the tree and returns the codes of its warnings and errors, and then the value at a
// dotted path in each resource that has one.
func (f Files) Outcome(path string) (outcome []string) {
	output := f.Build(engine.Options{})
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
