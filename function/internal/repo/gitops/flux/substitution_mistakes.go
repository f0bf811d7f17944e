package flux

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// numericFields are those in which people mean a number by 0644 or 0.50.
var numericFields = []string{"mode", "defaultMode", "cpu"}

// checkText warns if a filled-in value is read as a number or a boolean that is spelt otherwise.
// It is given the string with the variable, and the value as it is written and as Flux reads it.
func (s *substitution) checkText(field string, scalar, written, read *node.Node, isSecret bool) {
	kind := read.Kind()
	if kind != node.Int && kind != node.Float && kind != node.Bool || slices.Contains(numericFields, field) {
		return
	}
	spelling := string(node.AppendJSON(nil, read))
	if strings.EqualFold(spelling, written.Text()) {
		return
	}
	warning := report.Warnf(report.ValueMisread, scalar.Origin(), "%s gives %s, which Flux reads as %s",
		scalar.Text(), written.Text(), spelling)
	if isSecret {
		warning.Message = "this value loses its text, as Flux reads it as " + kind.String()
	}
	s.report(warning.Suggestf(`kustomize drops the quotes around a variable, so put them in its value, as in '"007"'`))
}

// checkComment warns if a filled-in value, such as #ff0000, starts a YAML comment.
func (s *substitution) checkComment(scalar, written *node.Node) {
	meant, _, _ := s.expand(scalar.Text(), new(float64))
	lost, isStart := strings.CutPrefix(meant, written.TextOrEmpty())
	if written.IsScalar() && isStart && strings.HasPrefix(strings.TrimSpace(lost), "#") {
		s.report(report.Warnf(report.ValueMisread, scalar.Origin(),
			"a variable puts a # in this value, and Flux reads the rest as a comment").
			Suggestf(`kustomize drops the quotes around a variable, so put them in its value, as in '"#ops"'`))
	}
}

// checkEncoded warns of the variables that Flux would fill in if base64 did not hide them.
func (s *substitution) checkEncoded(doc *node.Node) {
	if !secretKind.Has(s.resource) {
		return
	}
	for key, value := range doc.Get("data").Fields() {
		decoded, _ := base64.StdEncoding.DecodeString(value.Text())
		for _, rest := range strings.Split(strings.ReplaceAll(string(decoded), "$$", ""), "${")[1:] {
			if name := leadingName(rest); s.defines(name) {
				s.report(report.Warnf(report.VarUnresolved, value.Origin(),
					"Flux does not fill in ${%s} in %s of %s, since base64 hides it", name, key.Text(), s.resource).
					Suggestf("write the Secret as a resource, with the value under stringData"))
				break
			}
		}
	}
}
