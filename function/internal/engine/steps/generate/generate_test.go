package generate_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/laminate-fn/laminate/function/internal/testkit/enginetest"
)

func TestGenerate(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "generate")
}

var _ = DescribeTable("a generator", func(list, entry, path string, want ...string) {
	tree := Files{
		"kustomization.yaml": list + "Generator: [{name: app, " + entry + "}]",
		"conf/a.txt":         "text",
		"logo":               "\xff\x00",
		"a.env":              "# note\r\n  A=1=2\r\n",
		"bare.env":           "B\n",
	}
	Expect(tree.Outcome(path)).To(HaveExactElements(want))
},
	Entry("names its object by kustomize's hash", "configMap", "literals: [A=1]", "metadata.name", "app-89g4tffbfk"),
	Entry("may leave the hash out", "configMap", "options: {disableNameSuffixHash: true}", "metadata.name", "app"),
	Entry("takes a literal's quotes off", "configMap", `literals: ['A="x=y"']`, "data.A", "x=y"),
	Entry("trims a .env line, and cuts it at the first =", "configMap", "envs: [a.env]", "data.A", "1=2"),
	Entry("warns of a bare key there", "configMap", "envs: [bare.env]", "data.B", "value-misread", ""),
	Entry("keys a file by its name", "configMap", "files: [conf/a.txt]", "data.[a.txt]", "text"),
	Entry("or as it is told", "configMap", "files: [key=conf/a.txt]", "data.key", "text"),
	Entry("puts what is not UTF-8 in binaryData", "configMap", "files: [logo]", "binaryData.logo", "/wA="),
	Entry("encodes a Secret's values", "secret", "literals: [A=1]", "data.A", "MQ=="),
	Entry("makes a Secret Opaque", "secret", "literals: [A=1]", "type", "Opaque"),
	Entry("refuses a key that two sources give",
		"configMap", "literals: [A=1], envs: [a.env]", "data.A", "spec-invalid"),
	Entry("refuses a literal without a value", "configMap", "literals: [A]", "data.A", "spec-invalid"),
)

var _ = DescribeTable("a generator over a base's object", func(entry, path string, want ...string) {
	tree := Files{
		"base/kustomization.yaml": "configMapGenerator: [{name: app, literals: [A=1], files: [a.yaml]}]",
		"base/a.yaml":             "x: 1\ny: 1\n",
		"kustomization.yaml":      "resources: [base]\nconfigMapGenerator: [{" + entry + "}]",
		"a.yaml":                  "y: 2\n",
	}
	Expect(tree.Outcome(path)).To(HaveExactElements(want))
},
	Entry("keeps its other keys in a merge", "name: app, behavior: merge, literals: [B=2]", "data.A", "1"),
	Entry("wins in a merge", "name: app, behavior: merge, files: [a.yaml]", "data.[a.yaml]", "y: 2\n"),
	Entry("merges within files if asked", "name: app, behavior: merge, mergeFiles: true, files: [a.yaml]",
		"data.[a.yaml]", "x: 1\ny: 2\n"),
	Entry("drops its other keys in a replacement", "name: app, behavior: replace, literals: [B=2]", "data.A"),
	Entry("needs a behavior", "name: app", "data.A", "resource-duplicate"),
)
