package generate

import (
	"encoding/base64"
	"errors"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/embedded"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mergeFiles returns a generated document in which each file that the base has too is merged with that one.
func mergeFiles(c *step.Context, object Object, base *resource.Resource) *node.Node {
	doc, isSecret := object.Doc, resource.IDOf(object.Doc).Kind == "Secret"
	baseFiles := filesOf(base.Root(), isSecret)
	for _, e := range object.entries {
		old, inBase := baseFiles[e.key]
		merge := embedded.MergerFor(e.key)
		if merge == nil {
			merge = embedded.MergerFor(e.file)
		}
		if !inBase || merge == nil && e.file == "" {
			continue
		}
		merged, err := "", errors.New("it is not a YAML, JSON or properties file")
		if merge != nil {
			merged, err = merge(old.value, e.value)
		}
		e.private = e.private || old.private
		switch limit, isLimit := errors.AsType[*report.Result](err); {
		case isLimit && limit.Code == report.LimitExceeded:
			c.Report(report.Errorf(limit.Code, e.at, "mergeFiles cannot merge %s: %s", e.key, limit.Message))
		case err != nil:
			c.Report(report.Errorf(report.SpecInvalid, e.at, "mergeFiles cannot merge %s: %v", e.key, err).About(base.Ref(), "").
				Notef(old.at, "the base's file comes from here").
				Suggestf("to replace the file as a whole, list it in a second generator entry without mergeFiles"))
		case isSecret:
			doc = doc.Put(text(encode(merged), e.at), "data", e.key)
		case utf8.ValidString(merged):
			doc = withUnlessEmpty(doc, "binaryData", doc.Get("binaryData").Without(e.key)).
				Put(e.valueNode(merged), "data", e.key)
		default:
			doc = withUnlessEmpty(doc, "data", doc.Get("data").Without(e.key)).
				Put(e.valueNode(encode(merged)), "binaryData", e.key)
		}
	}
	return doc
}

// filesOf returns the decoded values of a ConfigMap or a Secret by their keys.
func filesOf(root *node.Node, isSecret bool) map[string]entry {
	encoded, plain := root.Get("binaryData"), root.Get("data")
	if isSecret {
		encoded, plain = root.Get("data"), root.Get("stringData")
	}
	files := map[string]entry{}
	for key, value := range encoded.Fields() {
		if decoded, err := base64.StdEncoding.DecodeString(value.Text()); err == nil {
			files[key.Text()] = entry{value: string(decoded), at: value.Origin(), private: value.IsSecret()}
		}
	}
	for key, value := range plain.Fields() {
		files[key.Text()] = entry{value: value.Text(), at: value.Origin(), private: value.IsSecret()}
	}
	return files
}
