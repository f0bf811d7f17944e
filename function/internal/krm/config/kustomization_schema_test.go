package config_test

import (
	"bytes"
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = Describe("the published schema of a kustomization", func() {
	It("is current, and describes each top-level key", func() {
		schema := config.KustomizationSchema()
		Expect(schema.Properties).To(HaveEach(HaveField("Description", Not(BeEmpty()))))
		schema.Dialect = "http://json-schema.org/draft-07/schema#"
		text, err := json.MarshalIndent(schema, "", "  ")
		Expect(err).NotTo(HaveOccurred())
		expectPublished("kustomization.schema.json", append(text, '\n'))
	})

	DescribeTable("agrees with Parse", func(text string, valid bool) {
		doc := parse(text)
		_, problems := spec.Parse(doc)
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(node.AppendJSON(nil, doc)))
		Expect(err).NotTo(HaveOccurred())
		verdict := jsonschema.NewCompiler().MustCompile(published + "kustomization.schema.json").Validate(instance)
		decodes := len(problems) == 0
		Expect(decodes).To(Equal(valid), "%v", problems)
		Expect(verdict == nil).To(Equal(valid), "%v", verdict)
	},
		Entry(nil, "{resources: [a], commonAnnotations: {a: b}, replicas: [{name: a, count: 2}], helmCharts: [{name: a, valuesInline: {a: [1]}}]}", true),
		Entry(nil, "{exempt: [{target: {kind: Pod}, from: [namespace, labels]}], inferReferences: true}", true),
		Entry(nil, "{exempt: [{target: {kind: Pod}, from: [images]}]}", false),
		Entry(nil, "{values: {n: 1, r: null}, valuesFrom: [a], replicas: [{name: a, count: '${n}'}]}", true),
		Entry(nil, "{values: {l: [], m: {}}, images: '${l}', labels: [{pairs: '${m}'}], replicas: ['${m}']}", true),
		Entry(nil, "{values: {order: fifo}, sortOptions: {order: '${order}'}}", true),
		Entry(nil, "{images: web}", false),
		Entry(nil, "{replicas: [{name: a, count: two}]}", false),
		Entry(nil, "{commonAnnotations: {a: [b]}}", false),
		Entry(nil, "{resource: [a]}", false),
	)
})
