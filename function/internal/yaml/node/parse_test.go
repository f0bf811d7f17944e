package node_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func utf16(order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

var _ = Describe("Parse", func() {
	const clean = "a: |\n  café\n  two\n---\nb: 1\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")

	DescribeTable("reads a file as people save it",
		func(text string) { Expect(printed(parseAll(text)...)).To(Equal(clean)) },
		Entry("with a byte order mark", "\ufeff"+clean),
		Entry("with CRLF", crlf),
		Entry("with CR", strings.ReplaceAll(clean, "\n", "\r")),
		Entry("as UTF-16, little-endian", utf16(unicode.LittleEndian, crlf)),
		Entry("as UTF-16, big-endian", utf16(unicode.BigEndian, clean)),
		Entry("without a final newline", strings.TrimSuffix(clean, "\n")),
		Entry("with empty and comment-only documents", "---\n---\n# note\n--- # next\nnull\n---\n"+clean+"---\n\n---"),
		Entry("with end markers", strings.ReplaceAll(clean, "---", "...\n---")+"...\n"),
		Entry("with a version directive", "%YAML 1.1\n---\n"+clean),
		Entry("as JSON indented with tabs", "{\n\t\"a\": \"caf\\u00e9\\ntwo\\n\"\n}\n---\n{\"b\":1}"),
	)

	It("finds no document in an empty file", func() {
		Expect(parseAll("")).To(BeEmpty())
	})

	It("leaves the decoded text for excerpts", func() {
		file := fileOf(utf16(unicode.LittleEndian, clean))
		Expect(node.Parse(file)).To(HaveLen(2))
		Expect(string(file.Text)).To(Equal(clean))
	})

	It("leaves bytes without a mark alone in DecodeText", func() {
		Expect(node.DecodeText([]byte("a=\xff\r\n"))).To(Equal([]byte("a=\xff\r\n")))
	})

	It("gives every node its place in the file", func() {
		second := parseAll("a: 1\r\n---\r\n# note\r\nb:\r\n  - c: d\r\n")[1]
		Expect(position(second.Key("b").Origin())).To(Equal("4:1"))
		Expect(position(second.Get("b").Items()[0].Get("c").Origin())).To(Equal("5:8"))
	})

	It("shares the value of an anchor among its aliases", func() {
		doc := parse("a: &x {k: v}\nb: *x\n")
		Expect(doc.Get("b")).To(BeIdenticalTo(doc.Get("a")))
	})

	It("lets a map's own fields win over merged ones, and earlier sources over later", func() {
		doc := parse("a: &a {x: a, p: a}\nb: &b {x: b, p: b, q: b}\nc: {<<: [*a, *b], p: c}\n")
		Expect(printed(doc.Get("c"))).To(Equal("p: c\nq: b\nx: a\n"))
	})

	It("takes an integer key for its text", func() {
		Expect(printed(parse("data: {8080: a, 0x10: b}"))).To(Equal("data:\n  \"0x10\": b\n  \"8080\": a\n"))
	})

	It("keeps the last value of a repeated key, in a small map and in a large one", func() {
		Expect(printed(parse("a: 1\na: 2\n"))).To(Equal("a: 2\n"))
		large := parse(fields(100) + "k3: last\n")
		Expect(large.Len()).To(Equal(100))
		Expect(large.Get("k3").Text()).To(Equal("last"))
	})

	It("keeps the order of many documents, and reports the first of many errors", func() {
		var text strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&text, "---\nindex: %d\n", i)
		}
		Expect("---\n" + printed(parseAll(text.String())...)).To(Equal(text.String()))
		slowToFail := "---\n" + fields(5000) + "a: *x\n"
		Expect(refusal(text.String() + slowToFail + strings.Repeat("---\n[\n", 100))).To(HavePrefix("yaml-invalid 15002:4 "))
	})
})

func fields(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "k%d: v\n", i)
	}
	return text.String()
}

var _ = Describe("ParseEmbedded", func() {
	const text = "first: 1\n---\nblock: |-\n\n    a:\n      inner: |\n        b: c\n    ---\n    d: e\nquoted: \"a: b\"\nbroken: |\n  a: 1\n  b: *c\n"
	embedded := func(scalar *node.Node) []*node.Node {
		GinkgoHelper()
		docs, err := node.ParseEmbedded(scalar)
		Expect(err).NotTo(HaveOccurred())
		return docs
	}

	It("gives exact places in a literal block, at any depth", func() {
		docs := embedded(parseAll(text)[1].Get("block"))
		Expect(position(docs[1].Get("d").Origin())).To(Equal("9:8"))
		Expect(position(embedded(docs[0].Get("a", "inner"))[0].Get("b").Origin())).To(Equal("7:12"))
	})

	It("gives an error its exact place too", func() {
		_, err := node.ParseEmbedded(parseAll(text)[1].Get("broken"))
		Expect(describe(err)).To(HavePrefix("yaml-invalid 13:6 "))
	})

	It("gives the string's own place where the text does not stand in a user's file", func() {
		doc := parseAll(text)[1]
		items, err := node.Parse(&report.File{Text: []byte(text), Item: &report.Item{}})
		Expect(err).NotTo(HaveOccurred())
		for _, scalar := range []*node.Node{doc.Get("quoted"), doc.Get("block").WithOrigin(doc.Origin()), items[1].Get("block")} {
			Expect(embedded(scalar)[0].Get("a").Origin()).To(Equal(scalar.Origin()))
		}
	})
})

var _ = Describe("Conversion to and from yaml v3", func() {
	encoded := func(n *node.Node) string {
		GinkgoHelper()
		var out strings.Builder
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		Expect(encoder.Encode(n.YAML())).To(Succeed())
		return out.String()
	}

	It("keeps comments, order and styles", func() {
		const text = "# licence\n\n# about z\nz: 'single' # line\nlist:\n  # first\n  - \"double\"\n  - [0x10, ~]\nblock: |\n  text\n# end\n"
		Expect(encoded(parse(text))).To(Equal(text))
	})

	It("quotes strings that either version of YAML would misread", func() {
		Expect(encoded(parse("on: [no, 22:22, !!str 1, =, text]"))).To(Equal(`"on": ["no", "22:22", "1", "=", text]` + "\n"))
	})

	It("writes a folded block so that further rewriting keeps its value", func() {
		doc := parse("a: >\n  one\n   two\n")
		Expect(printed(parse(encoded(parse(encoded(doc)))))).To(Equal(printed(doc)))
	})

	It("follows an alias to an anchor outside the tree it is given", func() {
		var raw yaml.Node
		Expect(yaml.Unmarshal([]byte("- &x {a: [1, 2]}\n- b: *x\n"), &raw)).To(Succeed())
		Expect(printed(converted(Default, raw.Content[0].Content[1]))).To(Equal("b:\n  a:\n  - 1\n  - 2\n"))
	})
})
