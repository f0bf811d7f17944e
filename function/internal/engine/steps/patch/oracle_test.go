package patch_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The outcomes of patching, other than a resource as JSON.
const (
	refused = "refused"
	deleted = "deleted"
	crashed = "crashed"
)

// kustomizeMerges applies patches as kustomize does, which keeps the node that it passed in.
func kustomizeMerges(target string, patches ...string) string {
	resource := kyaml.MustParse(target)
	for _, text := range patches {
		left, err := patchstrategicmerge.Filter{Patch: kyaml.MustParse(text)}.Filter([]*kyaml.RNode{resource})
		if err != nil {
			return refused
		}
		if len(left) == 0 {
			return deleted
		}
	}
	return marshal(resource)
}

func marshal(resource *kyaml.RNode) string {
	text, err := resource.MarshalJSON()
	if err != nil {
		return refused
	}
	return string(text)
}

func weMerge(kinds *schema.Schema, target string, patches ...string) string {
	resource := document("app.yaml", target)
	for _, text := range patches {
		var err error
		if resource, err = (patch.Merger{Kinds: kinds}).Merge(resource, document("patch.yaml", text)); err != nil {
			return refused
		}
		if resource == nil {
			return deleted
		}
	}
	return asJSON(resource)
}

func kustomizeApplies(target, operations string) (outcome string) {
	defer func() {
		if recover() != nil {
			outcome = crashed
		}
	}()
	resource := kyaml.MustParse(target)
	if _, err := (patchjson6902.Filter{Patch: operations}).Filter([]*kyaml.RNode{resource}); err != nil {
		return refused
	}
	return marshal(resource)
}

func apply(root *node.Node, text string) (*node.Node, error) {
	operations, err := patch.ParseOperations(node.AsYAML11(document("patch.yaml", text)))
	if err != nil {
		return nil, err
	}
	return operations.Apply(root, patch.Hooks{})
}

func weApply(target, operations string) string {
	resource, err := apply(document("app.yaml", target), operations)
	if err != nil {
		return refused
	}
	return asJSON(resource)
}

func expectMergesToAgree(kinds *schema.Schema, kind string) {
	rapid.Check(GinkgoTB(), func(t *rapid.T) {
		target, patches := drawMerge(t, kind)
		if got, want := weMerge(kinds, target, patches...), kustomizeMerges(target, patches...); got != want {
			t.Fatalf("\n%s---\n%s got %s\nwant %s", target, strings.Join(patches, "---\n"), got, want)
		}
	})
}

var _ = Describe("against kustomize", func() {
	DescribeTable("Merge gives the same resource",
		func(kind string) { expectMergesToAgree(schema.Builtin(), kind) },
		Entry("for a Pod", "Pod"),
		Entry("for a Service", "Service"),
		Entry("for an unknown kind", "Unknown"),
	)

	DescribeTable("Merge gives the same resource under an OpenAPI document",
		func(kind string) {
			openapi.ResetOpenAPI()
			DeferCleanup(openapi.ResetOpenAPI)
			Expect(openapi.SetSchema(nil, []byte(widgetSchema), true)).To(Succeed())
			kinds, err := schema.FromOpenAPI(document("openapi.yaml", widgetSchema))
			Expect(err).NotTo(HaveOccurred())
			expectMergesToAgree(kinds, kind)
		},
		Entry("for its own kind", "Widget"),
		Entry("for a built-in kind", "Service"),
	)

	It("Apply gives the same resource", func() {
		rapid.Check(GinkgoTB(), func(t *rapid.T) {
			d := &drawer{t: t}
			target, operations := asYAML(put(d.free(2)(), "a/b~", literal("[1, [2.0, null], 1e3]"))), ""
			// Each operation is drawn for what the earlier ones left, and stays if it applies.
			root := document("app.yaml", target)
			for range rapid.IntRange(1, 6).Draw(t, "operations") {
				next := operations + d.operation(root)
				got, want := weApply(target, next), kustomizeApplies(target, next)
				if got != want && want != crashed {
					t.Fatalf("\n%s---\n%s got %s\nwant %s", target, next, got, want)
				}
				if want != refused && want != crashed {
					operations, root = next, document("app.yaml", got)
				}
			}
		})
	})
})

func (d *drawer) operation(root *node.Node) string {
	path, found := d.pointer(root)
	from, _ := d.pointer(root)
	verb := d.pick("add", "remove", "replace", "move", "copy", "test", "add", "Add")
	value := d.pick("a", "1", "1.0", "on", `"1"`, "null", "{}", "[]", "{a: [1, {b: null}]}", "2001-02-03", "1e21", "1000000")
	if verb == "test" && found != nil && !d.oneIn(3) {
		value = asJSON(found)
	}
	if verb == "test" && value != "null" && strings.Contains(value, "null") {
		value = "a" // kustomize fails or crashes on some nulls within a tested value
	}
	if verb != "test" && d.oneIn(10) {
		return fmt.Sprintf("- {op: %s, path: %q, from: %q}\n", verb, path, from)
	}
	return fmt.Sprintf("- {op: %s, path: %q, from: %q, value: %s}\n", verb, path, from, value)
}

// pointer draws a path that mostly exists, and returns what it is known to lead to.
func (d *drawer) pointer(n *node.Node) (path string, found *node.Node) {
	if d.oneIn(30) {
		path = "junk"
	}
	for !d.oneIn(30) {
		segments, children := []string{}, map[string]*node.Node{}
		for key, value := range n.Fields() {
			segment := strings.NewReplacer("~", "~0", "/", "~1").Replace(key.Text())
			segments, children[segment] = append(segments, segment), value
		}
		for i, item := range n.Items() {
			segments, children[fmt.Sprint(i)] = append(segments, fmt.Sprint(i)), item
		}
		if len(segments) == 0 || d.oneIn(4) {
			segments = []string{"-", "0", "-1", "new", "1", "2", "-2", "-4", "+1", "01", "", "~2"}
		}
		segment := d.pick(segments...)
		path, n = path+"/"+segment, children[segment]
		if n.Len() == 0 && !d.oneIn(5) || d.oneIn(3) {
			break
		}
	}
	return path, n
}
