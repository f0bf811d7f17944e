package patch_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = Describe("MergeMemo", func() {
	var (
		memo    patch.MergeMemo
		merger  patch.Merger
		results int
	)
	BeforeEach(func() {
		memo, results = patch.MergeMemo{}, 0
		merger = patch.Merger{
			Kinds: schema.Builtin(),
			Warn:  func(*report.Result) { results++ },
			AsKustomize: func(*node.Node, *report.Result) bool {
				results++
				return false
			},
		}
	})
	podOf := func(spec string) *node.Node { return document("pod.yaml", pod(spec)) }
	mergedSpec := func(target, given *node.Node) *node.Node {
		GinkgoHelper()
		merged, err := memo.Merge(merger, target, given)
		Expect(err).NotTo(HaveOccurred())
		return merged.Get("spec")
	}

	It("merges a patch into one tree once, and into another anew", func() {
		target, given := podOf("a: 1"), podOf("b: 2")
		Expect(mergedSpec(target, given)).To(BeIdenticalTo(mergedSpec(target, given)))
		Expect(asJSON(mergedSpec(podOf("c: 3"), given))).To(Equal(json("{c: 3, b: 2}")))
	})

	It("keeps merges with and without mergeBy apart", func() {
		target, given := podOf("rules: [{id: a}]"), podOf("rules: [{id: b}]")
		for range 2 {
			merger.MergeBy = nil
			Expect(mergedSpec(target, given).Get("rules").Len()).To(Equal(1))
			merger.MergeBy = spec.MergeKeys{"id"}
			Expect(mergedSpec(target, given).Get("rules").Len()).To(Equal(2))
		}
	})

	It("merges anew under another schema", func() {
		target, given := podOf("a: 1"), podOf("b: 2")
		first := mergedSpec(target, given)
		merger.Kinds = schema.Builtin()
		Expect(mergedSpec(target, given)).NotTo(BeIdenticalTo(first))
	})

	DescribeTable("reports for each resource",
		func(targetSpec, givenSpec string) {
			target, given := podOf(targetSpec), podOf(givenSpec)
			mergedSpec(target, given)
			mergedSpec(target, given)
			Expect(results).To(Equal(2))
		},
		Entry("a lost item", "containers: [{name: a}]", "containers: [{image: i}]"),
		Entry("a difference from kustomize", `priority: "1"`, "priority: 2"),
	)
})
