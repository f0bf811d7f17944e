package node_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = Describe("Broken YAML", func() {
	const (
		tab      = " the line is indented with a tab => indent with spaces"
		template = " a {{ template }} is left in the file => render the template first, or put the value in quotes if it is meant as text"
		noBreak  = " this is a no-break space, which YAML does not take for a space => type a space in its place; text that is copied from a web page often has these"
		lineUp   = " => line it up with the entries that it belongs to, and check the quotes before it"
		notUTF8  = " the text is not valid UTF-8 => save the file as UTF-8"
	)

	DescribeTable("is refused with its cause and place",
		func(text, want string) { Expect(refusal(text)).To(Equal("yaml-invalid " + want)) },
		Entry("a tab below a key", "a:\n\tb: 1\n", "2:1"+tab),
		Entry("a tab after a value", "a:\n  b: 1\n\tc: 2\n", "3:1"+tab),
		Entry("a tab in a block", "a: |\n  b\n \tc\n", "3:2"+tab),
		Entry("a tab in a later document", "a: 1\r\n---\r\nb:\r\n\tc: 1\r\n", "4:1"+tab),
		Entry("a no-break space after a colon", "a: 1\nb:\u00a02\nc: 3\n", "2:3"+noBreak),
		Entry("a no-break space on the first line", "a:\u00a01\nb: 2\n", "1:3"+noBreak),
		Entry("a code fence", "```yaml\na: 1\n```\n", "1:1 a Markdown code fence is left in the file => remove the line"),
		Entry("a template as a value", "a:\n  name: {{ .Values.name }}\n", "2:9"+template),
		Entry("a template within a value", "a: 1\nimage: {{ .image }}:{{ .tag }}\n", "2:8"+template),
		Entry("a template action on the first line", "{{- if .on }}\na: 1\n{{- end }}\n", "1:1"+template),
		Entry("a template action further down", "a: 1\n{{ if .on }}\nb: 1\n", "2:1"+template),
		Entry("a Jinja statement", "a:\n  {% if on %}\n  b: 1\n", "2:3"+template),
		Entry("a merge conflict", "a:\n<<<<<<< HEAD\n  b: 1\n=======\n  b: 2\n>>>>>>> topic\n",
			"2:1 a merge conflict marker is left in the file => resolve the conflict and remove its markers"),
		Entry("a field indented too little", "a:\n  b:\n      c: 1\n    d: 2\n",
			"4:5 this is not a field of the map around it (2:3 the map starts here)"+lineUp),
		Entry("a field among items", "a:\n  - b\n  c: 1\n", "3:3 this is not an item of the list around it (2:3 the list starts here)"+lineUp),
		Entry("a field indented too much", "a: 1\n  b: 2\n",
			"2:4 a colon starts a field in the middle of a value => check the indentation and the colon of the line above, or put the value in quotes"),
		Entry("a missing colon", "a: 1\nb:2\n\nc: 3\n", "2:1 this key has no colon and space after it => add them, or indent the line if it continues a value"),
		Entry("an unclosed quote", "a: 1\nb: \"x\nc: 2\n", "2:4 this quote is never closed"),
		Entry("an unclosed bracket", "a: 1\nb: [x, y\n", "2:4 a list in brackets lacks a comma or its closing ]"),
		Entry("a missing comma", "{\n \"a\": [],\n \"b\": []\n \"c\": []\n}\n", "4:2 a map in braces lacks a comma or its closing } (1:1 the map starts here)"),
		Entry("a missing value", "a: [b,,]\n", "1:7 a value is missing => check for a stray comma or an unclosed bracket"),
		Entry("a bad escape", `a: "C:\dir"`, "1:7 a backslash in double quotes starts no known escape => double the backslash, or use single quotes"),
		Entry("a reserved character", "a: @b\n", "1:4 a value cannot start with this character => put the value in quotes"),
		Entry("a rarer mistake", "a: |0\n b\n", "1:5 the text is not valid YAML: found an indentation indicator equal to 0"),
		Entry("text that kustomize would drop", "  a: 1\nb: 2\n",
			"2:1 text follows the end of the document => line it up with the document's first line, or put --- before it"),
		Entry("text after a separator", "a: 1\n--- b: 2\n",
			"2:1 only a comment may follow --- on its line => start the document on the next line, or indent this one if it is part of a value"),
		Entry("an alias of another document's anchor", "a: &hunter2 1\n---\nb: *hunter2\n",
			"3:4 this alias names no anchor earlier in its document => define the anchor with & before it is used, or put the value in quotes if it is text that starts with *"),
		Entry("an alias cycle", "a: &loop\n  b: [*loop]\n",
			"2:7 the alias *loop is part of the value that it stands for (1:4 &loop starts here) => move the alias out of that value, or give the anchor to a smaller one"),
		Entry("two merge keys", "<<: {a: 1}\n<<: {b: 1}\n",
			"2:1 the merge key << appears twice in one map => merge several maps with one key, as in <<: [*first, *second]"),
		Entry("a merge of a scalar", "a: &x b\n<<: *x\n", "2:1 the merge key << takes a map or a list of maps, but is given a string"),
		Entry("a list as a key", "[a]: b\n", "1:1 this key is a list, but keys must be strings => put the key in quotes"),
		Entry("a tag that does not fit", "a: !!int b\n", "1:4 the value is tagged !!int but is not an integer"),
		Entry("bad binary data", "a: !!binary '*'\n", "1:4 the value is tagged !!binary but is not base64"),
		Entry("Latin-1", "a: 1\nb: caf\xe9\n", "2:7"+notUTF8),
		Entry("UTF-16 without its mark", "a\x00:\x00", "1:2"+notUTF8),
		Entry("a control character", "a: 1\nb: é\x1b[0m\n",
			`2:5 the control character U+001B is not allowed in YAML => remove it, or write it as \u001B inside double quotes`),
	)

	DescribeTable("fails Validate where kustomize reads it but cannot print it",
		func(text, want string) {
			Expect(describe(node.Validate(parse(text)))).To(Equal("yaml-invalid " + want))
		},
		Entry("a repeated key", "a:\n- b: 1\n  b: 2\n", `3:3 the key "b" appears twice in one map in a[0].b (2:3 it first appears here)`+
			" => remove one of the two, or put --- between them if they belong to different resources"),
		Entry("a boolean key", "a:\n  true: 1\n", `2:3 the key "true" is a boolean, but keys must be strings in a.true => put the key in quotes`),
		Entry("infinity", "a: [.inf]\n", "1:5 this number is infinite or not a number, which JSON cannot hold in a[0] => put it in quotes if it is meant as text"),
	)

	It("passes Validate where kustomize prints it", func() {
		Expect(node.Validate(parse("true: 1\nmetadata:\n  annotations: {a: b, a: c}\n"))).To(Succeed())
		Expect(node.Validate(node.AsYAML11(parse("a: {b: 1, b: 2, true: 3}\n")))).To(Succeed())
	})
})

