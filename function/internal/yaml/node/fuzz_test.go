package node_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// FuzzParse checks that any text gives a result, or documents that print as in kustomize and read back.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		deployment, "a: &a {b: 1}\nc: {<<: [*a], d: !!binary aGk=}\n---\n- >+\n a\n  b\n\n", "\xff\xfea\x00",
		"kind: Secret\ndata: {a: b}\npatch: |\n  a: [\n", "a: {{ b }}\n\tc", "? a\n: &x [*x]",
		"# head\na: # key\n  - | # block\n    b\n  # foot\nc: {d, e: [f, # flow\n g]}\nh: >-\n  i\n   j\nk: 'l\n\n m'\n",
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
			if node.Validate(doc) == nil {
				readsBack(g, doc)
				readsBack(g, node.ViaJSON(doc))
				readsBack(g, node.AsYAML11(doc))
			}
		}
		if len(docs) == 1 && docs[0].Kind() == node.Map && node.Validate(docs[0]) == nil {
			if theirs, err := kio.FromBytes([]byte(text)); err == nil && len(theirs) == 1 && !strings.Contains(text, "List") {
				if _, err := kustomizePrints(theirs[0]); err == nil {
					samePrint(g, docs[0], theirs[0])
				}
			}
		}
	})
}

func readsBack(g Gomega, doc *node.Node) {
	again, err := node.Parse(fileOf(string(node.AppendItem(nil, doc))))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(again[0].Items()[0].Size()).To(Equal(doc.Size()))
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
