package node_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// FuzzParse checks that any text gives a result or documents whose printed form reads back.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		deployment, "a: &a {b: 1}\nc: {<<: [*a], d: !!binary aGk=}\n---\n- >+\n a\n  b\n\n", "\xff\xfea\x00",
		"kind: Secret\ndata: {a: b}\npatch: |\n  a: [\n", "a: {{ b }}\n\tc", "? a\n: &x [*x]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		docs, err := node.Parse(fileOf(text))
		if err != nil {
			result, ok := errors.AsType[*report.Result](err)
			g.Expect(ok).To(BeTrue())
			g.Expect(result.Code).To(BeElementOf(report.YAMLInvalid, report.LimitExceeded))
			g.Expect(result.Place.Line).To(BeNumerically(">", 0))
		}
		for _, doc := range docs {
			if node.Validate(doc) != nil {
				continue
			}
			for _, form := range []*node.Node{doc, node.ViaJSON(doc), node.AsYAML11(doc)} {
				again, err := node.Parse(fileOf(string(node.AppendItem(nil, form))))
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(again[0].Items()[0].Size()).To(Equal(form.Size()))
			}
		}
	})
}

// FuzzAppend checks the writer against kustomize's with any two keys and any value.
func FuzzAppend(f *testing.F) {
	f.Add("a10", "a9", "it's: "+strings.Repeat("long ", 30))
	f.Add("yes", strings.Repeat("key ", 40), " two\nlines\n\n")
	f.Add("1e3", "é\u2028", "\ufeff🙂\u0085")
	f.Fuzz(func(t *testing.T, first, second, value string) {
		if first == second || !utf8.ValidString(first+" "+second+" "+value) || strings.Contains(first+second, "\u0085") {
			t.Skip()
		}
		var at report.Place
		quoted := func(text string) *node.Node { return node.NewString(text, at).WithStyle(node.DoubleQuoted) }
		doc := node.NewMap(at, quoted(first), quoted(value), quoted(second), node.NewList(at, node.Infer(value, at), quoted(value)))
		want, err := kustomizePrints(kyaml.NewRNode(doc.YAML()))
		if err != nil {
			t.Skip(err)
		}
		NewWithT(t).Expect(string(node.Append(nil, doc))).To(Equal(want))
	})
}
