package node_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = Describe("Values", func() {
	DescribeTable("are compared by meaning",
		func(a, b string, want bool) {
			left, right := parse("v: "+a), parse("v: "+b)
			Expect(node.Equal(left, right)).To(Equal(want))
			Expect(node.Equal(right, left)).To(Equal(want))
		},
		Entry(nil, "{a: 1, b: [x]}", "{b: ['x'], a: 0x1}", true),
		Entry(nil, "1", "1.0", true),
		Entry(nil, "True", "true", true),
		Entry(nil, "~", "", true),
		Entry(nil, "1", "'1'", false),
		Entry(nil, "null", "'null'", false),
		Entry(nil, "9007199254740993", "9007199254740992", false),
		Entry(nil, "[a, b]", "[b, a]", false),
		Entry(nil, "{a: null}", "{b: null}", false),
		Entry(nil, "{}", "[]", false),
		Entry(nil, "{}", "null", false),
	)

	It("compares large maps in any order", func() {
		lines := slices.Collect(strings.Lines(fields(100)))
		slices.Reverse(lines)
		Expect(node.Equal(parse(fields(100)), parse(strings.Join(lines, "")))).To(BeTrue())
		Expect(node.Equal(parse(fields(100)), parse(strings.Join(lines[1:], "")+"other: v"))).To(BeFalse())
	})

	DescribeTable("are read as Go values",
		func(text, want string) {
			value := parse("v: " + text).Get("v")
			i, isInt := value.Int()
			f, isFloat := value.Float()
			Expect(fmt.Sprint(value.Bool(), isInt, isFloat, f)).To(Equal(want))
			if isInt {
				Expect(float64(i)).To(Equal(f))
			}
		},
		Entry(nil, "0o17", "false true true 15"),
		Entry(nil, "1e+06", "false true true 1e+06"),
		Entry(nil, "1.5", "false false true 1.5"),
		Entry(nil, "18446744073709551615", "false false true 1.8446744073709552e+19"),
		Entry(nil, "'1'", "false false false 0"),
		Entry(nil, "TRUE", "true false false 0"),
		Entry(nil, "'true'", "false false false 0"),
	)

	It("measures a tree as if its aliases were written out", func() {
		doc := parse("a: &x [1, 2]\nb: [*x]\n")
		Expect(doc.Size()).To(Equal(10))
		Expect(doc.Depth()).To(Equal(3))
	})

	It("finds the field at a position", func() {
		doc := parse("kind: K\npatches:\n- path: p.yaml\n- plain\n")
		Expect([]string{doc.PathTo(2, 1), doc.PathTo(3, 3), doc.PathTo(3, 9), doc.PathTo(4, 3), doc.PathTo(9, 9)}).
			To(Equal([]string{"patches", "patches[0].path", "patches[0].path", "patches[1]", ""}))
	})

	It("shares what a rereading leaves alone, and keeps origins and links", func() {
		doc := parse("same:\n  a: b\nname: 'web'\nflag: yes\n")
		links := []node.Link{{ID: 1, End: 3}}
		doc = doc.With("name", doc.Get("name").WithLinks(links))
		for _, reread := range []*node.Node{node.ViaJSON(doc), node.AsYAML11(doc)} {
			Expect(reread.Get("same")).To(BeIdenticalTo(doc.Get("same")))
			Expect(reread.Get("name").Links()).To(Equal(links))
			Expect(position(reread.Get("flag").Origin())).To(Equal("4:7"))
		}
		Expect(doc.Get("flag").Kind()).To(Equal(node.String))
	})
})

var _ = Describe("Writing", func() {
	It("tells which node each line shows", func() {
		var shown []string
		for _, line := range node.Lines(parse("z: |\n  one\n\n  two\nlist:\n- b: 1\n  a: 2\n- item\n")) {
			shown = append(shown, fmt.Sprintf("%s <%s %s>", line.Text, line.Key.Text(), position(line.Value.Origin())))
		}
		Expect(shown).To(Equal([]string{
			"list: <list 6:1>", "- a: 2 <a 7:6>", "  b: 1 <b 6:6>", "- item < 8:3>",
			"z: | <z 1:4>", "  one <z 1:4>", " <z 1:4>", "  two <z 1:4>",
		}))
	})

	It("appends to what a buffer holds", func() {
		Expect(string(node.AppendItem([]byte("items:\n"), parse("b: [1]\na: x\n")))).To(Equal("items:\n- a: x\n  b:\n  - 1\n"))
	})

	It("prints nothing for no documents", func() {
		Expect(printed()).To(BeEmpty())
	})

	It("returns the error of a failed write", func() {
		broken := errors.New("broken pipe")
		reader, writer := io.Pipe()
		Expect(reader.CloseWithError(broken)).To(Succeed())
		Expect(node.Write(writer, parseAll("a: b"))).To(MatchError(broken))
	})
})
