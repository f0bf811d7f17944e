package yamltext_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
	"github.com/laminate-fn/laminate/function/internal/yaml/yamltext"
)

func TestYAMLText(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "yamltext")
}

type change func(root *node.Node) *node.Node

func text(value string) *node.Node { return node.NewString(value, report.Place{}) }

// at changes the value at a path of keys and list indexes below ten, such as a.0.b. Nil removes it.
func at(path string, edit change) change {
	return func(n *node.Node) *node.Node {
		key, rest, deeper := strings.Cut(path, ".")
		inner := edit
		if deeper {
			inner = at(rest, edit)
		}
		if n.Kind() == node.List {
			items := slices.Clone(n.Items())
			items[key[0]-'0'] = inner(items[key[0]-'0'])
			return n.WithChildren(slices.DeleteFunc(items, func(item *node.Node) bool { return item == nil }))
		}
		if value := inner(n.Get(key)); value != nil {
			return n.With(key, value)
		}
		return n.Without(key)
	}
}

func set(path, value string) change {
	return at(path, func(*node.Node) *node.Node { return text(value) })
}

func remove(path string) change { return at(path, func(*node.Node) *node.Node { return nil }) }

func add(path, value string) change {
	return at(path, func(list *node.Node) *node.Node {
		if list.IsNull() {
			return node.NewList(report.Place{}, text(value))
		}
		return list.WithChildren(append(list.Items(), text(value)))
	})
}

func rotate(list *node.Node) *node.Node {
	return list.WithChildren(slices.Concat(list.Items()[1:], list.Items()[:1]))
}

var _ = DescribeTable("Rewrite",
	func(before string, edit change, after string) {
		doc, err := yamltext.Parse("f.yaml", []byte(before))
		Expect(err).NotTo(HaveOccurred())
		data, err := doc.Rewrite(edit(doc.Root))
		Expect(err).NotTo(HaveOccurred())
		Expect(string(data)).To(Equal(after))
	},
	Entry("keeps quotes, spacing and the comment", "a:   'x'  # why\n", set("a", "it's"), "a:   'it''s'  # why\n"),
	Entry("quotes a number", "a: x\n", set("a", "1.10"), "a: \"1.10\"\n"),
	Entry("quotes a boolean of YAML 1.1", "a: x\n", set("a", "on"), "a: \"on\"\n"),
	Entry("writes syntax as text", "a: x # why\n", set("a", "y\nb: z"), "a: |- # why\n  y\n  b: z\n"),
	Entry("writes flow syntax as text", "a: [x]\n", add("a", "y], b: [z"), "a: [x, \"y], b: [z\"]\n"),
	Entry("counts columns in characters", "a: {é: ü, b: x}\n", set("a.b", "z"), "a: {é: ü, b: z}\n"),
	Entry("replaces a scalar of several lines", "a: one\n  two\nb: x\n", set("a", "z"), "a: z\nb: x\n"),
	Entry("fills a null", "a: # why\nb: x\n", add("a", "z"), "a: # why\n- z\nb: x\n"),
	Entry("fills an empty list", "a: []\nb:\n    - x\n", add("a", "z"), "a:\n    - z\nb:\n    - x\n"),
	Entry("adds an item before a marker", "a:\n- x\n#+marker\n", add("a", "z"), "a:\n- x\n- z\n#+marker\n"),
	Entry("adds a field after the last comment", "a:\n- x\n# - w\n\n", set("b", "z"), "a:\n- x\n# - w\nb: z\n\n"),
	Entry("adds to the first document", "---\na: x\n---\nb: x\n", set("b", "z"), "---\na: x\nb: z\n---\nb: x\n"),
	Entry("adds to a file of comments", "# empty\n", set("a", "z"), "# empty\na: z\n"),
	Entry("keeps CRLF, a BOM and a missing last newline", "\uFEFFa: x\r\nb: x", set("c", "z"), "\uFEFFa: x\r\nb: x\r\nc: z"),
	Entry("keeps UTF-16", "\xFF\xFEa\x00:\x00 \x00x\x00", set("a", "z"), "\xFF\xFEa\x00:\x00 \x00z\x00"),
	Entry("keeps the value of a block that ended the file", "a: |\n  x", set("b", "z"), "a: |-\n  x\nb: z\n"),
	Entry("adds after the blank lines that a block keeps", "a: |+\n  x\n\n", set("b", "z"), "a: |+\n  x\n\nb: z\n"),
	Entry("keeps a comment out of a block", "a: |\n  x\nb:\n    # why\n    - w\n", remove("b"), "a: |\n  x\n # why\n"),
	Entry("leaves the comment above a removed item", "a:\n# why\n- x # old\n- w\n", remove("a.0"), "a:\n# why\n- w\n"),
	Entry("removes the field on a dash's line", "a:\n- b: x\n  c: w\n", remove("a.0.b"), "a:\n- c: w\n"),
	Entry("leaves a dash alone before a comment", "a:\n- b: x\n  # why\n  c: w\n", remove("a.0.b"), "a:\n-\n  # why\n  c: w\n"),
	Entry("moves an item with its comments", "a:\n# why\n- x # this\n- v\n- w\n", at("a", rotate), "a:\n- v\n- w\n# why\n- x # this\n"),
	Entry("removes the first item of a flow list", "a: [ x, w ]\n", remove("a.0"), "a: [ w ]\n"),
	Entry("removes the last item of a flow list", "a: [ x, w ]\n", remove("a.1"), "a: [ x ]\n"),
	Entry("keeps the space after a key without a value", "a: {b: , c: x}\n", remove("a.c"), "a: {b:  }\n"),
	Entry("adds a line to a flow list", "a: [\n  x # why\n]\n", add("a", "z"), "a: [\n  x, # why\n  z\n]\n"),
	Entry("keeps a trailing comma", "a: [\n  x,\n  w,\n]\n", remove("a.1"), "a: [\n  x,\n]\n"),
	Entry("keeps JSON as JSON", "{\n  \"a\": \"x\"\n}\n", add("b", "z"), "{\n  \"a\": \"x\",\n  \"b\": [\"z\"]\n}\n"),
	Entry("writes out an alias whose anchor changes", "a: &v x\nb: *v\n", set("a", "z"), "a: z\nb: x\n"),
	Entry("leaves other aliases", "a: &v x\nb: *v\nc: *v\n", set("b", "z"), "a: &v x\nb: z\nc: *v\n"),
	Entry("overrides a merged field", "a: &m {k: x}\nb:\n  <<: *m\n", set("b.k", "z"), "a: &m {k: x}\nb:\n  <<: *m\n  k: z\n"),
	Entry("writes out a merge to remove from it", "a: &m {k: x, l: w}\nb:\n  <<: *m\n", remove("b.k"), "a: &m {k: x, l: w}\nb:\n  l: w\n"),
	Entry("sets the last of a repeated key", "a: x\na: w\n", set("a", "z"), "a: x\na: z\n"),
	Entry("removes each of a repeated key", "a: x\nb: x\na: w\n", remove("a"), "b: x\n"),
)

