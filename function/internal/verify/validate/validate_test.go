package validate_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/rules"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestValidate(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "validate")
}

func parse(text string) []*node.Node {
	GinkgoHelper()
	docs, err := node.Parse(&report.File{Path: "test.yaml", Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	return docs
}

func read(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func outcomeOf(validator *validate.Validator, docs ...*node.Node) *validate.Outcome {
	set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{})
	for _, doc := range docs {
		set.Add(doc, doc.Origin())
	}
	outcome := validator.Build(set.All())
	validator.Complete(outcome)
	return outcome
}

// problems gives each result without its opening words, and with its help.
func problems(outcome *validate.Outcome) []string {
	var texts []string
	for _, result := range outcome.Results {
		_, text, _ := strings.Cut(result.Message, ": ")
		if help := result.Help(); help != "" {
			text += " (" + help + ")"
		}
		texts = append(texts, text)
	}
	return texts
}

var _ = Describe("the resources in accepted.yaml", func() {
	var accepted []*node.Node
	var validator *validate.Validator

	BeforeEach(func() {
		accepted = parse(read("testdata/accepted.yaml"))
		validator = &validate.Validator{Version: 34, CRDs: accepted} // the release whose verdicts the files have
	})

	// patched applies a line of the form `Kind [operations]`.
	patched := func(line string) *node.Node {
		kind, text, _ := strings.Cut(line, " ")
		operations, err := patch.ParseOperations(parse(text)[0])
		Expect(err).NotTo(HaveOccurred())
		for _, doc := range accepted {
			if doc.Get("kind").Text() == kind {
				doc, err = operations.Apply(doc, patch.Hooks{})
				Expect(err).NotTo(HaveOccurred(), line)
				return doc
			}
		}
		Fail("no resource for " + line)
		return nil
	}

	It("may scale to zero only on a metric that needs no pod", func() {
		validator.Version = 37
		const toZero = "HorizontalPodAutoscaler [{op: replace, path: /spec/minReplicas, value: 0}"
		Expect(problems(outcomeOf(validator, patched(toZero+"]")))).To(BeEmpty())
		onPodsAlone := patched(toZero + ", {op: remove, path: /spec/metrics/3}, {op: remove, path: /spec/metrics/2}]")
		Expect(problems(outcomeOf(validator, onPodsAlone))).
			To(ConsistOf("spec.minReplicas is 0, but must be at least 1"))
	})

	It("all have a schema, and pass", func() {
		outcome := outcomeOf(validator, accepted...)
		Expect(problems(outcome)).To(BeEmpty())
		Expect(outcome.Unchecked).To(BeEmpty())
	})

	It("get the server's verdict after each slip in slips.txt", func() {
		want := read("testdata/slips.txt")
		var got strings.Builder
		for line := range strings.Lines(want) {
			if strings.HasPrefix(line, "  ") {
				continue
			}
			if got.WriteString(line); strings.HasPrefix(line, "#") {
				continue
			}
			verdict, slip, _ := strings.Cut(line, " ")
			found := problems(outcomeOf(validator, patched(slip)))
			refused := len(found) > 0
			Expect(refused).To(Equal(verdict == "refused"), "%s%q", line, found)
			for _, problem := range found {
				got.WriteString("  " + problem + "\n")
			}
		}
		if os.Getenv("UPDATE") == "1" {
			want = got.String()
			Expect(os.WriteFile("testdata/slips.txt", []byte(want), 0o644)).To(Succeed())
		}
		Expect(strings.Split(got.String(), "\n")).To(BeComparableTo(strings.Split(want, "\n")), "if the new wording is right, run with UPDATE=1")
	})

	It("pass with a placeholder in place of any one value", func() {
		placeholder := node.NewString("${VALUE}", report.Place{})
		for _, doc := range accepted {
			for _, variant := range withEachReplaced(doc, placeholder) {
				if resource.IDOf(variant).GVK == resource.IDOf(doc).GVK {
					Expect(problems(outcomeOf(validator, variant))).To(BeEmpty(), "with a placeholder at %s of %s", variant.PathOf(placeholder), resource.IDOf(doc))
				}
			}
		}
	})
})

// withEachReplaced returns a copy of a tree for each value below its root.
func withEachReplaced(tree, replacement *node.Node) []*node.Node {
	var variants []*node.Node
	tree.EditChildren(func(_, child *node.Node) *node.Node {
		for _, variant := range append(withEachReplaced(child, replacement), replacement) {
			variants = append(variants, tree.EditChildren(func(_, other *node.Node) *node.Node {
				if other == child {
					return variant
				}
				return other
			}))
		}
		return child
	})
	return variants
}

var _ = It("has rules only for types of the table", func() {
	table := read("builtin/kinds.txt")
	for name := range rules.All() {
		Expect(strings.Contains(table, "\ntype "+name+" ")).To(BeTrue(), name)
	}
})

var _ = DescribeTable("size limits", func(text string, most int, want string) {
	sized := func(size int) *validate.Outcome {
		return outcomeOf(&validate.Validator{Version: builtin.Release}, parse(strings.ReplaceAll(text, "FILL", strings.Repeat("x", size)))...)
	}
	Expect(problems(sized(most))).To(BeEmpty())
	Expect(problems(sized(most + 1))).To(ConsistOf(want))
},
	Entry("of a ConfigMap count decoded bytes", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {big: FILL}, binaryData: {b: aGk=}}",
		1<<20-2, "data must hold at most 1 MiB (the largest entry is big)"),
	Entry("of a Secret count a key once", "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {big: aGk=}, stringData: {big: FILL}}",
		1<<20, "stringData must hold at most 1 MiB (the largest entry is big)"),
	Entry("of annotations count their keys", "{apiVersion: v1, kind: Namespace, metadata: {name: a, annotations: {key: FILL}}}",
		256<<10-3, "metadata.annotations must hold at most 256 KiB"),
)

var _ = DescribeTable("API versions", func(target, apiVersion, kind string, want ...string) {
	version, err := validate.ParseVersion(target)
	Expect(err).NotTo(HaveOccurred())
	outcome := outcomeOf(&validate.Validator{Version: version}, parse("{apiVersion: "+apiVersion+", kind: "+kind+", metadata: {name: a}}")...)
	Expect(problems(outcome)).To(ConsistOf(want))
	Expect(outcome.Unchecked).To(HaveLen(1 - len(want)))
},
	Entry("removed", "", "batch/v1beta1", "CronJob",
		`apiVersion is "batch/v1beta1", but was removed in Kubernetes 1.25 (did you mean batch/v1?)`),
	Entry("removed in that very release", "v1.25.3-gke.1", "batch/v1beta1", "CronJob",
		`apiVersion is "batch/v1beta1", but was removed in Kubernetes 1.25 (did you mean batch/v1?)`),
	Entry("still served, with no schema", "1.24", "batch/v1beta1", "CronJob"),
	Entry("moved to another group", "", "extensions/v1beta1", "Ingress",
		`apiVersion is "extensions/v1beta1", but was removed in Kubernetes 1.22 (did you mean networking.k8s.io/v1?)`),
	Entry("with a successor that is gone too", "", "flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema",
		`apiVersion is "flowcontrol.apiserver.k8s.io/v1beta1", but was removed in Kubernetes 1.26 (did you mean flowcontrol.apiserver.k8s.io/v1?)`),
	Entry("with only a beta successor yet", "1.26", "flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema",
		`apiVersion is "flowcontrol.apiserver.k8s.io/v1beta1", but was removed in Kubernetes 1.26 (did you mean flowcontrol.apiserver.k8s.io/v1beta3?)`),
	Entry("with no successor", "", "policy/v1beta1", "PodSecurityPolicy",
		`apiVersion is "policy/v1beta1", but was removed in Kubernetes 1.25 (the kind has no successor, so remove the resource)`),
	Entry("not there yet", "1.22", "autoscaling/v2", "HorizontalPodAutoscaler",
		`apiVersion is "autoscaling/v2", but needs Kubernetes 1.23, and the target is 1.22`),
	Entry("never there", "", "v1", "Deployment",
		`apiVersion is "v1", but must be one in which Kubernetes has this kind (did you mean apps/v1?)`),
	Entry("never there, on an older target", "1.20", "v1", "Deployment",
		`apiVersion is "v1", but must be one in which Kubernetes has this kind (did you mean apps/v1?)`),
	Entry("stable only later", "1.35", "admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy",
		`apiVersion is "admissionregistration.k8s.io/v1", but needs Kubernetes 1.36, and the target is 1.35`),
	Entry("an alpha version whose Go type is gone", "1.33", "resource.k8s.io/v1alpha3", "DeviceClass"),
	Entry("an alpha version from before the tables", "1.28", "resource.k8s.io/v1alpha2", "ResourceClaim"),
	Entry("a custom kind with a built-in name", "", "serving.knative.dev/v1", "Service"),
)

var _ = DescribeTable("ParseVersion refuses", func(text string) {
	Expect(validate.ParseVersion(text)).Error().To(MatchError(ContainSubstring("is not a Kubernetes version")))
}, Entry(nil, "1.3"), Entry(nil, "34"), Entry(nil, "2.20"), Entry(nil, "1.x"), Entry(nil, "latest"))

func FuzzValidate(f *testing.F) {
	accepted, err := os.ReadFile("testdata/accepted.yaml")
	if err != nil {
		f.Fatal(err)
	}
	docs := strings.Split(string(accepted), "---\n")
	for _, doc := range docs {
		f.Add(doc)
	}
	f.Add(strings.Join(docs[len(docs)-2:], "---\n")) // a CRD and its resource
	f.Fuzz(func(t *testing.T, text string) {
		docs, err := node.Parse(&report.File{Path: "test.yaml", Text: []byte(text)})
		if err != nil {
			return
		}
		for _, result := range outcomeOf(&validate.Validator{Version: builtin.Release}, docs...).Results {
			if result.Place.File == nil {
				t.Errorf("%s has no place", result.Message)
			}
		}
	})
}
