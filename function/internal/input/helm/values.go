package helm

import (
	"cmp"
	"errors"
	"math"
	"path"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// valuesFile is a file of the user's, or one of the chart's own, which may not be there until the
// chart has been pulled and is never carried.
type valuesFile struct {
	inChart string
	path    string // as results show it
	data    []byte
}

// readValues lists the values files, the main one first, and reads those that are the user's.
func (r *release) readValues() error {
	folder := fspath.Join(r.layer.UniqueName(), r.ref)
	refs := r.AdditionalValuesFiles
	switch {
	case r.ValuesMerge == helmchart.InlineOnly && !r.ValuesInline.IsEmpty():
		r.values = []valuesFile{{}} // an empty one, to merge valuesInline with
	case r.ValuesFile == "":
		r.values = []valuesFile{{inChart: "values.yaml"}}
	default:
		refs = append([]string{r.ValuesFile}, refs...)
	}
	for _, ref := range refs {
		if name := fspath.Join(r.layer.UniqueName(), ref); r.Repo != "" && fspath.Within(folder, name) {
			r.values = append(r.values, valuesFile{inChart: fspath.Relative(folder, name)})
			continue
		}
		file, err := r.layer.Exact(ref)
		if err != nil {
			return err
		}
		r.values = append(r.values, valuesFile{path: file.Source.Path, data: file.Data})
		r.notePrivate(file)
		r.result = cmp.Or(r.result, file.Result)
	}
	return nil
}

// finalValues returns the files to give helm, once the chart is in a folder.
func (r *release) finalValues(chart *source.Dir) ([]valuesFile, error) {
	files := make([]valuesFile, len(r.values))
	for i, file := range r.values {
		if file.inChart != "" {
			var err error
			if file, err = r.readInChart(chart, file.inChart); err != nil {
				return nil, err
			}
		}
		files[i] = file
	}
	if r.ValuesInline.IsEmpty() {
		return files, nil
	}
	var err error
	files[0].data, err = r.withInline(files[0])
	return files, err
}

func (r *release) readInChart(chart *source.Dir, ref string) (valuesFile, error) {
	isDefault := r.ValuesFile == "" && ref == "values.yaml"
	if err := r.layer.CheckRestrictor(path.Join(r.ref, ref)); err != nil {
		result := report.From(err, report.FileOutsideRoot, report.Place{})
		if isDefault {
			result.Notef(report.Place{}, "the chart's own values.yaml is read because the entry has no valuesFile").
				Suggestf("point valuesFile at a file in the kustomization's folder, which may hold only {}")
		}
		return valuesFile{}, result
	}
	file, _, err := chart.Peek(ref)
	if failure, ok := errors.AsType[*report.Result](err); ok && failure.Code == report.FileMissing && isDefault {
		return valuesFile{}, report.Errorf(report.FileMissing, report.Place{},
			"%s does not exist, and is read because the entry has no valuesFile", chart.Display(ref)).
			Suggestf("add an empty values.yaml to the chart, or set valuesFile")
	}
	if file == nil {
		return valuesFile{}, cmp.Or[error](err, report.Errorf(report.FileUnreadable, report.Place{}, "%s cannot be read: it is not a regular file", chart.Display(ref)))
	}
	return valuesFile{path: file.Source.Path, data: file.Data}, nil
}

// withInline merges valuesInline and the main file. It uses the same libraries as kustomize, because
// they decide which type each value has when it reaches a template.
func (r *release) withInline(file valuesFile) ([]byte, error) {
	inline := node.AppendJSON(nil, r.ValuesInline)
	// Our parser gives the better error, and refuses aliases that expand past the limits.
	parsed := &report.File{Path: file.path, Text: file.data}
	parsed.Conceal(1, math.MaxInt) // any value may be meant for a Secret
	documents, err := node.Parse(parsed)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return k8syaml.JSONToYAML(inline)
	}
	merged, err := mergeValues(parsed.Text, inline, cmp.Or(r.ValuesMerge, helmchart.InlineWins))
	if err != nil {
		return nil, report.Errorf(report.HelmFailed, report.Place{}, "valuesInline cannot be merged with %s", file.path).
			Suggestf("give each field the same shape (map, list or scalar) in both, or set valuesMerge: %s", helmchart.InlineOnly)
	}
	return merged, nil
}

func mergeValues(fileText, inlineJSON []byte, strategy string) ([]byte, error) {
	var values map[string]any
	if err := k8syaml.Unmarshal(inlineJSON, &values); err != nil {
		return nil, err
	}
	winner, err := yaml.FromMap(values)
	if err != nil {
		return nil, err
	}
	loser, err := yaml.Parse(string(fileText))
	if err != nil {
		return nil, err
	}
	if strategy == helmchart.FileWins {
		winner, loser = loser, winner
	}
	merged, err := merge2.Merge(winner, loser.Copy(), yaml.MergeOptions{})
	if err != nil {
		return nil, err
	}
	if values, err = merged.Map(); err != nil {
		return nil, err
	}
	return k8syaml.Marshal(values)
}
