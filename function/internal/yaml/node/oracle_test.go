package node_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kustomizePrints is how kustomize turns a resource into text.
func kustomizePrints(resource *kyaml.RNode) (string, error) {
	data, err := resource.MarshalJSON()
	if err != nil {
		return "", err
	}
	data, err = sigsyaml.JSONToYAML(data)
	return string(data), err
}

// samePrint allows for the order of keys that yaml v2 leaves to chance, since its comparison is not
// transitive: 1a < 01 < 10 and so on.
func samePrint(g Gomega, ours *node.Node, theirs *kyaml.RNode) {
	got := string(node.Append(nil, ours))
	var want string
	for range 200 {
		var err error
		want, err = kustomizePrints(theirs)
		g.Expect(err).NotTo(HaveOccurred())
		if got == want {
			break
		}
	}
	g.Expect(got).To(Equal(want))
}

// outline lists each value's path, kind, style and text.
func outline(n *node.Node, path string) []string {
	lines := []string{fmt.Sprintf("%s: %s, style %d, %q", path, n.Kind(), n.Style(), n.Text())}
	for key, value := range n.Fields() {
		lines = append(lines, outline(value, fmt.Sprintf("%s.%q", path, key.Text()))...)
	}
	for i, item := range n.Items() {
		lines = append(lines, outline(item, fmt.Sprintf("%s[%d]", path, i))...)
	}
	return lines
}

func sortedOutline(n *node.Node) string {
	return strings.Join(slices.Sorted(slices.Values(outline(n, ""))), "\n")
}

func converted(g Gomega, raw *yaml.Node) *node.Node {
	n, err := node.FromYAML(raw, nil)
	g.Expect(err).NotTo(HaveOccurred())
	return n
}

func decoded(g Gomega, text []byte) (value any) {
	g.Expect(yaml.Unmarshal(text, &value)).To(Succeed(), "%s", text)
	return value
}

// forPrintable checks a property on random documents that kustomize can print.
func forPrintable(property func(g Gomega, text string, ours *node.Node, theirs *kyaml.RNode)) {
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		text := document().Draw(t, "document")
		theirs, err := kio.FromBytes([]byte(text))
		if err == nil {
			_, err = kustomizePrints(theirs[0])
		}
		if err != nil {
			t.Skip(err)
		}
		g := NewGomega(func(message string, _ ...int) { t.Fatalf("%s\nfor\n%s", message, text) })
		ours, err := node.Parse(fileOf(text))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(ours).To(HaveLen(1))
		property(g, text, ours[0], theirs[0])
	})
}

var _ = Describe("Compared with the libraries", func() {
	It("reads the tree that kio.FromBytes does", func() {
		forPrintable(func(g Gomega, _ string, ours *node.Node, theirs *kyaml.RNode) {
			g.Expect(outline(ours, "")).To(Equal(outline(converted(g, theirs.YNode()), "")))
		})
	})

	It("prints kustomize's bytes", func() {
		forPrintable(func(g Gomega, _ string, ours *node.Node, theirs *kyaml.RNode) {
			g.Expect(node.Validate(ours)).To(Succeed())
			samePrint(g, ours, theirs)
		})
	})

	It("prints kyaml's JSON", func() {
		forPrintable(func(g Gomega, _ string, ours *node.Node, theirs *kyaml.RNode) {
			g.Expect(theirs.MarshalJSON()).To(BeEquivalentTo(node.AppendJSON(nil, ours)))
		})
	})

	It("prints a list item that reads back as the document does", func() {
		forPrintable(func(g Gomega, _ string, ours *node.Node, _ *kyaml.RNode) {
			want := decoded(g, node.Append(nil, ours))
			g.Expect(decoded(g, node.AppendItem(node.AppendItem(nil, ours), ours))).To(Equal([]any{want, want}))
		})
	})

	It("converts back to a yaml v3 tree that kustomize prints alike", func() {
		forPrintable(func(g Gomega, _ string, ours *node.Node, _ *kyaml.RNode) {
			samePrint(g, ours, kyaml.NewRNode(ours.YAML()))
		})
	})

	It("changes values as a trip through JSON does", func() {
		forPrintable(func(g Gomega, _ string, ours *node.Node, theirs *kyaml.RNode) {
			data, err := theirs.MarshalJSON()
			g.Expect(err).NotTo(HaveOccurred())
			if theirs.UnmarshalJSON(data) != nil {
				return // yaml v3 cannot read its own block that starts with a tab
			}
			g.Expect(sortedOutline(node.ViaJSON(ours))).To(Equal(sortedOutline(converted(g, theirs.YNode()))))
		})
	})

	It("reads YAML 1.1 as sigs.k8s.io/yaml does", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			spelling := rapid.OneOf(rapid.SampledFrom(spellings()), rapid.StringMatching(`[0-9.][-+0-9_.eExob]{0,5}`))
			text := fmt.Sprintf("%s: [%s, '%[2]s', !!str %[2]s]\n", spelling.Draw(t, "key"), spelling.Draw(t, "value"))
			want, err := sigsyaml.YAMLToJSON([]byte(text))
			if err != nil {
				t.Skip(err)
			}
			got := node.AppendJSON(nil, node.AsYAML11(parse(text)))
			NewWithT(t).Expect(string(got)).To(Equal(string(want)), text)
		})
	})

	It("resolves and infers kinds as yaml v3 does", func() {
		kinds := map[string]node.Kind{
			"!!null": node.Null, "!!bool": node.Bool, "!!int": node.Int, "!!float": node.Float, "!!timestamp": node.Timestamp, "!!str": node.String,
		}
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			text, g := nastyText().Draw(t, "text"), NewWithT(t)
			g.Expect(node.Resolve(text)).To(Equal(kinds[(&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag()]))

			theirs := kyaml.NewMapRNode(nil)
			theirs.YNode().Content = []*yaml.Node{kyaml.NewStringRNode("v").YNode(), kyaml.NewScalarRNode(text).YNode()}
			if want, err := theirs.MarshalJSON(); err == nil {
				ours := node.NewMap(report.Place{}).With("v", node.Infer(text, report.Place{}))
				g.Expect(string(node.AppendJSON(nil, ours))).To(Equal(string(want)))
			}
		})
	})

	It("replaces stray bytes as encoding/json does", func() {
		const text = "a\xff\xfeb"
		want, err := json.Marshal(text)
		Expect(err).NotTo(HaveOccurred())
		Expect(bytes.Equal(node.AppendJSON(nil, node.NewString(text, report.Place{})), want)).To(BeTrue())
	})
})
