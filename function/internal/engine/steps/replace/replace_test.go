package replace_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/engine"
	. "github.com/laminate-fn/laminate/function/internal/testkit/enginetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestReplace(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "replace")
}

const resources = `{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {port: 5432}}
---
{apiVersion: example.com/v1, kind: App, metadata: {name: web}, spec: {
  url: "sql://HOST/shop", count: 1, env: [{name: A, value: a}, {name: B, value: b}], file: "pool:\n  host: none\n"}}
`

// copying makes a base with one replacement into the App, and an overlay around it.
func copying(source, target, outer string) Files {
	return Files{
		"base/all.yaml":           resources,
		"base/kustomization.yaml": "{resources: [all.yaml], replacements: [{source: {" + source + "}, targets: [{select: {kind: App}, " + target + "}]}]}",
		"kustomization.yaml":      "resources: [base]\n" + outer,
	}
}

var _ = DescribeTable("a replacement", func(source, path, options, outer string, want ...string) {
	tree := copying(source, fmt.Sprintf("fieldPaths: [%q], options: {%s}", path, options), outer)
	Expect(tree.Outcome(strings.TrimSuffix(path, ".pool.host"))).To(Equal(want))
},
	Entry("copies the name by default", "kind: Service", "spec.url", "", "", "db"),
	Entry("writes between delimiters", "kind: Service", "spec.url", "delimiter: /, index: 2", "", "sql://db/shop"),
	Entry("follows a later rename of its source", "kind: Service", "spec.url", "delimiter: /, index: 2", "namePrefix: p-", "sql://p-db/shop"),
	Entry("picks an entry of a list", "kind: Service", "spec.env.[name=B].value", "", "", "db"),
	Entry("writes inside an embedded file", "kind: Service", "spec.file.pool.host", "", "", "pool:\n  host: db"),
	Entry("copies a number into a number", "kind: Service, fieldPath: spec.port", "spec.count", "", "", "5432"),
	Entry("refuses a text for a number", "kind: Service", "spec.count", "", "", "replacement-failed"),
	Entry("needs the target's field", "kind: Service", "spec.new", "", "", "replacement-field-missing"),
	Entry("creates it if asked to", "kind: Service", "spec.env.[name=C].value", "create: true", "", "db"),
	Entry("needs a source", "kind: Secret", "spec.url", "", "", "replacement-source-missing"),
	Entry("needs only one", "version: v1", "spec.url", "", "", "replacement-source-ambiguous"),
)

var _ = DescribeTable("a number that got a text of another kind, and was then passed by a merge patch", func(last, want string) {
	output := Files{
		"base/all.yaml":           resources,
		"base/kustomization.yaml": "{resources: [all.yaml], replacements: [{sourceValue: 'true', targets: [{select: {kind: App}, fieldPaths: [spec.count]}]}]}",
		"mid/kustomization.yaml":  "{resources: [../base], patches: [{target: {kind: App}, patch: '{kind: App, metadata: {name: web}, spec: {url: x}}'}]}",
		"kustomization.yaml":      "resources: [mid]\n" + last,
	}.Build(engine.Options{})
	Expect(output.Results.Failed()).To(BeFalse())
	app := output.Resources[len(output.Resources)-1].Root()
	Expect(string(node.AppendJSON(nil, app.Get("spec", "count")))).To(Equal(want))
},
	Entry("is a string if it stays", "", `"true"`),
	Entry("takes a patch's number, as in kustomize", "patches: [{target: {kind: App}, patch: '{kind: App, metadata: {name: web}, spec: {count: 2}}'}]", "2"),
	Entry("takes a replacement's number, as in kustomize", "replacements: [{sourceValue: '3', targets: [{select: {kind: App}, fieldPaths: [spec.count]}]}]", "3"),
)

var _ = It("gives many writes into one embedded file the outcome of printing it after each", func() {
	texts := []string{
		"# top\na: x # note\nb: 'y'\nc: 1\nlist:\n  - {name: one, v: p}\n  - name: two\n    v: \"q\"\n",
		`{"a": "x", "b": "y", "c": 1.50, "list": [{"name": "one", "v": "p"}, {"name": "two", "v": "q"}]}`,
		"a: &same x\nb: *same\nc: 1\nlist: [{name: one, v: p}, {name: two, v: q}]\n",
		"a: x\nb: >\n  folded\n   text\nc: 1\nlist: [{name: one, v: p}, {name: two, v: q}]\n---\na: second\n",
	}
	paths := []string{"a", "b", "c", "list.0.v", "list.[name=two].v", "list.*.v", "list.0.name", "new"}
	sources := []string{"sourceValue: '7'", "sourceValue: '8.0'", "sourceValue: '9'", "source: {fieldPath: data.file}", "source: {fieldPath: data.other}", "source: {kind: ConfigMap}"}
	random, batched := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		kustomization := "resources: [map.yaml]\nreplacements:\n"
		for range 2 + random.IntN(6) {
			kustomization += fmt.Sprintf("- {%s, targets: [{select: {kind: ConfigMap}, fieldPaths: ['data.file.%s'], options: {create: true}}]}\n",
				sources[random.IntN(len(sources))], paths[random.IntN(len(paths))])
		}
		tree := Files{
			"kustomization.yaml": kustomization,
			"map.yaml":           fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {other: '3', file: %q}}", texts[random.IntN(len(texts))]),
		}
		got := tree.Build(engine.Options{})
		want := tree.Build(engine.Options{Trace: true}) // a trace needs each write by itself
		Expect(got.Results.Failed()).To(Equal(want.Results.Failed()), "%v", tree)
		if !want.Results.Failed() {
			Expect(string(node.Append(nil, got.Documents()[0]))).To(Equal(string(node.Append(nil, want.Documents()[0]))), "%v", tree)
		}
		if got.Work.EmbeddedBytes < want.Work.EmbeddedBytes {
			batched++
		}
	}
	Expect(batched).To(BeNumerically(">", 10))
})
