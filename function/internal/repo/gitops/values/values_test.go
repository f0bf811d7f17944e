package values

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func parse(path, text string) *node.Node {
	docs, err := node.Parse(&report.File{Path: path, Text: []byte(text)})
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return docs[0]
}

func set(tree *node.Node, argument string) (*node.Node, error) {
	assignments, err := ParseSet(argument, false, report.Place{})
	for i := 0; err == nil && i < len(assignments); i++ {
		tree, err = assignments[i].Apply(tree)
	}
	return tree, err
}

var _ = It("merges maps, replaces lists and keeps nulls", func() {
	merged := Merge(parse("", "{a: {b: 1, c: 2}, l: [1, 2], s: 1}"), parse("", "{a: {c: null}, l: [3], s: {t: 1}}"))
	Expect(node.AppendJSON(nil, merged)).To(MatchJSON(`{"a": {"b": 1, "c": null}, "l": [3], "s": {"t": 1}}`))
})

var _ = DescribeTable("--set", func(before, argument, want string) {
	tree, err := set(parse("", before), argument)
	Expect(err).NotTo(HaveOccurred())
	Expect(node.AppendJSON(nil, tree)).To(MatchJSON(want))
},
	Entry("types", "{}", "a=4,b=TRUE,c=null,d=007,e=1.10,f=,g=0,h=yes",
		`{"a": 4, "b": true, "c": null, "d": "007", "e": "1.10", "f": "", "g": 0, "h": "yes"}`),
	Entry("a list", "{}", "a={x,1},b=2", `{"a": ["x", 1], "b": 2}`),
	Entry("escapes", "{}", `a\.b.c=x\,y=z`, `{"a.b": {"c": "x,y=z"}}`),
	Entry("an index past the end", "{a: [x]}", "a[2].b=1", `{"a": ["x", null, {"b": 1}]}`),
	Entry("a key of an item that is no map", "{a: [x]}", "a[0].b=1", `{"a": [{"b": 1}]}`),
	Entry("lists in lists", "{a: [[x, z]]}", "a[0][1]=w", `{"a": [["x", "w"]]}`),
)

var _ = DescribeTable("a --set that helm refuses", func(before, argument, want string) {
	_, err := set(parse("", before), argument)
	Expect(err).To(MatchError(ContainSubstring(want)))
},
	Entry("a bare comma", "{}", "a=x,y", "a comma"),
	Entry("an open list", "{}", "a={x", "closing brace"),
	Entry("a huge index", "{}", "a[99999999]=x", "an index"),
	Entry("a key of a scalar", "{a: 1}", "a.b=x", "leads through"),
	Entry("an index of a map", "{a: {b: 1}}", "a[0]=x", "leads through"),
	Entry("a deep path", "{}", strings.Repeat("a.", 40)+"a=x", "too deep"),
)

var _ = DescribeTable("blame", func(complaint string, line int, wantSure bool) {
	values := parse("values.yaml", "a:\n  list:\n  - x\n  extra: 1\nsub:\n  size: 9\npassword: p\nport: ${port}\n")
	at, isSure := Complaint(strings.Split(complaint, "\n")).Blame(values)
	Expect(at.SourceLine()).To(Equal(line))
	Expect(isSure).To(Equal(wantSure))
},
	Entry("a pointer", "web:\n- at '/a': validation failed\n  - at '/a/list/0': got string, want integer", 3, true),
	Entry("an extra key", "web:\n- at '/a': additional properties 'extra' not allowed", 4, true),
	Entry("helm 3", "web:\n- a: Additional property extra is not allowed", 4, true),
	Entry("a dependency", "sub:\n- at '/size': maximum: got 9, want 5", 6, true),
	Entry("a choice", "web:\n- at '/a': 'oneOf' failed\n  - at '/a/extra': got number, want string", 4, false),
	Entry("a template", "executing at <.Values.a.extra>: wrong type for value", 4, false),
	Entry("a missing key", "web:\n- at '/a': missing property 'b'", 0, false),
	Entry("a credential", "web:\n- at '/password': minLength: got 1, want 8", 0, false),
	Entry("a variable", "web:\n- at '/port': got string, want integer", 0, false),
)

var _ = It("traces only what one value explains", func() {
	values := parse("values.yaml", "count: many\nlimits: {cpu: 1}\nx: twice\nz: twice\n")
	printed := parse("output", "{replicas: many, limits: {cpu: 1}, mode: twice, port: 1}")
	doc := Trace([]*node.Node{printed}, values)[0]
	Expect(doc.Get("replicas").Origin().String()).To(Equal("values.yaml:1"))
	Expect(doc.Get("limits").Key("cpu").Origin().String()).To(Equal("values.yaml:2"))
	Expect(doc.Get("mode").Origin().Path()).To(Equal("output"))
	Expect(doc.Get("port").Origin().Path()).To(Equal("output"))
})

func FuzzParseSet(f *testing.F) {
	for _, seed := range []string{"a.b[1][0].c={x,1},d=", `a\.b=x\`, "a[=", "=,"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, argument string) {
		assignments, _ := ParseSet(argument, false, report.Place{})
		for _, a := range assignments {
			if tree, err := a.Apply(nil); err != nil || a.Path.In(tree) != a.Value {
				t.Errorf("%s is not set: %v", a.Path, err)
			}
		}
	})
}
