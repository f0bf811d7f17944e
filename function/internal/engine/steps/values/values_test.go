package values_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	. "github.com/laminate-fn/laminate/function/internal/testkit/enginetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestValues(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "values")
}

const (
	pod  = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers: [{name: web, image: web}]\n"
	site = "apiVersion: example.com/v1\nkind: Site\nmetadata: {name: web}\nspec:\n"
)

// outcome returns the codes of a build's warnings and errors, and then a field of each resource as JSON.
func outcome(tree Files, path string, set ...string) string {
	var words []string
	output := tree.Build(engine.Options{Options: option.Options{Set: set}})
	for _, result := range output.Results {
		if result.Severity > report.Info {
			words = append(words, string(result.Code))
		}
	}
	for _, r := range output.Resources {
		words = append(words, string(node.AppendJSON(nil, fieldpath.ParseDotted(path).Get(r.Root()))))
	}
	return strings.Join(words, " ")
}

var _ = DescribeTable("a value in a patch", func(given, field, written, want string) {
	for _, patch := range []string{
		"{patch: '{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {" + field + ": " + written + "}}'}",
		"{target: {name: web}, patch: '{kind: Any, metadata: {name: any}, spec: {" + field + ": " + written + "}}'}",
		"{target: {name: web}, patch: '[{op: add, path: /spec/" + field + ", value: " + written + "}]'}",
	} {
		tree := Files{
			"pod.yaml":           pod,
			"kustomization.yaml": "resources: [pod.yaml]\npatches: [" + patch + "]\nvalues:\n  v: " + given,
		}
		Expect(outcome(tree, "spec."+field)).To(Equal(want), patch)
	}
},
	Entry("becomes the string that a field wants, as it is spelt", "1.10", "hostname", `"${v}"`, `"1.10"`),
	Entry("becomes the number that a field wants", `"7"`, "priority", `"${v}"`, `7`),
	Entry("becomes the boolean that a field wants", `"true"`, "hostIPC", `"${v}"`, `true`),
	Entry("is converted at any depth", `{a: 1, b: no}`, "nodeSelector", `"${v}"`, `{"a":"1","b":"no"}`),
	Entry("keeps its own type in an unknown field", `[1, "2", off]`, "other", `"${v}"`, `[1,"2","off"]`),
	Entry("is a string inside a text", `1`, "other", `"${v}${v}"`, `"11"`),
	Entry("may be a key", `a`, "nodeSelector", `{"${v}": b}`, `{"a":"b"}`),
	Entry("must not make two keys one", `a`, "nodeSelector", `{"${v}": b, a: c}`, `value-invalid`),
	Entry("is not expanded again", `"${v} $${v}"`, "hostname", `"${v}"`, `"${v} $${v}"`),
	Entry("has an escape, unlike other names", `a`, "hostname", `"${v} $${v} ${HOME} $${HOME} ${X:-${v}}"`,
		`"a ${v} ${HOME} $${HOME} ${X:-a}"`),
	Entry("cannot be a list where a string is wanted", `[a]`, "hostname", `"${v}"`, `value-invalid`),
)

var _ = DescribeTable("a value in a kustomization", func(rest, path, want string) {
	Expect(outcome(Files{"pod.yaml": pod, "a.txt": "${v}", "kustomization.yaml": rest}, path)).To(Equal(want))
},
	Entry("keeps its own quotes in a literal",
		`{values: {v: '"a"'}, configMapGenerator: [{name: a, literals: ["A=${v}", 'B="${v}"']}]}`,
		"data", `{"A":"\"a\"","B":"\"a\""}`),
	Entry("may be a file's key, and stays out of its text",
		`{values: {v: k}, configMapGenerator: [{name: a, files: ["${v}=a.txt"]}]}`, "data", `{"k":"${v}"}`),
	Entry("may be a list",
		`{values: {v: [A=1]}, configMapGenerator: [{name: a, literals: "${v}"}]}`, "data", `{"A":"1"}`),
	Entry("may be a boolean",
		`{values: {v: true}, configMapGenerator: [{name: a, options: {immutable: "${v}"}}]}`, "immutable", `true`),
	Entry("may be a map", `{values: {v: {a: 1}}, resources: [pod.yaml], commonAnnotations: "${v}"}`,
		"metadata.annotations", `{"a":"1"}`),
	Entry("is one step of a JSON patch's path",
		`{values: {v: a/b}, resources: [pod.yaml], `+
			`patches: [{target: {kind: Pod}, patch: '[{op: add, path: "/spec/${v}", value: 1}]'}]}`,
		"spec.a/b", `1`),
	Entry("reaches an inline config", `{values: {v: a}, resources: [pod.yaml], transformers: ['{apiVersion: builtin,
		kind: PrefixTransformer, metadata: {name: p}, prefix: "${v}-", fieldSpecs: [{path: metadata/name}]}']}`,
		"metadata.name", `"a-web"`),
	Entry("cannot bring a path",
		`{values: {v: [{name: a, files: [a.txt]}]}, configMapGenerator: "${v}"}`, "data", `value-invalid`),
	Entry("must be declared to stand for a number",
		`{values: {}, replicas: [{name: a, count: "${v}"}]}`, "data", `spec-invalid`),
)

