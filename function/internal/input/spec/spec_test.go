package spec_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestSpec(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "spec")
}

func parse(text string) (*spec.Kustomization, []*report.Result) {
	docs, err := node.Parse(&report.File{Path: "k.yaml", Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	return spec.Parse(docs[0])
}

var _ = DescribeTable("a kustomization's problem", func(text string, severity report.Severity, message, help string) {
	_, problems := parse(text)
	Expect(problems).To(HaveLen(1))
	Expect(problems[0].Severity).To(Equal(severity))
	Expect(problems[0].Error()).To(HavePrefix(message))
	Expect(problems[0].Help()).To(ContainSubstring(help))
},
	Entry("an unknown key", "resources: []\nnamePrefx: a", report.Error, "k.yaml:2: unknown key namePrefx", "namePrefix"),
	Entry("an unknown key further down", "images: [{name: a, tag: b}]", report.Error, "k.yaml:1: unknown key images[0].tag", "newTag"),
	Entry("a number for a text", "images: [{name: a, newTag: 1.10}]", report.Error, "k.yaml:1: images[0].newTag", "quot"),
	Entry("a path in place of a patch's entry", "patches: [p.yaml]", report.Error, "k.yaml:1: patches[0]", "path:"),
	Entry("a Component's version on a Kustomization", "apiVersion: kustomize.config.k8s.io/v1alpha1", report.Error, "k.yaml:1: a Kustomization", "v1beta1"),
	Entry("a behavior that kustomize ignores", "configMapGenerator: [{name: a, behavior: merg}]", report.Warning, "k.yaml:1: unknown behavior", "merge"),
	Entry("a deprecated key", "bases: [a]", report.Info, "k.yaml:1: bases", "resources"),
)

var _ = Describe("a kustomization", func() {
	It("has keys in any case, and its bases after its resources", func() {
		k, _ := parse("bases: [a]\nResources: [b]")
		Expect(k.Resources).To(HaveExactElements(HaveField("Value", "b"), HaveField("Value", "a")))
	})

	It("is read on past a misspelt key", func() {
		k, _ := parse("namePrefx: a-")
		Expect(k.NamePrefix.Value).To(Equal("a-"))
	})

	It("gives each generator the shared options beneath its own", func() {
		k, _ := parse("generatorOptions: {immutable: true, labels: {a: shared}}\nsecretGenerator: [{name: s, options: {labels: {a: own}}}]")
		options := k.SecretGenerator[0].Options
		Expect(options.Immutable).To(BeTrue())
		Expect(options.Labels).To(HaveExactElements(HaveField("Value", "shared"), HaveField("Value", "own")))
	})

	It("lists the keys that kustomize does not know, at any depth", func() {
		k, _ := parse("mergeIdentical: true\npatches: [{path: p.yaml, mergeBy: [name]}]")
		Expect(k.Extensions).To(HaveExactElements(HaveField("Key.Text()", "mergeIdentical"), HaveField("Key.Text()", "mergeBy")))
	})
})