var _ = Describe("Limits", func() {
	const (
		tooDeep   = " maps and lists are nested more than 1000 deep"
		lessAlias = " => repeat less through aliases; an alias of a value that holds aliases multiplies them"
		tooMany   = " aliases and merge keys expand to more than 1000000 nodes" + lessAlias
		splitFile = " => split it into several files"
	)
	nested := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	laughs := func(levels int) string {
		text := "a0: &a0 x\n"
		for i := range levels {
			text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
		}
		return text
	}

	DescribeTable("refuse",
		func(text func() string, want string) { Expect(refusal(text())).To(Equal("limit-exceeded " + want)) },
		Entry("deep nesting", func() string { return nested(node.MaxDepth+1, "") }, "1:1001"+tooDeep),
		Entry("nesting past the parser's own limit", func() string { return nested(20_000, "") }, "1:10001"+tooDeep),
		Entry("nesting through an alias", func() string { return "- &a " + nested(600, "") + "\n- " + nested(600, "*a") }, "2:603"+tooDeep),
		Entry("aliases of aliases", func() string { return laughs(30) }, "7:38"+tooMany),
		Entry("aliases spread over documents", func() string { return strings.Repeat(laughs(5)+"---\n", 50) }, "57:1"+tooMany),
		Entry("merges within merges", func() string {
			return strings.Repeat("{<<: ", 900) + "{" + strings.ReplaceAll(fields(2000), "\n", ",") + strings.Repeat("}", 901)
		}, "1:1997"+tooMany),
		Entry("aliases of a long string", func() string {
			return "- &a " + strings.Repeat("x", 1<<17) + strings.Repeat("\n- *a", 3000)
		}, "2050:3 aliases expand to more than 256 MiB of text"+lessAlias),
		Entry("a huge flat list", func() string { return "a: 1\n---\n" + strings.Repeat("-\n", node.MaxDocumentEntries+1) },
			"3:1 the document has more than 2000000 fields and list items => split it into several documents"),
		Entry("many large documents", func() string { return strings.Repeat("["+strings.Repeat("1,", 1_000_000)+"]\n---\n", 11) },
			"0:0 the input has more than 10000000 fields and list items"+splitFile),
		Entry("too many documents", func() string { return strings.Repeat("\n---\n", node.MaxDocuments) },
			"0:0 the input has more than 1000000 documents"+splitFile),
	)

	It("refuse a file that is too large", func() {
		_, err := node.Parse(&report.File{Path: "in.yaml", Text: make([]byte, node.MaxInputSize+1)})
		Expect(describe(err)).To(Equal("limit-exceeded 0:0 the input has more than 256 MiB" + splitFile))
	})

	It("count entries ahead of a parser", func() {
		Expect(node.CountEntries([]byte("a-b: [1, 2]\nc:\n-\n- x\n"))).To(Equal(6))
	})

	It("allow the deepest nesting, until an edit adds to it", func() {
		doc := parse(nested(node.MaxDepth, ""))
		Expect(doc.Depth()).To(Equal(node.MaxDepth))
		Expect(node.Validate(doc)).To(Succeed())
		Expect(describe(node.Validate(node.NewList(doc.Origin(), doc)))).To(Equal("limit-exceeded 1:1000" + tooDeep))
	})
})
