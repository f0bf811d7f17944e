package graft_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestGraft(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "graft")
}

func parse(text string) (*yaml.Node, *node.Node) {
	GinkgoHelper()
	var doc yaml.Node
	Expect(yaml.Unmarshal([]byte(text), &doc)).To(Succeed(), text)
	value, err := node.FromYAML(doc.Content[0], &report.File{})
	Expect(err).NotTo(HaveOccurred(), text)
	return doc.Content[0], value
}

func printed(raw *yaml.Node) string {
	GinkgoHelper()
	text, err := graft.Print(raw)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// change returns a text with the value of another, which may be one to restore.
func change(text, wanted string, restores bool) string {
	GinkgoHelper()
	raw, before := parse(text)
	_, after := parse(wanted)
	return printed(graft.Onto(raw, before, after, func(*node.Node) bool { return restores }))
}

var _ = DescribeTable("a change, and its reverse",
	func(text, wanted, edited string) {
		Expect(change(text, wanted, false)).To(Equal(edited))
		Expect(change(edited, text, true)).To(Equal(text))
	},
	Entry("leaves what has the same value", "a: 0x10 # why\nb: 'x'\nc: ~\n", "{c: null, b: x, a: 16}",
		"a: 0x10 # why\nb: 'x'\nc: ~\n"),
	Entry("keeps a changed value's quotes and comments", "# above\na: 'x' # why\n", "a: z", "# above\na: 'z' # why\n"),
	Entry("quotes what would be read as another type", "a: x\n", "a: 'on'", "a: \"on\"\n"),
	Entry("adds a field last, without a patch's style or comments", "a: x\n", "b: {c: 'z'} # patch\na: x",
		"a: x\nb:\n  c: z\n"),
	Entry("removes a field with its comments", "a: x\n# above\nb: 'w' # why\nc: z\n", "{a: x, c: z}", "a: x\nc: z\n"),
	Entry("fills {} as a block", "a: {}\n", "a: {b: x}", "a:\n  b: x\n"),
	Entry("fills [] on its line if a comment follows", "a: [] # why\n", "a: [x]", "a: [x] # why\n"),
	Entry("empties a map under a comment", "a: # why\n  b: x\nc: z\n", "{a: {}, c: z}", "a: {} # why\nc: z\n"),
	Entry("empties a list under a comment", "a: # why\n- x\nc: z\n", "{a: [], c: z}", "a: [] # why\nc: z\n"),
	Entry("empties a flow map", "a: {b: x} # why\n", "a: {}", "a: {} # why\n"),
	Entry("turns a scalar into a block", "a: x # why\n", "a: [z]", "a: # why\n- z\n"),
	Entry("moves items with their comments", "a:\n- x # one\n- w # two\n", "a: [w, z, x]",
		"a:\n- w # two\n- z\n- x # one\n"),
	Entry("knows a changed item by its name", "a:\n- {name: x, b: 1} # why\n", "a: [{name: w}, {name: x, b: 2}]",
		"a:\n- name: w\n- {name: x, b: 2} # why\n"),
	Entry("keeps an alias that changes with its anchor", "a: &v x\nb: *v\n", "{a: z, b: z}", "a: &v z\nb: *v\n"),
	Entry("writes out the aliases of a changed anchor", "a: &v x\nb: *v # why\nc: *v\n", "{a: z, b: x, c: x}",
		"a: &v z\nb: &was-v x # why\nc: *was-v\n"),
	Entry("writes out changed aliases", "a: &v {k: x}\nb: *v\nc: *v\n", "{a: {k: x}, b: {k: w}, c: {k: z}}",
		"a: &v {k: x}\nb: &was-v {k: w}\nc: &was2-v {k: z}\n"),
	Entry("overrides an inherited field", "a: &m {k: x}\nb:\n  !!merge <<: *m\n", "{a: {k: x}, b: {k: z}}",
		"a: &m {k: x}\nb:\n  !!merge <<: *m\n  k: z\n"),
	Entry("keeps an inherited value whose source changes", "a: &m {k: x}\nb:\n  !!merge <<: *m\n",
		"{a: {k: z}, b: {k: x}}", "a: &m {k: z}\nb:\n  !!merge <<: *m\n  k: x\n"),
	Entry("keeps an anchor under a merge key", "a:\n  !!merge <<: &m {k: x}\nb: *m\nc: x\n",
		"{a: {k: x}, b: {k: x}, c: z}", "a:\n  !!merge <<: &m {k: x}\nb: *m\nc: z\n"),
	Entry("sets the last of a repeated key", "a: [x]\na: w\n", "a: z", "a: [x]\na: z\n"),
)

var _ = Describe("a change", func() {
	It("writes out a merge to remove a field that it brings", func() {
		Expect(change("a: &m {k: x, l: w}\nb:\n  <<: *m\n", "{a: {k: x, l: w}, b: {l: w}}", false)).
			To(Equal("a: &m {k: x, l: w}\nb:\n  l: w\n"))
	})

	It("is none if a JSON patch has only respelt a folded text, wherever that is used", func() {
		raw, before := parse("a: &m\n  run: >\n    backup \\\n      --all\nb: *m\nc:\n  <<: *m\n")
		after := node.ViaJSON(before)
		Expect(node.Equal(before, after)).To(BeFalse())
		Expect(graft.Onto(raw, before, after, nil)).To(BeIdenticalTo(raw))
	})

	It("keeps a field that the engine was not shown, but gives it to no copy", func() {
		raw, _ := parse("a: &m {k: x, hidden: h}\nb: *m\n")
		_, before := parse("{a: {k: x}, b: {k: x}}")
		_, after := parse("{a: {k: x}, b: {k: z}}")
		Expect(printed(graft.Onto(raw, before, after, nil))).To(Equal("a: &m {k: x, hidden: h}\nb: &was-m {k: z}\n"))
	})
})

var _ = DescribeTable("for a host that copies comments by position",
	func(text, wanted, spaced string) {
		raw, before := parse(text)
		_, after := parse(wanted)
		tracking := graft.Track(raw, graft.Onto(raw, before, after, nil))
		Expect(tracking.Disturbs).To(BeTrue())
		Expect(printed(tracking.Spaced)).To(Equal(spaced))
	},
	Entry("a spacer holds the place of a comment that has moved", "a:\n- name: x # why\n", "a: [{name: w}, {name: x}]",
		"a:\n- name: w #\n- name: x # why\n"),
	Entry("and follows an item on one line", "a:\n- {name: x} # why\n", "a: [{name: w}, {name: x}]",
		"a:\n- {name: w} #\n- {name: x} # why\n"),
	Entry("and the key of an emptied map", "- a: # why\n    b: x\n", "- a: {}", "- a: #\n    {} # why\n"),
)
