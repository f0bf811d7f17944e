package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// InOpenAPI reports a document under openapi that describes no kind. An empty one, or one with only
// the paths that give scopes, is taken as meant.
func InOpenAPI(ref spec.Text, doc *node.Node) []*report.Result {
	const kindKey = "x-kubernetes-group-version-kind"
	definitions := doc.Get("definitions")
	for _, definition := range definitions.Fields() {
		if len(definition.Get(kindKey).Items()) > 0 {
			return nil
		}
	}
	var problem string
	cure := "give an OpenAPI v2 document, such as `kubectl get --raw /openapi/v2` prints, or use mergeBy in the patch"
	switch {
	case doc.Get("kind").Text() == "CustomResourceDefinition":
		problem = "is a CustomResourceDefinition"
	case !doc.Get("components", "schemas").IsEmpty():
		problem = "is OpenAPI v3"
	case !definitions.IsEmpty():
		problem = "ties no definition to a kind"
		cure = "give the kind's definition " + kindKey + ": [{group: GROUP, version: VERSION, kind: KIND}]"
	case doc.IsEmpty() || doc.Get("paths") != nil || definitions != nil:
		return nil
	default:
		problem = "has no definitions"
	}
	result := report.Warnf(report.SpecInvalid, ref.At(), "%s %s, so it supplies no merge keys", ref.Value, problem)
	return []*report.Result{result.Suggestf("%s", cure)}
}
