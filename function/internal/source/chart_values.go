package source

import (
	"cmp"
	"path"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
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
	folder := join(r.dir.name, r.ref)
	refs := r.AdditionalValuesFiles
	switch {
	case r.ValuesMerge == inlineOnly && !r.ValuesInline.IsEmpty():
		r.values = []valuesFile{{}} // an empty one, to merge valuesInline with
	case r.ValuesFile == "":
		r.values = []valuesFile{{inChart: "values.yaml"}}
	default:
		refs = append([]string{r.ValuesFile}, refs...)
	}
	for _, ref := range refs {
		if name := join(r.dir.name, ref); r.Repo != "" && within(folder, name) {
			r.values = append(r.values, valuesFile{inChart: relative(folder, name)})
			continue
		}
		file, err := r.dir.Exact(ref)
		if err != nil {
			return err
		}
		r.values = append(r.values, valuesFile{path: file.Source.Path, data: file.Data})
		r.remark = cmp.Or(r.remark, file.Remark)
	}
	return nil
}

// finalValues returns the files to give helm, once the chart is at a folder of a tree.
func (r *release) finalValues(t *tree, folder string) ([]valuesFile, error) {
	files := make([]valuesFile, len(r.values))
	for i, file := range r.values {
		if file.inChart != "" {
			var err error
			if file, err = r.readInChart(t, folder, file.inChart); err != nil {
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

func (r *release) readInChart(t *tree, folder, ref string) (valuesFile, error) {
	entry, err := t.fs.Stat(path.Join(folder, ref))
	if err != nil {
		return valuesFile{}, t.explain(err, folder, ref, Exact)
	}
	if t == r.dir.tree && !r.dir.mayRead(entry.Name) {
		return valuesFile{}, r.dir.outsideRoot(entry.Name)
	}
	content, err := t.fs.Read(entry.Name, Exact)
	if err != nil {
		return valuesFile{}, t.explain(err, folder, ref, Exact)
	}
	return valuesFile{path: t.display(entry.Name), data: content.Data}, nil
}

// withInline merges valuesInline and the main file. Values reach templates with the types that
// the libraries give them on the way, so this uses the libraries that kustomize uses.
func (r *release) withInline(file valuesFile) ([]byte, error) {
	inline := node.AppendJSON(nil, r.ValuesInline)
	documents, err := node.Parse(&report.File{Path: file.path, Text: file.data})
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return k8syaml.JSONToYAML(inline)
	}
	merged, err := mergeValues(documents[0], inline, cmp.Or(r.ValuesMerge, inlineWins))
	if err != nil {
		return nil, report.Errorf(report.HelmFailed, report.Place{}, "valuesInline cannot be merged with %s", file.path).
			Suggestf("give each field the same shape (map, list or scalar) in both, or set valuesMerge: %s", inlineOnly)
	}
	return merged, nil
}

func mergeValues(fromFile *node.Node, inlineJSON []byte, strategy string) ([]byte, error) {
	var values map[string]any
	if err := k8syaml.Unmarshal(inlineJSON, &values); err != nil {
		return nil, err
	}
	winner, err := yaml.FromMap(values)
	if err != nil {
		return nil, err
	}
	loser := yaml.NewRNode(fromFile.YAML())
	if strategy == fileWins {
		winner, loser = loser, winner
	}
	merged, err := merge2.Merge(winner, loser, yaml.MergeOptions{})
	if err != nil {
		return nil, err
	}
	if values, err = merged.Map(); err != nil {
		return nil, err
	}
	return k8syaml.Marshal(values)
}
