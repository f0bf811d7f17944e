package config_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestConfig(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "config")
}

const (
	published = "../../../../docs/schema/"
	header    = "apiVersion: laminate.dev/v1alpha1\nkind: Overlay\nmetadata: {name: prod}\n"
)

func parse(text string) *node.Node {
	docs, err := node.Parse(&report.File{Path: "overlay.yaml", Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	return docs[0]
}

func expectPublished(name string, want []byte) {
	GinkgoHelper()
	if os.Getenv("UPDATE") == "1" {
		Expect(os.WriteFile(published+name, want, 0o644)).To(Succeed())
	}
	saved, err := os.ReadFile(published + name)
	Expect(err).NotTo(HaveOccurred())
	Expect(string(saved)).To(BeComparableTo(string(want)), "run with UPDATE=1")
}

// structural leaves out what the API server does not take: it prunes unknown fields by itself.
func structural(schema *config.Schema) {
	if schema.Properties != nil {
		schema.Others = nil
	}
	for _, property := range schema.Properties {
		structural(property)
	}
	if schema.Items != nil {
		structural(schema.Items)
	}
}

var _ = Describe("the published schema", func() {
	It("is current as JSON Schema, and describes each field", func() {
		schema := config.OverlaySchema()
		Expect(schema.Properties["spec"].Properties).To(HaveEach(HaveField("Description", Not(BeEmpty()))))
		schema.Dialect = "http://json-schema.org/draft-07/schema#"
		text, err := json.MarshalIndent(schema, "", "  ")
		Expect(err).NotTo(HaveOccurred())
		expectPublished("overlay.schema.json", append(text, '\n'))
	})

	It("is current as a CRD, which kyaml's framework reads", func() {
		schema := config.OverlaySchema()
		structural(schema)
		schema.Properties["metadata"] = &config.Schema{Type: "object"}
		type object = map[string]any
		text, err := yaml.Marshal(object{
			"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
			"metadata": object{"name": "overlays." + config.Group},
			"spec": object{
				"group": config.Group, "scope": "Namespaced",
				"names":    object{"kind": config.OverlayKind, "plural": "overlays", "singular": "overlay"},
				"versions": []object{{"name": config.Version, "served": true, "storage": true, "schema": object{"openAPIV3Schema": schema}}},
			},
		})
		Expect(err).NotTo(HaveOccurred())
		expectPublished("overlay.crd.yaml", text)

		read, err := framework.SchemaFromFunctionDefinition(resid.NewGvk(config.Group, config.Version, config.OverlayKind), string(text))
		Expect(err).NotTo(HaveOccurred())
		Expect(read.Properties["spec"].Properties).To(HaveKey("followRenames"))
	})

	DescribeTable("agrees with Decode", func(spec, problem string) {
		doc := parse(header + "spec: " + spec)
		_, problems := config.Decode(doc)
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(node.AppendJSON(nil, doc)))
		Expect(err).NotTo(HaveOccurred())
		verdict := jsonschema.NewCompiler().MustCompile(published + "overlay.schema.json").Validate(instance)
		if problem == "" {
			Expect(problems).To(BeEmpty())
			Expect(verdict).To(Succeed())
			return
		}
		Expect(problems).To(ConsistOf(And(MatchError("overlay.yaml:4: "+problem), HaveField("Code", report.ConfigInvalid))))
		Expect(verdict).NotTo(Succeed())
	},
		Entry(nil, "{path: a, mode: add, output: out, loadRestrictor: none, strict: true, ignore: [file-carried], followRenames: false}", ""),
		Entry(nil, "{kustomization: {namePrefix: a-}, files: {a.env: A=1}, remotes: [{repo: r, files: {a: b}}]}", ""),
		Entry(nil, "{mode: merge}", `mode is "merge", but must be add, edit or replace`),
		Entry(nil, "{root: /etc}", "unknown key spec.root"),
		Entry(nil, "{strict: 'true'}", "spec.strict is a string, but must be a boolean"),
		Entry(nil, "{files: {a: [b]}}", "spec.files.a is a list, but must be a string"),
		Entry(nil, "{kustomization: a}", "kustomization is a string, but must be a map"),
		Entry(nil, "{ignore: [file-caried]}", `"file-caried" is not a result code; did you mean file-carried?`),
	)
})

var _ = Describe("an Overlay", func() {
	It("is written as it was read, in every field", func() {
		doc := parse(`apiVersion: laminate.dev/v1alpha1
kind: Overlay
metadata: {name: prod, annotations: {config.kubernetes.io/local-config: "true"}}
spec:
  path: app
  mode: replace
  output: out
  loadRestrictor: none
  strict: true
  ignore: [file-carried]
  followRenames: false
  reorder: none
  managedByLabel: true
  files: {a.env: "1", empty: ""}
  binaryFiles: {logo: AAE=}
  links: {b.env: a.env}
  remotes: [{repo: r, ref: v1, files: {k: v}}, {url: u, binaryFiles: {k: AAE=}}]
  charts: [{name: c, folder: f, inputs: i, source: s, output: o}]
`)
		decoded, problems := config.Decode(doc)
		Expect(problems).To(BeEmpty())
		Expect(string(node.Append(nil, decoded.Document(decoded.Name)))).To(Equal(string(node.Append(nil, doc))))
	})

	DescribeTable("refuses an output outside the package", func(output string) {
		_, problems := config.Decode(parse(header + "spec: {output: '" + output + "'}"))
		Expect(problems).To(ConsistOf(MatchError("overlay.yaml:4: output must be a folder below the top of the package")))
	},
		Entry(nil, "."), Entry(nil, "a/.."), Entry(nil, "../out"), Entry(nil, "a/../../out"), Entry(nil, "/out"), Entry(nil, `..\out`), Entry(nil, "C:/out"),
	)
})
