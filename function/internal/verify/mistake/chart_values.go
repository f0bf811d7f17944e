package mistake

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// chartValues compares a chart's valuesInline with its files. No message quotes a file's value.
type chartValues struct {
	spec.Chart
	// defaults is the chart's values.yaml, and main the file that valuesInline is merged with.
	defaults, main valuesFile
	additional     []valuesFile
	results        []*report.Result
}

// valuesFile is read on first use. One that cannot be read has no values.
type valuesFile struct {
	name   string
	values func() *node.Node
}

func openValues(dir *source.Dir, ref string) valuesFile {
	return valuesFile{ref, sync.OnceValue(func() *node.Node {
		file, _, _ := dir.Peek(ref)
		if file == nil {
			return nil
		}
		docs, err := node.Parse(&report.File{Text: file.Data})
		if err != nil || len(docs) == 0 {
			return nil
		}
		return node.AsYAML11(docs[0])
	})}
}

// InChart reports the values of a rendered chart that do not reach helm as they are written.
func InChart(chart spec.Chart, globals helmchart.Globals, dir *source.Dir) []*report.Result {
	if chart.ValuesInline.IsEmpty() {
		return nil
	}
	c := chartValues{Chart: chart, defaults: openValues(dir, path.Join(chart.Folder(globals), "values.yaml"))}
	c.main = c.defaults
	if chart.ValuesFile != "" {
		c.main = openValues(dir, chart.ValuesFile)
	}
	for _, ref := range chart.AdditionalValuesFiles {
		c.additional = append(c.additional, openValues(dir, ref))
	}
	if chart.ValuesFile != "" && chart.ValuesMerge == helmchart.InlineOnly {
		c.warn(chart.At, "valuesFile has no effect, as valuesMerge is %s", chart.ValuesMerge).
			Suggestf("remove one of the two")
	}
	c.walk(nil, chart.ValuesInline)
	return c.results
}

func (c *chartValues) warn(at report.Place, format string, args ...any) *report.Result {
	result := report.Warnf(report.SpecInvalid, at, format, args...)
	c.results = append(c.results, result)
	return result
}

func (c *chartValues) walk(keys fieldpath.Path, values *node.Node) {
	for key, value := range values.Fields() {
		if keys := keys.Key(key.Text()); value.Kind() == node.Map {
			c.walk(keys, value)
		} else {
			c.checkEffect(keys, key.Origin(), value)
			c.checkNumbers(keys, value)
		}
	}
}

const cureForNull = "move it to a file under additionalValuesFiles"

func (c *chartValues) checkEffect(keys fieldpath.Path, at report.Place, value *node.Node) {
	for _, file := range slices.Backward(c.additional) {
		if other := keys.Get(file.values()); other != nil {
			if !node.Equal(other, value) {
				c.warn(at, "%s has no effect, as %s sets it too, and additionalValuesFiles come last",
					keys.Unescaped(), file.name).
					Suggestf("remove it from one of the two, or make that file the valuesFile")
			}
			return
		}
	}
	switch cmp.Or(c.ValuesMerge, helmchart.InlineWins) {
	case helmchart.FileWins:
		if other := keys.Get(c.main.values()); !other.IsNull() && !node.Equal(other, value) {
			cure := "remove valuesMerge, so that valuesInline wins, or remove this value"
			if value.IsNull() {
				cure = cureForNull
			}
			c.warn(at, "%s has no effect, as %s sets it too, and wins under valuesMerge: merge",
				keys.Unescaped(), c.main.name).
				Suggestf("%s", cure)
		}
	case helmchart.InlineWins:
		// The merge with the main file drops a null, so helm falls back on the default.
		if value.IsNull() && isSet(keys.Get(c.defaults.values())) && c.main.values() != nil {
			c.warn(at, "this null does not reach helm, so %s keeps the chart's default", keys.Unescaped()).
				Suggestf(cureForNull)
		}
	}
}

// isSet reports whether a template can tell a value from a null by testing it.
func isSet(value *node.Node) bool {
	if value.IsNull() || value.Kind() == node.Bool {
		return value.Bool()
	}
	return value.Len() > 0 || value.Text() != ""
}

func (c *chartValues) checkNumbers(keys fieldpath.Path, value *node.Node) {
	if infer.MayBeRespelt(value) {
		if result := misreadScalar(infer.Field{Path: keys, Value: value}); result != nil {
			c.results = append(c.results, result)
		}
	}
	for _, item := range value.Items() {
		c.checkNumbers(keys, item)
	}
	for key, child := range value.Fields() {
		c.checkNumbers(keys.Key(key.Text()), child)
	}
}
