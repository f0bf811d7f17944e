package mistake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// InConfiguration checks a file that is listed under configurations.
func InConfiguration(doc *node.Node) (results []*report.Result) {
	for _, list := range doc.Fields() {
		results = append(results, inFieldSpecs(list)...)
	}
	return results
}

// inFieldSpecs checks a list of field specs, or of the entries of nameReference.
func inFieldSpecs(list *node.Node) (results []*report.Result) {
	for _, entry := range list.Items() {
		if result := cmp.Or(joinedAPIVersion(entry), bracketedFieldSpec(entry)); result != nil {
			results = append(results, result)
		}
		results = append(results, inFieldSpecs(entry.Get("fieldSpecs"))...)
	}
	return results
}

// joinedAPIVersion is for a whole apiVersion under the key version or group.
func joinedAPIVersion(entry *node.Node) *report.Result {
	for _, key := range [...]string{"version", "group"} {
		value := entry.Get(key)
		if group, version, joined := strings.Cut(value.Text(), "/"); joined {
			return report.Warnf(report.SpecInvalid, value.Origin(), "no resource has the %s %s, so this entry has no effect", key, value.Text()).
				Suggestf("write group: %s and version: %s", group, version)
		}
	}
	return nil
}

// InTransformer checks the config of a built-in transformer.
func InTransformer(config *node.Node) []*report.Result {
	kind, fieldSpecs := config.Get("kind"), config.Get("fieldSpecs")
	usual := map[string]string{"LabelTransformer": "metadata/labels", "AnnotationsTransformer": "metadata/annotations"}[kind.Text()]
	hasKey := slices.ContainsFunc(config.Keys(), func(key string) bool { return key != "fieldSpecs" && strings.EqualFold(key, "fieldSpecs") })
	if usual == "" || hasKey || !fieldSpecs.IsEmpty() {
		return inFieldSpecs(fieldSpecs)
	}
	return []*report.Result{report.Warnf(report.SpecInvalid, kind.Origin(), "this %s has no fieldSpecs, so it changes nothing", kind.Text()).
		Suggestf("add fieldSpecs: [{path: %s, create: true}]", usual)}
}
