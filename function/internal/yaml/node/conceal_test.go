package node_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = DescribeTable("Parse conceals the lines marked with !",
	func(marked ...string) {
		var text strings.Builder
		for _, line := range marked {
			text.WriteString(line[1:] + "\n")
		}
		file := fileOf(text.String())
		_, _ = node.Parse(file) // a broken file is concealed too
		for i, line := range marked {
			Expect(file.Conceals(i+1)).To(Equal(line[0] == '!'), "line %d: %s", i+1, line)
		}
	},
	Entry("in a Secret",
		" kind: ConfigMap", " data: {a: b}", " ---",
		"!data:", "!  a: |", "!    b", " kind: Secret", " metadata: {name: s}", "!stringData: {a: b}", " ---", " a: b"),
	Entry("in a Secret within a List", " items:", " - kind: Secret", "!  data:", "!    a: b", " - kind: ConfigMap", "   data: {a: b}"),
	Entry("in a Secret written as JSON", ` {"kind": "Secret",`, `! "data": {`, `!  "a": "b"}, "type": "Opaque",`, `  "metadata": {}}`),
	Entry("under a misspelt key", " kind: Secret", " metadata: {}", "!dta: {a: b}"),
	Entry("where a separator is missing", " kind: Secret", "!data: {a: b}", " kind: ConfigMap"),
	Entry("in generators",
		" secretgenerator:", " - name: s", "!  literals:", "!  - a=b", "   envs: [s.env]",
		" configMapGenerator:", " - literals: [a=b]", " ---", " kind: SecretGenerator", "!literals: [a=b]"),
	Entry("in inline patches of a Secret",
		" patches:", "!- patch: |", "!    kind: Secret", "!    data: {a: b}",
		" - target: {kind: Secret}", "!  patch: |", "!    data: {a: b}", " - patch: |", "     kind: Deployment"),
	Entry("in a JSON patch of data", " - op: add", "   path: /data/a", "!  value: b", " - {op: add, path: /spec, value: b}"),
	Entry("in an annotation that repeats a Secret", " metadata:", "   annotations:", `!    last: '{"data":{"a":"b"},"kind":"Secret"}'`, "   name: s"),
	Entry("in a sourceValue that may go to a Secret",
		"!- sourceValue: a", "   targets: [{select: {kind: Pod}}, {select: {kind: Secret}}]", " - sourceValue: a", "   targets: [{select: {kind: Pod}}]"),
	Entry("in a sourceValue whose target has only a name", "!sourceValue: a", " targets: [{select: {name: s}, fieldPaths: [data.a]}]"),
	Entry("in helm values", " helmCharts:", " - name: c", "!  valuesInline:", "!    a: b", "   version: 1"),
	Entry("throughout a document whose Secret values come by alias", " a: b", " ---", "!x: &x b", "!kind: Secret", "!data: {a: *x}"),
	Entry("throughout a broken file that mentions a secret", "!a: b", "!---", "!kind: Secret", "!data: ["),
	Entry("nowhere in another broken file", " mountPath: /data", " b: ["),
	Entry("nowhere in a schema", " openAPIV3Schema:", "   properties:", "     stringData: {type: object}"),
	Entry("nowhere in a reference to a Secret", " source:", "   kind: Secret", "   fieldPath: metadata.name"),
)