var _ = It("refuses a value that YAML cannot hold", func() {
	doc, err := yamltext.Parse("f.yaml", []byte("a: x\n"))
	Expect(err).NotTo(HaveOccurred())
	Expect(doc.Rewrite(set("a", "\xFF")(doc.Root))).Error().To(MatchError(yamltext.ErrNotWritable))
})

// mutate changes the tree at a place, and in a way, that the choices pick.
func mutate(n *node.Node, choices []byte, value *node.Node) *node.Node {
	if len(choices) == 0 || n.Len() == 0 {
		return value
	}
	var children []*node.Node
	for key, child := range n.Fields() {
		children = append(children, key, child)
	}
	children = append(children, n.Items()...)
	width := len(children) / n.Len()
	switch i := int(choices[0]/4) % n.Len() * width; {
	case choices[0]%4 == 0:
		children = slices.Delete(children, i, i+width)
	case choices[0]%4 == 1 && n.Get("added") == nil:
		children = slices.Insert(children, i, []*node.Node{text("added"), value}[2-width:]...)
	default:
		children[i+width-1] = mutate(children[i+width-1], choices[1:], value)
	}
	return n.WithChildren(children)
}

func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{
		"# head\na: &v x # c\nb:\n- c: *v\n  d: |+\n    text\n\n- - 'e'\n",
		"a: &m {k: x,\n  l: [1, \"2\", ], # c\n}\r\nb:\r\n  <<: *m\r\n",
		"---\n? a\n: !!str b\nc: >-\n  folded\n...\n",
	} {
		f.Add(seed, []byte{6, 2, 0}, "new")
		f.Add(seed, []byte{2, 1}, "two\nlines")
	}
	f.Fuzz(func(t *testing.T, before string, choices []byte, value string) {
		doc, err := yamltext.Parse("f.yaml", []byte(before))
		if err != nil || doc.Root.Len() == 0 {
			return
		}
		want := mutate(doc.Root, append(choices, 2), text(value))
		data, err := doc.Rewrite(want)
		if errors.Is(err, yamltext.ErrNotWritable) {
			return
		}
		docs, err := node.Parse(&report.File{Text: data})
		if err != nil || want.Len() > 0 && !node.Equal(docs[0], want) {
			t.Fatalf("%q became %q (%v), but should say %s", before, data, err, node.AppendJSON(nil, want))
		}
	})
}
