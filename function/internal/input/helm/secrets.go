package helm

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// secretsIn returns what helm must not be quoted on. Only the templates know which values go into a
// Secret, so that is each value that the user gives, and each credential among the chart's own.
func (r *release) secretsIn(files []valuesFile) *report.Secrets {
	secrets, all, own := &report.Secrets{}, []*node.Node{r.ValuesInline}, []*node.Node{r.ValuesInline}
	for i, file := range files {
		docs, err := node.Parse(&report.File{Text: file.data})
		if err != nil {
			for line := range strings.Lines(string(file.data)) {
				secrets.AddGiven(line[strings.Index(line, ":")+1:])
			}
		}
		if all = append(all, docs...); r.values[i].inChart == "" {
			own = append(own, docs...)
		}
	}
	for _, doc := range own {
		secrets.AddGiven(program.Values(doc, func(value *node.Node) bool {
			const longestLineNumber = 3
			return value.Kind() == node.String || value.Kind() != node.Bool && len(value.Text()) > longestLineNumber
		})...)
	}
	// helm says where it failed by the chart's name and the keys of the values.
	secrets.Except(r.Name)
	for _, doc := range all {
		for n := range doc.All() {
			for key := range n.Fields() {
				secrets.Except(key.Text())
			}
		}
	}
	for _, doc := range all {
		secrets.AddGiven(program.Credentials(doc)...)
	}
	return secrets
}
