package helm

import (
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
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
		exceptKeys(secrets, doc)
	}
	for _, doc := range all {
		secrets.AddGiven(program.Credentials(doc)...)
	}
	secrets.Add(r.private...)
	return secrets
}

// notePrivate remembers the text and the values of a file, if git ignores it.
func (r *release) notePrivate(file *source.File) {
	if !file.Private {
		return
	}
	r.private = append(r.private, string(file.Data))
	docs, _ := node.Parse(&report.File{Text: file.Data})
	for _, doc := range docs {
		r.private = slices.Concat(r.private, program.Credentials(doc), program.Values(doc, isLong))
	}
}

// isLong tells a value that may be a credential from one such as a port or a user's name.
func isLong(value *node.Node) bool {
	const shortestKey = 12
	return len(value.Text()) >= shortestKey
}

// markSecrets marks what a chart has put elsewhere in its output too: the credentials in its Secrets,
// and what it got from files that git ignores.
func (r *release) markSecrets(output *source.File) {
	secrets := &report.Secrets{}
	secrets.Add(report.WithBase64(slices.Concat(r.private, r.credentialsIn(output.Documents)))...)
	if secrets.IsEmpty() {
		return
	}
	// These are shown anyway, and a password that is also a name would mask every use of the name.
	for _, doc := range output.Documents {
		secrets.Except(doc.Get("metadata", "name").Text())
		secrets.Except(doc.Get("metadata", "namespace").Text())
		exceptKeys(secrets, doc)
	}
	for i, doc := range output.Documents {
		if !object.IsSecret(doc) {
			output.Documents[i] = doc.WithSecretsFound(secrets)
		}
	}
	if output.Documents == nil || len(node.SecretsIn(output.Documents...)) > 0 {
		output.Source.Conceal(0, math.MaxInt)
	}
}

// credentialsIn returns the values of the Secrets among some documents that look like credentials,
// and each credential of the user's that is a part of any of their values.
func (r *release) credentialsIn(docs []*node.Node) (credentials []string) {
	var values []string
	for _, secret := range collect.Filter(docs, object.IsSecret) {
		for _, field := range []string{"data", "stringData"} {
			for key, value := range secret.Get(field).Fields() {
				text := value.Text()
				if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && field == "data" {
					text = string(decoded)
				}
				if values = append(values, text); program.IsCredentialKey(key.Text()) {
					credentials = append(credentials, text)
				}
			}
		}
	}
	if values == nil {
		return nil
	}
	given := program.Credentials(r.ValuesInline)
	for _, file := range r.values {
		parsed, _ := node.Parse(&report.File{Text: file.data})
		for _, doc := range parsed {
			given = append(given, program.Credentials(doc)...)
		}
	}
	all := strings.Join(values, "\n")
	return append(credentials, collect.Filter(given, func(text string) bool { return strings.Contains(all, text) })...)
}

func exceptKeys(secrets *report.Secrets, doc *node.Node) {
	for n := range doc.All() {
		for key := range n.Fields() {
			secrets.Except(key.Text())
		}
	}
}