var _ = DescribeTable("a setter", func(field, want string, set ...string) {
	files := Files{"site.yaml": site + "  " + field, "kustomization.yaml": "resources: [site.yaml]"}
	Expect(outcome(files, "spec.f", set...)).To(Equal(want))
},
	Entry("does nothing without values", "f: a # kpt-set: ${v}", `"a"`),
	Entry("gives a plain field the type of its text", "f: a # kpt-set: ${v}", `1`, "v=1"),
	Entry("keeps a quoted field a string", "f: 'a' # kpt-set: ${v}", `"1"`, "v=1"),
	Entry("keeps a block a string", "f: | # kpt-set: ${v}\n    a", `"true"`, "v=true"),
	Entry("gives an empty string, not null", "f: a # kpt-set: ${v}", `""`, "v="),
	Entry("reads the other names from the field", "f: a-b-c # kpt-set: ${u}-${v}", `"a-b-x"`, "v=x"),
	Entry("fails if the field does not tell them", "f: a # kpt-set: ${u}-${v}", `value-missing`, "v=x"),
	Entry("does not expand a value again", "f: a # kpt-set: ${u}-${v}", `"${v}-x"`, "u=${v}", "v=x"),
	Entry("fills an entry of a list", "f:\n  - a # kpt-set: ${v}\n  - b", `["x","b"]`, "v=x"),
	Entry("fills a block list", "f: # kpt-set: ${v}\n  - a", `["x",1]`, "v=- x\n- 1"),
	Entry("empties a list", "f: [a] # kpt-set: ${v}", `[]`, "v="),
	Entry("warns of a misspelt name",
		"f: a # kpt-set: ${cuont}\n  g: b # kpt-set: ${count}", `value-unknown "a"`, "count=1"),
	Entry("may have a name that only looks like another",
		"f: a # kpt-set: ${cluster-zone}\n  g: b # kpt-set: ${cluster-name}",
		`"a"`, "cluster-name=1"),
	Entry("is no comment above the field", "# kpt-set: ${v}\n  f: a", `value-unused "a"`, "v=x"),
)

var _ = Describe("the layers", func() {
	var tree Files
	BeforeEach(func() {
		tree = Files{
			"base/pod.yaml":           pod,
			"base/kustomization.yaml": "resources: [pod.yaml]\nvalues: {v: base}\nnamePrefix: ${v}-",
			"part/kustomization.yaml": "kind: Component\nvalues: {v: part}\nnameSuffix: -${v}",
			"east/kustomization.yaml": "resources: [../base]\nvalues: {v: east}",
		}
	})

	DescribeTable("override from the outside in", func(top, want string, set ...string) {
		tree["kustomization.yaml"] = top
		Expect(outcome(tree, "metadata.name", set...)).To(Equal(want))
	},
		Entry("for one use alone", "resources: [base, east]", `"base-web" "east-web"`),
		Entry("and not sideways", "{resources: [east], components: [part]}", `"east-web-part"`),
		Entry("a component too", "{resources: [east], components: [part], values: {v: top}}", `"top-web-top"`),
		Entry("up to --set", "{resources: [east], values: {v: top}}", `"flag-web"`, "v=first", "v=flag"),
		Entry("so an inner default meets no outer requirement",
			"{resources: [base], values: {v: null}}", `value-missing`),
		Entry("and fill only the names that they declare",
			"{resources: [base], nameSuffix: '-${v}'}", `"a-web-${v}"`, "v=a"),
	)

	It("refuses values that produce too much", func() {
		tree["kustomization.yaml"] = "resources: [base]\nvalues: {big: " + strings.Repeat("x", 1<<20) + "}\n" +
			"commonAnnotations:\n  a: " + strings.Repeat("${big}", 100_000)
		Expect(outcome(tree, "metadata.name")).To(Equal("limit-exceeded"))
	})
})
