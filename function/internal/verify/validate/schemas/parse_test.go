package schemas_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/schemas"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestSchemas(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "schemas")
}

const (
	open     = `"x-kubernetes-preserve-unknown-fields": true`
	oneField = `"type": "object", "properties": {"a": {"type": "string"}}`
)

func field(root, schema string) []byte {
	GinkgoHelper()
	parsed, err := schemas.Parse([]byte(`{` + root + `"properties": {"spec": {` + schema + `}}}`))
	Expect(err).NotTo(HaveOccurred())
	return node.AppendJSON(nil, parsed.Get("properties", "spec"))
}

var _ = DescribeTable("a catalogue's schema becomes a CRD's",
	func(schema, want string) { Expect(field("", schema)).To(MatchJSON(`{` + want + `}`)) },
	Entry("as it is", oneField, oneField),
	Entry("closed", oneField+`, "additionalProperties": false`, oneField),
	Entry("closed by mistake", oneField+`, "additionalProperties": false, `+open, oneField+`, `+open),
	Entry("open", oneField+`, "additionalProperties": true`, oneField+`, `+open),
	Entry("with no fields listed", `"type": "object"`, `"type": "object", `+open),
	Entry("a map", `"type": "object", "additionalProperties": {"type": ["string", "null"]}`,
		`"type": "object", "additionalProperties": {"type": "string", "nullable": true}`),
	Entry("with a keyword among its properties",
		`"type": "object", "properties": {"a": {"type": "string"}, "additionalProperties": false}`, oneField),
	Entry("an integer or a string", `"oneOf": [{"type": "string"}, {"type": "integer"}]`,
		`"x-kubernetes-int-or-string": true`),
	Entry("several types", `"type": ["string", "array"]`, open),
	Entry("a reference", `"$ref": "#/definitions/a"`, open+`, "nullable": true`),
	Entry("a closed choice", oneField+`, "not": {"properties": {"a": {}}, "additionalProperties": false}`,
		oneField+`, "not": {"properties": {"a": {}}}`),
	Entry("a choice that a CRD cannot make", `"type": "string", "oneOf": [{"const": "a"}, {"const": "b"}]`,
		`"type": "string"`),
	Entry("with escapes that YAML lacks", `"type": "string", "enum": ["\ud83d\ude00\/"], "maxLength": 1000000`,
		`"type": "string", "enum": ["😀/"], "maxLength": 1000000`),
)

var _ = It("leaves the maps of a true JSON schema open", func() {
	Expect(field(`"$schema": "draft-07", `, oneField)).To(MatchJSON(`{` + oneField + `, ` + open + `}`))
})

var _ = DescribeTable("what is no schema is an error",
	func(text string) { Expect(schemas.Parse([]byte(text))).Error().To(HaveOccurred()) },
	Entry("nothing", ""),
	Entry("a list", "[]"),
	Entry("a server's message", `{"message": "Not Found"}`),
)

func FuzzParse(f *testing.F) {
	f.Add(`{` + oneField + `}`)
	f.Add(`{"type": "object", "properties": {"a": {"type": [], "oneOf": 1, "items": [true], "properties": null}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := schemas.Parse([]byte(text))
		if err == nil && parsed != nil && parsed.Get("type").Text() != "object" {
			t.Errorf("the root is no object: %s", node.AppendJSON(nil, parsed))
		}
	})
}
