package patch_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// withSpec returns a maker of resources of a core kind.
func withSpec(kind string) func(spec string) string {
	return func(spec string) string { return fmt.Sprintf("apiVersion: v1\nkind: %s\nspec:\n  %s\n", kind, spec) }
}

var (
	pod     = withSpec("Pod")
	service = withSpec("Service")
	builtin = patch.Merger{Kinds: schema.Builtin()}
)

func merge(target *node.Node, text string) *node.Node {
	GinkgoHelper()
	merged, err := builtin.Merge(target, document("patch.yaml", text))
	Expect(err).NotTo(HaveOccurred())
	return merged
}

func json(text string) string { return asJSON(document("want.yaml", text)) }

var _ = Describe("Merge", func() {
	DescribeTable("does as kustomize does",
		func(target, given, want string) {
			Expect(weMerge(schema.Builtin(), pod(target), pod(given))).To(Equal(json(pod(want))))
			Expect(kustomizeMerges(pod(target), pod(given))).To(Equal(json(pod(want))))
		},
		Entry("the patch's items go first",
			"volumes: [{name: a}, {name: b}]", "volumes: [{name: c}, {name: b}]", "volumes: [{name: c}, {name: b}, {name: a}]"),
		Entry("with two keys only new items go first",
			"topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: x}, {topologyKey: b, whenUnsatisfiable: x}]",
			"topologySpreadConstraints: [{topologyKey: b, whenUnsatisfiable: x, maxSkew: 1}, {topologyKey: b, whenUnsatisfiable: z}]",
			"topologySpreadConstraints: [{topologyKey: b, whenUnsatisfiable: z}, {topologyKey: a, whenUnsatisfiable: x}, "+
				"{topologyKey: b, whenUnsatisfiable: x, maxSkew: 1}]"),
		Entry("the last of repeated items wins, even over the patch",
			"volumes: [{name: a, x: 1}, {name: a, x: 2}]", "volumes: [{name: a, x: 3}]", "volumes: [{name: a, x: 2}]"),
		Entry("a patch's item without its key empties the list", "volumes: [{name: a}]", "volumes: [{x: 1}]", "volumes: []"),
		Entry("a target's item without its key displaces the others", "volumes: [{name: a}, {x: 1}]", "{}", "volumes: [{x: 1}]"),
		Entry("only spelt-out nulls survive in the target", "a:\n  b: null\n  c: ~", "{}", "{b: null, c: null}"),
		Entry("a new map loses its nulls", "{}", "a: {b: null}", "a: {}"),
		Entry("a replaced list keeps its nulls and directives",
			"a: [1]", "a: [{b: null, $patch: delete}]", "a: [{b: null, $patch: delete}]"),
		Entry("a bare directive replaces a list", "volumes: [{name: a}]", "volumes: [{name: b}, {$patch: replace}]", "volumes: [{name: b}]"),
		Entry("a bare directive displaces a new list", "{}", "volumes: [{name: b}, {$patch: replace}]", "volumes: [{$patch: replace}]"),
		Entry("quotes are inherited", `{a: "x", b: x, c: x}`, `{a: 1, b: "1", c: 1}`, `{a: "1", b: "1", c: 1}`),
		Entry("an embedded resource merges by its own kind",
			"a: {apiVersion: v1, kind: Pod, spec: {volumes: [{name: a}]}}", "a: {spec: {volumes: [{name: b}]}}",
			"a: {apiVersion: v1, kind: Pod, spec: {volumes: [{name: b}, {name: a}]}}"),
	)

	DescribeTable("corrects kustomize",
		func(resource func(string) string, target, given, want string) {
			Expect(weMerge(schema.Builtin(), resource(target), resource(given))).To(Equal(json(resource(want))))
			Expect(kustomizeMerges(resource(target), resource(given))).NotTo(Equal(json(resource(want))))
		},
		Entry("a number stays one in a numeric field", pod, `{priority: "1", hostname: "1"}`, "{priority: 2, hostname: 2}", `{priority: 2, hostname: "2"}`),
		Entry("a keyed item is replaced", pod,
			"volumes: [{name: a}, {name: b, emptyDir: {}}]", "volumes: [{name: b, $patch: replace, nfs: {}}]", "volumes: [{name: b, nfs: {}}, {name: a}]"),
		Entry("a port is replaced", service,
			"ports: [{port: 1, protocol: TCP, name: a}]", "ports: [{port: 1, protocol: TCP, $patch: replace}]", "ports: [{port: 1, protocol: TCP}]"),
		Entry("ports that share a number stay", service,
			"ports: [{port: 1, name: a}, {port: 1, name: b}]", "{}", "ports: [{port: 1, name: a}, {port: 1, name: b}]"),
		Entry("a name picks among ports that share a number", service,
			"ports: [{port: 1, name: a}, {port: 1, name: b}]", "ports: [{port: 1, name: b, nodePort: 2}]",
			"ports: [{port: 1, name: b, nodePort: 2}, {port: 1, name: a}]"),
		Entry("a UDP port stays beside a bare one", service,
			"ports: [{port: 1, protocol: UDP}, {port: 1}]", "{}", "ports: [{port: 1, protocol: UDP}, {port: 1}]"),
		Entry("a port without a number harms no other", service,
			"ports: [{port: 1, protocol: TCP}]", "ports: [{name: a}]", "ports: [{port: 1, protocol: TCP}]"),
		Entry("a bare port patches the TCP port", service,
			"ports: [{port: 1, protocol: UDP}, {port: 1, protocol: TCP}]", "ports: [{port: 1, name: a}]",
			"ports: [{port: 1, protocol: UDP}, {port: 1, protocol: TCP, name: a}]"),
		Entry("a TCP port patches the bare port", service,
			"ports: [{port: 1, name: a}]", "ports: [{port: 1, protocol: TCP}]", "ports: [{port: 1, name: a, protocol: TCP}]"),
		Entry("a bare port is not the UDP port", service,
			"ports: [{port: 1, protocol: UDP}]", "ports: [{port: 1}]", "ports: [{port: 1}, {port: 1, protocol: UDP}]"),
		Entry("a bare port deletes the TCP port", service,
			"ports: [{port: 1, protocol: TCP}, {port: 1, protocol: UDP}]", "ports: [{port: 1, $patch: delete}]", "ports: [{port: 1, protocol: UDP}]"),
	)

	It("deletes a resource, but like kustomize does not replace one", func() {
		target := document("app.yaml", pod("a: 1"))
		Expect(merge(target, "$patch: delete")).To(BeNil())
		Expect(merge(target, "$patch: replace\n"+pod("b: 1"))).To(BeIdenticalTo(target))
	})

	It("makes a string of bare text that a step has put in the target, like kustomize", func() {
		target := document("app.yaml", pod("a: 1")).Put(node.Infer("3", report.Place{}), "spec", "b")
		Expect(asJSON(merge(target, pod("{}")))).To(Equal(json(pod(`{a: 1, b: "3"}`))))
	})

	It("shares what it does not touch, and keeps order, origins and comments", func() {
		target := document("app.yaml", `
			apiVersion: v1
			kind: Pod
			spec:
			  volumes: [{name: a}]
			  hostname: old # why
			  containers:
			  - {name: a, ports: [{containerPort: 1}]}
			  - {name: b, env: [{name: c}]}`)
		merged := merge(target, pod("{added: 1, hostname: new, containers: [{name: a, image: i}]}")).Get("spec")
		old := target.Get("spec")
		Expect(merged.Get("volumes")).To(BeIdenticalTo(old.Get("volumes")))
		Expect(merged.Get("containers").Items()[0].Get("ports")).To(BeIdenticalTo(old.Get("containers").Items()[0].Get("ports")))
		Expect(merged.Get("containers").Items()[1]).To(BeIdenticalTo(old.Get("containers").Items()[1]))
		Expect(merged.Origin().String()).To(Equal("app.yaml:4"))
		Expect(merged.Get("hostname").Origin().String()).To(Equal("patch.yaml:4"))
		Expect(asYAML(merged.Without("containers").YAML())).To(Equal("volumes: [{name: a}]\nhostname: new # why\nadded: 1\n"))
		Expect(merge(target, "{}")).To(BeIdenticalTo(target))
	})

	It("writes a new merged list in block style, where a blank stays null, like kustomize", func() {
		patches := []string{pod("{volumes: [{name: a}]}"), pod("volumes:\n  - name: a\n    x:\n    -")}
		Expect(weMerge(schema.Builtin(), pod("a: 1"), patches...)).To(Equal(kustomizeMerges(pod("a: 1"), patches...)))
	})

	It("merges maps and lists too long to search", func() {
		target, given := longPod(100, "old"), strings.ReplaceAll(longPod(100, "new"), "k9", "other")
		Expect(weMerge(schema.Builtin(), target, given)).To(Equal(kustomizeMerges(target, given)))
	})

	DescribeTable("warns where kustomize loses list items",
		func(target, given string, want ...string) {
			warnings := []string{}
			merger := patch.Merger{Kinds: schema.Builtin(), Warn: func(r *report.Result) { warnings = append(warnings, told(r)) }}
			Expect(merger.Merge(document("app.yaml", pod(target)), document("patch.yaml", pod(given)))).NotTo(BeNil())
			Expect(strings.Join(warnings, "\n")).To(Equal(strings.Join(want, "\n")))
		},
		Entry("to a patch's item without its key", "containers: [{name: a}]", "containers: [{image: i}]",
			"patch-loses-items patch.yaml:4 []: this item has no name, so merging its list drops other items",
			"app.yaml:4: this one is dropped", "give the item a name, or remove it"),
		Entry("to a blank item in the target", "volumes: [null, {name: a}]", "{}",
			"patch-loses-items app.yaml:4 []: this item has no name, so merging its list drops other items",
			"app.yaml:4: this one is dropped", "give the item a name, or remove it"),
		Entry("to a directive for a list that is not there", "{}", "volumes: [{name: a}, {$patch: replace}]",
			"patch-loses-items patch.yaml:4 []: this directive is taken for an item with no name, so merging its list drops other items",
			"patch.yaml:4: this one is dropped", "remove it: it works only where the resource has the list, and only once"),
		Entry("when a port has no number", "containers: [{name: a, ports: [{containerPort: 1}]}]", "containers: [{name: a, ports: [{name: b}]}]",
			"patch-loses-items patch.yaml:4 []: this item has no containerPort, so it is ignored", "give the item a containerPort, or remove it"),
		Entry("when the target repeats the patched item", "volumes: [{name: a}, {name: a}]", "volumes: [{name: a, x: 1}]",
			"patch-loses-items patch.yaml:4 []: this item is ignored, because the resource has several with its name",
			"app.yaml:4: the last one stays, as it is", "remove the repeats from the resource"),
		Entry("when the patch repeats an item", "volumes: [{name: b}]", "volumes: [{name: a, x: 1}, {name: a, x: 2}]",
			"patch-loses-items patch.yaml:4 []: the patch has two items with this name, and the merge keeps only one",
			"patch.yaml:4: this is the other", "join them, or give each its own name"),
		Entry("when it repeats one in a new list", "{}", "volumes: [{name: a, x: 1}, {name: a, x: 2}]",
			"patch-loses-items patch.yaml:4 []: the patch has two items with this name, and the merge keeps only one",
			"patch.yaml:4: this is the other", "join them, or give each its own name"),
		Entry("but not of a repeat that says the same", "volumes: [{name: b}]", "volumes: [{name: a}, {name: a}]"),
		Entry("nor of one port for two protocols", "containers: [{name: a, ports: [{containerPort: 1}]}]",
			"containers: [{name: a, ports: [{containerPort: 2, protocol: TCP}, {containerPort: 2, protocol: UDP}]}]"),
		Entry("nor of a deletion",
			"volumes: [{name: a}, {name: a}, {name: b}]", "volumes: [{name: b}, {name: a, $patch: delete}, null]"),
		Entry("nor of a lone blank item", "imagePullSecrets: [{name: ''}]", "{}"),
	)

	It("refuses a long list with a gap in its keys", func() {
		_, err := builtin.Merge(document("app.yaml", pod("volumes: ["+strings.Repeat("{name: ''}, ", patch.MaxLooseItems+1)+"]")),
			document("patch.yaml", "{}"))
		Expect(told(err)).To(Equal(
			"limit-exceeded app.yaml:4 [spec.volumes]: an item has no name, in a merge of more than 2000 items\ngive every item its name"))
	})

	DescribeTable("explains a failure without giving away a value",
		func(target, given string, want ...string) {
			_, err := builtin.Merge(document("app.yaml", pod(target)), document("patch.yaml", "#\n"+pod(given)))
			Expect(told(err)).To(Equal(strings.Join(want, "\n")))
		},
		Entry("a map over a list", "containers: [{name: a, env: []}]", "containers: [{name: b}, {name: a, env: {name: secret}}]",
			"patch-failed patch.yaml:5 [spec.containers[1].env]: the patch gives a map where the resource has a list",
			"app.yaml:4: the resource has a list here",
			`write a list, with "- " before each item, or change the type with a JSON patch (op: replace)`),
		Entry("a scalar over a map", "a: {b: secret}", "a: secret",
			"patch-failed patch.yaml:5 [spec.a]: the patch gives a string where the resource has a map",
			"app.yaml:4: the resource has a map here",
			"write a map, or change the type with a JSON patch (op: replace)"),
		Entry("an unknown directive", "volumes: []", "volumes: [{$patch: delte}]",
			"patch-failed patch.yaml:5 [spec.volumes[0].$patch]: $patch must be delete, replace or merge",
			`did you mean delete?`),
		Entry("a scalar among keyed items", "imagePullSecrets: [secret]", "{}",
			"patch-failed app.yaml:4 [spec.imagePullSecrets[0]]: this list is merged by name, so its items must be maps, but one is a string",
			`write the item as "- name: ..."`),
		Entry("a map among scalars", "a: {apiVersion: v1, kind: Node, spec: {podCIDRs: [a]}}", "a: {spec: {podCIDRs: [{a: secret}]}}",
			"patch-failed patch.yaml:5 [spec.a.spec.podCIDRs]: this list is merged by value, so its items must be scalars, but one is a map",
			"write a scalar, or give the list an x-kubernetes-patch-merge-key in the openapi file"),
	)
})

