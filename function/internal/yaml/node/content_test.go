package node_test

import (
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = Describe("A node's content", func() {
	DescribeTable("is either a text or children",
		func(value, text string, children int) {
			n := parse("v: " + value).Get("v")
			Expect(n.Text()).To(Equal(text))
			Expect(n.Size()).To(Equal(1 + children))
		},
		Entry(nil, "word", "word", 0),
		Entry(nil, "''", "", 0),
		Entry(nil, "[a, b]", "", 2),
		Entry(nil, "{a: b}", "", 2),
		Entry(nil, "[]", "", 0),
	)

	It("is kept by an edit that is meant for the other sort of node", func() {
		doc := parse("{word: kept, list: [a]}")
		word, list := doc.Get("word"), doc.Get("list")
		Expect(word.WithChildren(list.Items()).Text()).To(Equal("kept"))
		Expect(list.WithText("other").Items()).To(Equal(list.Items()))
	})

	It("outlives a collection when only the node refers to it", func() {
		list := node.NewList(report.Place{}, node.NewString(strings.Repeat("kept", 10), report.Place{}))
		runtime.GC()
		var others []*node.Node
		for range 10_000 { // these would reuse the memory
			others = append(others, node.NewList(report.Place{}, node.NewString(strings.Repeat("lost", 10), report.Place{})))
		}
		Expect(list.Items()[0].Text()).To(Equal(strings.Repeat("kept", 10)))
		runtime.KeepAlive(others)
	})
})
