package embedded_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/yaml/embedded"
)

func TestEmbedded(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "embedded")
}

var _ = DescribeTable("merging a file", func(name, base, upper, want string) {
	Expect(embedded.MergerFor(name)(base, upper)).To(Equal(want))
},
	Entry("keeps YAML's comments, blank lines and indentation", "a.yml",
		"# top\nserver:\n    port: 80 # plain\n\n    host: web\n", "server: {port: 8080, tls: true}\n",
		"# top\nserver:\n    port: 8080 # plain\n\n    host: web\n    tls: true\n"),
	Entry("replaces lists and scalars, and deletes at null", "a.yaml",
		"list:\n- a\n- b\nmap: 1\ngone: {a: b}\n", "list: [c]\nmap:\n  a: b\n  c: null\ngone: ~\nnever: null\n", "list:\n- c\nmap:\n  a: b\n"),
	Entry("keeps the type of a YAML value", "a.yaml", "a: \"x\"\nb: x\nc: x\n", "a: 1\nb: \"1\"\nc: no\n", "a: 1\nb: \"1\"\nc: no\n"),
	Entry("keeps a value's quotes, or its lack of them, where they decide its type", "a.yaml",
		"a: \"x\"\nb: \"yes\"\nc: yes\nd: 1.1\ne: 'x'\n", "a: yes\nb: yes\nc: \"yes\"\nd: 1.10\ne: word\nf: 1:30\n80: http\n",
		"a: yes\nb: yes\nc: \"yes\"\nd: 1.10\ne: 'word'\nf: 1:30\n80: http\n"),
	Entry("gives a value the tag of the one that replaces it", "a.yaml",
		"a: !secret dev\nb: !env B\nc: C\nd: !env D\n", "a: !secret prod\nb: B\nc: !env C\ne: !include e.yaml\n",
		"a: !secret prod\nb: B\nc: !env C\nd: !env D\ne: !include e.yaml\n"),
	Entry("keeps the tags of maps, lists, blocks and keys", "a.yaml", "a: 1\n",
		"b: !If\n- !Ref x\n- !Map\n  k: !Join [a, !Ref b]\nc: !vault |\n  x\n!k d: !<tag:example.com,2000:t> {}\ne: !!binary /w==\n",
		"a: 1\nb: !If\n- !Ref x\n- !Map\n  k: !Join [a, !Ref b]\nc: !vault |\n  x\n!k d: !<tag:example.com,2000:t> {}\ne: !!binary \"/w==\"\n"),
	Entry("merges into a tagged map, unless the tag is another", "a.yaml",
		"a: !T\n  x: 1\nb: !T\n  x: 1\nc: !T\n  x: 1\n", "a: {z: 2}\nb: !T {z: 2}\nc: !U {z: 2}\n", "a: !T\n  x: 1\n  z: 2\nb: !T\n  x: 1\n  z: 2\nc: !U\n  z: 2\n"),
	Entry("keeps the tags of an alias that it writes out", "a.yaml",
		"d: &d\n  pw: !secret old\n  t: 1\no: *d\n", "o: {t: 2}\n", "d: &d\n  pw: !secret old\n  t: 1\no:\n  pw: !secret old\n  t: 2\n"),
	Entry("gives the users of an anchor its new value", "a.yaml",
		"d: &d\n  t: 1\no: *d\n", "d: {t: 9}\n", "d: &d\n  t: 9\no:\n  t: 9\n"),
	Entry("also those of a scalar, in a list",
		"a.yaml", "a: &v x\nb: [*v, y]\n", "a: !t z\n", "a: !t z\nb: [!t z, y]\n"),
	Entry("as it is spelt", "a.yaml", "a: &v x\nb: *v\n", "a: yes\n", "a: yes\nb: yes\n"),
	Entry("also through merge keys, with what is added and deleted", "a.yaml",
		"a: &a\n  t: 1\n  u: 1\nb: &b\n  <<: *a\nc:\n  <<: *b\n", "a: {t: 2, u: null, v: 3}\n",
		"a: &a\n  t: 2\n  v: 3\nb: &b\n  t: 2\n  v: 3\nc:\n  t: 2\n  v: 3\n"),
	Entry("unless a user, or the change, sets its own", "a.yaml",
		"a: &a\n  t: 1\nb:\n  <<: *a\n  t: 5\nc: *a\n", "c: {t: 1}\na: {t: 2}\n",
		"a: &a\n  t: 2\nb:\n  t: 5\nc:\n  t: 1\n"),
	Entry("removes an anchor with its users", "a.yaml", "a: &v x\nb: *v\nc: 1\n", "{a: null, b: null}", "c: 1\n"),
	Entry("leaves a comment below the key of a map that it empties", "a.yaml",
		"# about a\na:\n  # about x\n  x: 1\nb: 2\n", "a: {x: null}\n", "# about a\na: {}\n  # about x\nb: 2\n"),
	Entry("keeps a null that the base has", "a.yaml", "a: null\nb: 1\n", "b: 2\n", "a: null\nb: 2\n"),
	Entry("writes a block of text", "a.yaml", "a: 1\n", "b: |\n  x\n  y\n", "a: 1\nb: |\n  x\n  y\n"),
	Entry("changes a value that the base merges in from an anchor", "a.yaml",
		"d: &d\n  a: 1\n  b: 2\nx:\n  <<: *d\n", "x: {a: 3}\n", "d: &d\n  a: 1\n  b: 2\nx:\n  <<: *d\n  a: 3\n"),
	Entry("keeps the base's line breaks", "a.yaml", "a: 1\r\n", "\ufeffb: 2\n", "a: 1\r\nb: 2\r\n"),
	Entry("takes an empty file for no change", "a.yaml", "a: 1\n", "# nothing\n", "a: 1\n"),
	Entry("replaces a file that is a list", "a.yaml", "- a\n", "- b\n", "- b\n"),

	Entry("keeps JSON's order, layout and spelling", "a.json",
		"{\n  \"z\": 1.0,\n  \"list\": [1, 2],\n  \"m\": {\n    \"a\": \"\\u00e9\"\n  }\n}\n", `{"m": {"b": true}, "new": [3]}`,
		"{\n  \"z\": 1.0,\n  \"list\": [1, 2],\n  \"m\": {\n    \"a\": \"\\u00e9\",\n    \"b\": true\n  },\n  \"new\": [3]\n}\n"),
	Entry("deletes JSON's first and last members", "a.json", `{"a": 1, "b": 2, "c": 3}`, `{"a": null, "c": null, "d": {"e": null}}`, `{"b": 2, "d": {}}`),
	Entry("puts a new value on the base's one line", "a.json", `{"a":1}`, "{\n \"b\":{\n  \"c\": 2\n }\n}", `{"a":1,"b":{"c":2}}`),
	Entry("indents a new value as deep as its neighbours", "a.JSON",
		"{\n    \"a\": 1\n}", "\ufeff{\n  \"b\": [\n    2\n  ]\n}", "{\n    \"a\": 1,\n    \"b\": [\n      2\n    ]\n}"),

	Entry("reads each separator of properties", "a.properties", "a=1\nb : 2\n  c 3\n# a=0\n", "c=6\n! x\na: 4\nb=5\n", "a: 4\nb=5\nc=6\n# a=0\n"),
	Entry("replaces a continued property whole", "a.properties", "a=1,\\\n  b=2\nb=3", "a=4\nc=5,\\\n 6\n", "a=4\nb=3\nc=5,\\\n 6\n"),
	Entry("reads escapes in a key", "a.properties", "a\\=b=1\r\na=2\r\n", "a\\=b=3\n", "a\\=b=3\r\na=2\r\n"),
)

