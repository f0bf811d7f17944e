package resource_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestResource(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "resource")
}

func parse(kind, metadata string) *node.Node {
	docs, err := node.Parse(&report.File{Text: fmt.Appendf(nil, "{apiVersion: v1, kind: %s, metadata: {%s}}", kind, metadata)})
	Expect(err).NotTo(HaveOccurred())
	return docs[0]
}

// newSet has enough other resources for every search to use an index. old-web was called web.
func newSet() *resource.Set {
	set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{})
	for i := range 40 {
		set.Add(parse("Pod", fmt.Sprintf("name: other-%d, namespace: rest", i)), report.Place{})
	}
	set.Add(parse("Service", "name: api.v1, namespace: east, labels: {tier: back}"), report.Place{})
	set.Add(parse("Service", "name: api-v1, namespace: west, labels: {tier: front}"), report.Place{})
	renamed := set.Add(parse("Service", "name: web"), report.Place{})
	set.RecordID(renamed)
	set.Update(renamed, parse("Service", "name: old-web"))
	return set
}

func namesOf(resources []*resource.Resource) (names []string) {
	for _, r := range resources {
		names = append(names, r.ID().Name)
	}
	return names
}

var _ = DescribeTable("a target selects", func(selector resource.Selector, want ...string) {
	matcher, err := selector.Compile()
	Expect(err).NotTo(HaveOccurred())
	Expect(namesOf(newSet().Targets(matcher))).To(HaveExactElements(want))
},
	Entry("by the first name", resource.Selector{Name: "web"}, "old-web"),
	Entry("by the current name", resource.Selector{Name: "old-web"}, "old-web"),
	Entry("only whole names", resource.Selector{Name: "api"}),
	Entry("any character for a dot", resource.Selector{Name: "api.v1"}, "api.v1", "api-v1"),
	Entry("by a pattern", resource.Selector{Name: "api-.*"}, "api-v1"),
	Entry("by a pattern with an optional part", resource.Selector{Name: "webs?"}, "old-web"),
	Entry("by a pattern with no fixed start", resource.Selector{Name: ".*-v1"}, "api-v1"),
	Entry("by alternatives, in the set's order", resource.Selector{Name: "(web|api-v1)"}, "api-v1", "old-web"),
	Entry("by alternatives of which one has brackets", resource.Selector{Name: "api-v(1|2)|web"}, "api-v1", "old-web"),
	Entry("default for no namespace", resource.Selector{Namespace: "default"}, "old-web"),
	Entry("by a set of label values", resource.Selector{LabelSelector: "tier in (front,back)"}, "api.v1", "api-v1"),
	Entry("by a label's presence", resource.Selector{LabelSelector: "tier,tier!=back"}, "api-v1"),
)

var _ = DescribeTable("a patch's id finds", func(metadata, nextNamespace string, want ...string) {
	Expect(namesOf(newSet().Find(resource.IDOf(parse("Service", metadata)), nextNamespace))).To(HaveExactElements(want))
},
	Entry("a former name", "name: web", "", "old-web"),
	Entry("any namespace, if it gives none", "name: api-v1", "", "api-v1"),
	Entry("nothing in another namespace", "name: api-v1, namespace: east", ""),
	Entry("what is about to be moved to its namespace", "name: api-v1, namespace: east", "east", "api-v1"),
)

var _ = DescribeTable("a resource is a duplicate", func(kind, first, second string, duplicates int) {
	set := newSet()
	set.Add(parse(kind, first), report.Place{})
	set.Add(parse(kind, second), report.Place{})
	Expect(set.RemoveDuplicates()).To(HaveLen(duplicates))
},
	Entry("in default and in no namespace", "Secret", "name: a", "name: a, namespace: default", 1),
	Entry("never across namespaces", "Secret", "name: a", "name: a, namespace: east", 0),
	Entry("whatever namespace a cluster-scoped kind gives", "Node", "name: a", "name: a, namespace: east", 1),
)
