package patch_test

import (
	"context"
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const application = `
metadata:
  labels: {tier: secret}
spec:
  replicas: 1 # why
  nothing: null
  containers:
  - name: main
    args: []
`

var _ = Describe("a JSON patch", func() {
	It("stops between two operations once it is interrupted", func() {
		text := strings.Repeat("- {op: add, path: /a, value: 1}\n", 9)
		operations, err := patch.ParseOperations(document("patch.yaml", text))
		Expect(err).NotTo(HaveOccurred())
		added := 0
		_, err = operations.Apply(document("app.yaml", application), patch.Hooks{
			OnAdd:       func(mistake.Add) { added++ },
			Interrupted: func() bool { return added == 2 },
		})
		Expect(err).To(MatchError(context.Canceled))
		Expect(added).To(Equal(2))
	})

	DescribeTable("is as lenient as in kustomize",
		func(target, operation, want string) {
			Expect(weApply(target, "- "+operation)).To(Equal(json(want)))
			Expect(kustomizeApplies(target, "- "+operation)).To(Equal(json(want)))
		},
		Entry("replace adds a missing key", "{}", "{op: replace, path: /a, value: 1}", "a: 1"),
		Entry("a missing value is null", "{}", "{op: add, path: /a}", "a: null"),
		Entry("a missing key is copied as null", "{}", "{op: copy, from: /a, path: /b}", "b: null"),
		Entry("a missing key tests as null", "{}", "{op: test, path: /a, value: null}", "{}"),
		Entry("a negative index counts from the end", "a: [1, 2]", "{op: remove, path: /a/-2}", "a: [2]"),
		Entry("adding at -1 appends", "a: [1]", "{op: add, path: /a/-1, value: 2}", "a: [1, 2]"),
		Entry("text before the first slash is ignored", "{}", "{op: add, path: spec/a, value: 1}", "a: 1"),
		Entry("every number passes through a float", "a: 9007199254740993", "{op: test, path: /b}", "a: 9007199254740992"),
	)

	DescribeTable("passes a true test that kustomize cannot",
		func(target, operations, want string) {
			Expect(weApply(target, operations)).To(Equal(json(want)))
			Expect(kustomizeApplies(target, operations)).To(BeElementOf(refused, crashed))
		},
		Entry("of a null in a list", "a: [null]", "- {op: test, path: /a, value: [null]}", "a: [null]"),
		Entry("of a null just added", "a: {}", "- {op: add, path: /a/b, value: null}\n- {op: test, path: /a, value: {b: null}}", "a: {b: null}"),
		Entry("of text that JSON can spell in two ways", "a: <", `[{"op": "test", "path": "/a", "value": "<"}]`, "a: <"),
	)

	It("shares what it does not touch, and keeps order, origins and comments", func() {
		root := node.ViaJSON(document("app.yaml", application))
		patched, err := apply(root, `
			- {op: replace, path: /spec/replicas, value: 2}
			- {op: move, from: /spec/containers, path: /spec/moved}
			- {op: copy, from: /metadata/labels/tier, path: /spec/copied}`)
		Expect(err).NotTo(HaveOccurred())
		Expect(patched.Get("metadata")).To(BeIdenticalTo(root.Get("metadata")))
		Expect(patched.Get("spec", "moved")).To(BeIdenticalTo(root.Get("spec", "containers")))
		Expect(patched.Get("spec", "replicas").Origin().String()).To(Equal("patch.yaml:1"))
		Expect(patched.Get("spec", "copied").Origin().String()).To(Equal("patch.yaml:3"))
		Expect(asYAML(patched.Get("spec").Without("moved").YAML())).To(Equal("replicas: 2 # why\nnothing: null\ncopied: secret\n"))
	})

	It("may hold an invalid operation as long as it is not applied", func() {
		Expect(patch.ParseOperations(document("patch.yaml", "- {op: delete}"))).To(HaveLen(1))
	})

	It("tells which key was missing", func() {
		root := document("app.yaml", application)
		_, err := apply(root, "- {op: add, path: /spec/a~1b/c, value: 1}")
		Expect(patch.MissingKey(err)).To(Equal("a/b"))
		_, err = apply(root, "- {op: remove, path: /spec/containers/1}")
		Expect(patch.MissingKey(err)).To(BeEmpty())
	})

	DescribeTable("stops a resource from growing without bound",
		func(target, operations, limit string) {
			root, err := document("app.yaml", target), error(nil)
			for i := 0; err == nil && i < 100; i++ {
				root, err = apply(root, operations)
			}
			result, _ := errors.AsType[*report.Result](err)
			Expect(result).To(HaveField("Code", report.LimitExceeded))
			Expect(result.Message).To(Equal("this copy takes the resource past " + limit))
		},
		Entry("in one patch", "a: [1]", strings.Repeat("- {op: copy, from: /a, path: /a/-}\n", 64), "1000000 keys and values"),
		Entry("over many patches", "a: [1]", "- {op: copy, from: /a, path: /a/-}", "1000000 keys and values"),
		Entry("in text", "a: ["+strings.Repeat("x", 1<<20)+"]",
			strings.Repeat("- {op: copy, from: /a, path: /a/-}\n", 8), "64 MiB of text"),
		Entry("in depth", "a: {}", strings.Repeat("- {op: copy, from: /a, path: /a/a}\n", 50), "1000 levels of nesting"),
	)

	DescribeTable("explains a failure without giving away a value",
		func(operations string, want ...string) {
			_, err := apply(document("app.yaml", application), operations)
			Expect(told(err)).To(Equal(strings.Join(want, "\n")))
		},
		Entry("not a list", "op: add",
			"spec-invalid patch.yaml:1 []: a JSON patch must be a list of operations, not a map", `put "- " before each operation`),
		Entry("not a map", "- secret",
			"spec-invalid patch.yaml:1 []: an operation must be a map, not a string",
			"write it like {op: add, path: /metadata/labels/tier, value: web}"),
		Entry("no op", "- {path: /a}",
			`spec-invalid patch.yaml:1 []: the operation has no "op"`, "write it like {op: add, path: /metadata/labels/tier, value: web}"),
		Entry("an unknown op", "- {op: Replace}",
			"spec-invalid patch.yaml:1 []: op must be add, remove, replace, move, copy or test", `did you mean replace?`),
		Entry("a misspelt key", "- {op: add, pth: /a}",
			`spec-invalid patch.yaml:1 []: the operation has no "path"`, `write "path" in place of "pth"`),
		Entry("no from", "- {op: move, path: /a}", `spec-invalid patch.yaml:1 []: the operation has no "from"`, "give the path to move from"),
		Entry("a path that is no string", "- {op: add, path: [a]}", "spec-invalid patch.yaml:1 []: path must be a string, not a list"),
		Entry("a dotted path", "- {op: add, path: spec.replicas}",
			`spec-invalid patch.yaml:1 []: path must start with "/"`, `put "/" before each key, as in /spec/replicas`),
		Entry("a missing parent", "- op: add\n  path: /spec/containers/0/env/-",
			`patch-failed patch.yaml:2 [spec.containers[0].env]: cannot add /spec/containers/0/env/-: /spec/containers/0 has no key "env"`,
			"app.yaml:7: the map has name, args", "add it first: {op: add, path: /spec/containers/0/env, value: []}"),
		Entry("a misspelt segment", "- {op: copy, from: /spec/container/0, path: /a}",
			`patch-failed patch.yaml:1 [spec.container]: cannot copy from /spec/container/0: /spec has no key "container"`,
			"app.yaml:4: the map has replicas, nothing, containers", "did you mean /spec/containers/0?"),
		Entry("a slash in a key", "- {op: move, from: /spec, path: /metadata/labels/example.com/team}",
			`patch-failed patch.yaml:1 [metadata.labels.example.com]: cannot move to /metadata/labels/example.com/team: `+
				`/metadata/labels has no key "example.com"`,
			"app.yaml:2: the map has tier", `write a "/" within a key as "~1": /metadata/labels/example.com~1team`),
		Entry("no leading slash", "- {op: remove, path: spec/replicas}",
			`patch-failed patch.yaml:1 [replicas]: cannot remove spec/replicas: the resource has no key "replicas"`,
			"app.yaml:1: the map has metadata, spec", `start the path with "/": what stands before the first one is ignored`),
		Entry("nothing to remove", "- {op: remove, path: /status}",
			`patch-failed patch.yaml:1 [status]: cannot remove /status: the resource has no key "status"`,
			"app.yaml:1: the map has metadata, spec",
			"drop the operation, or set the field to null in a merge patch, which does not need it to exist"),
		Entry("an index past the end", "- {op: replace, path: /spec/containers/1/image}",
			"patch-failed patch.yaml:1 [spec.containers[1]]: cannot replace /spec/containers/1/image: /spec/containers has only 1 item",
			"app.yaml:7: the list is here", "count from 0: the last is 0"),
		Entry("adding past the end", "- {op: add, path: /spec/containers/0/args/1}",
			"patch-failed patch.yaml:1 [spec.containers[0].args[1]]: cannot add /spec/containers/0/args/1: /spec/containers/0/args has no items",
			"app.yaml:8: the list is here", "use /spec/containers/0/args/- to append"),
		Entry("a name for an index", "- {op: remove, path: /spec/containers/main}",
			`patch-failed patch.yaml:1 [spec.containers[main]]: cannot remove /spec/containers/main: /spec/containers is a list, and "main" is not an index`,
			"app.yaml:7: the list is here", "use 0, the index of the item with that name, or [name=main]"),
		Entry("a dash for the last item", "- {op: remove, path: /spec/containers/-}",
			`patch-failed patch.yaml:1 [spec.containers[-]]: cannot remove /spec/containers/-: `+
				`"-" is the place after the last item of /spec/containers, where nothing is`,
			"app.yaml:7: the list is here", "use -1 for the last item"),
		Entry("below a null", "- {op: add, path: /spec/nothing/a}",
			`patch-failed patch.yaml:1 [spec.nothing.a]: cannot add /spec/nothing/a: /spec/nothing is null, which has no "a"`,
			"app.yaml:5: it is set here", "fill it first: {op: replace, path: /spec/nothing, value: {}}"),
		Entry("a test of the wrong value", "- {op: test, path: /metadata/labels/tier, value: other}",
			"patch-failed patch.yaml:1 [metadata.labels.tier]: failed test of /metadata/labels/tier: the resource has another value",
			"app.yaml:2: the resource's value is set here"),
		Entry("a test of the wrong type", `- {op: test, path: /spec/replicas, value: "1"}`,
			"patch-failed patch.yaml:1 [spec.replicas]: failed test of /spec/replicas: the resource has an integer there, not a string",
			"app.yaml:4: the resource's value is set here"),
		Entry("a scalar for the whole resource", `- {op: replace, path: "", value: secret}`,
			"patch-failed patch.yaml:1 []: cannot replace the whole resource with a string", "give a map, or the path of the field to replace"),
	)
})