var _ = DescribeTable("a file that cannot be merged is named, and not quoted", func(name, base, upper, want string) {
	_, err := embedded.MergerFor(name)(base, upper)
	Expect(err).To(MatchError(want))
},
	Entry(nil, "a.yaml", "a: 1\nb: *secret\n", "a: 2\n", "the base's file has a syntax error on line 2"),
	Entry(nil, "a.json", "{}", "{\n\"a\": secret}", "this file has a syntax error on line 2"),
	Entry(nil, "a.yaml", "a: 1\n---\na: 2\n", "a: 3\n", "one of the two files has several documents"),
)

// FuzzMerge holds that a merged file can be read again, and that a second merge changes nothing.
func FuzzMerge(f *testing.F) {
	f.Add(`{"a": {"b": [1]}, "c": 2}`, "{\n \"a\": {\"d\": null, \"e\": {\n  \"f\": 1}},\n \"c\": null}")
	f.Add("a=1\\\n 2\n# c\nb:3", "b 4\nc=\\")
	f.Fuzz(func(t *testing.T, base, upper string) {
		for _, name := range []string{"a.json", "a.properties"} {
			merge := embedded.MergerFor(name)
			once, err := merge(base, upper)
			if err != nil {
				continue
			}
			twice, err := merge(once, upper)
			if g := NewWithT(t); name == "a.json" {
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(json.Valid([]byte(twice))).To(BeTrue(), twice)
			} else if !strings.Contains(base+upper, "\r") && !strings.Contains(once, "\ufeff") && utf8.ValidString(base+" "+upper) {
				g.Expect(twice).To(Equal(once))
			}
		}
		_, _ = embedded.MergerFor("a.yaml")(base, upper) // it checks its own result, and must not panic
	})
}

var _ = DescribeTable("a merge that could only guess is refused", func(base, upper, problem string) {
	Expect(embedded.MergerFor("a.yaml")(base, upper)).Error().To(MatchError(ContainSubstring(problem)))
},
	Entry(nil, "a: &v x\nb: *v\n", "a: null", "removes an anchor"),
	Entry(nil, "a: [&v x]\nb: *v\n", "a: [y]", "removes an anchor"),
	Entry(nil, "a: &v {x: 1}\nb: {<<: *v}\n", "a: text", "removes an anchor"),
	Entry(nil, "a: 1\n", "b: {x: 1}\nb: {y: 1}\n", "repeats the key of its line 1"),
)