var _ = It("finds the directives that have leaked into a resource", func() {
	merged := merge(document("app.yaml", pod("a: {}")), `
		spec:
		  $setElementOrder/a: []
		  $deleteFromPrimitiveList/a: []
		  a: {$patch: replace, $retainKeys: [], $ref: data}
		  b: [{$patch: delete}]`)
	var leaked []string
	for _, key := range patch.LeakedDirectives(merged) {
		leaked = append(leaked, key.Origin().String()+" "+key.Text())
	}
	Expect(leaked).To(Equal([]string{
		"patch.yaml:4 $retainKeys", "patch.yaml:2 $setElementOrder/a", "patch.yaml:3 $deleteFromPrimitiveList/a", "patch.yaml:5 $patch",
	}))
})

// longPod has a map and each sort of merged list, all of the given length.
func longPod(length int, value string) string {
	repeat := func(format string) string {
		var text strings.Builder
		for i := range length {
			text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", value).Replace(format) + ", ")
		}
		return text.String()
	}
	return fmt.Sprintf("metadata: {labels: {%s}, finalizers: [%s]}\n", repeat("k#: @"), repeat("k#")) +
		pod(fmt.Sprintf("{containers: [{name: a, env: [%s], ports: [%s]}], topologySpreadConstraints: [%s]}",
			repeat("{name: k#, value: @}"), repeat("{containerPort: 1#, name: @}"), repeat("{topologyKey: a, whenUnsatisfiable: k#, x: @}")))
}
