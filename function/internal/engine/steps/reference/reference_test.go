package reference_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/engine"
	. "github.com/laminate-fn/laminate/function/internal/testkit/enginetest"
)

func TestReference(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "reference")
}

func account(metadata string) string {
	return "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {" + metadata + "}}\n"
}

func pod(account string) string {
	return "---\n{apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {serviceAccountName: " + account + "}}\n"
}

func layer(steps, resources string) Files {
	return Files{"kustomization.yaml": "resources: [all.yaml]\n" + steps, "all.yaml": resources}
}

// twice uses a base under the prefixes a- and b-, beside some more resources.
func twice(base, more string) Files {
	return Files{
		"base/kustomization.yaml": "resources: [all.yaml]", "base/all.yaml": base,
		"a/kustomization.yaml": "{resources: [../base], namePrefix: a-}",
		"b/kustomization.yaml": "{resources: [../base], namePrefix: b-}",
		"kustomization.yaml":   "resources: [a, b, more.yaml]", "more.yaml": more,
	}
}

var _ = DescribeTable("a reference", func(tree Files, want ...string) {
	Expect(tree.Outcome("spec.serviceAccountName")).To(Equal(want))
},
	Entry("follows its resource's rename", layer("namePrefix: p-", account("name: web")+pod("web")), "p-web"),
	Entry("stays if it names nothing in the build", layer("namePrefix: p-", account("name: web")+pod("other")), "other"),
	Entry("does not reach into another namespace", layer("namePrefix: p-", account("name: web, namespace: far")+pod("web")), "web"),
	Entry("does not follow a resource of another kind", layer("namePrefix: p-", pod("pod")), "pod"),
	Entry("binds within its own use of a base", twice(account("name: web")+pod("web"), ""), "a-web", "b-web"),
	Entry("stays, with a warning, if it fits several", twice(account("name: web"), pod("web")), "reference-ambiguous", "web"),
	Entry("may use the name that an inner layer gave", twice(account("name: web"), pod("b-web")), "b-web"),
	Entry("does not mean a resource that gets its name from the same prefix",
		layer("namePrefix: a-", account("name: web")+account("name: a-web")+pod("a-web")), "a-a-web"),
)

var _ = DescribeTable("a RoleBinding's subject", func(subject string, want ...string) {
	binding := "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, subjects: [" + subject + "]}\n"
	Expect(layer("namePrefix: p-", account("name: web, namespace: far")+binding).Outcome("subjects.0.name")).To(Equal(want))
},
	Entry("reaches the namespace that it names", "{kind: ServiceAccount, name: web, namespace: far}", "p-web"),
	Entry("reaches no other", "{kind: ServiceAccount, name: web, namespace: near}", "web"),
)

var _ = Describe("references that are resolved on several cores", func() {
	// Each core takes fewer resources than this at a time.
	const many = 300
	pods := func(account string) (all string) {
		for i := range many {
			all += strings.Replace(pod(account), "name: pod", fmt.Sprint("name: pod-", i), 1)
		}
		return all
	}

	It("are reported in the order of their resources", func() {
		results := twice(account("name: web"), pods("web")).Build(engine.Options{}).Results
		Expect(results).To(HaveLen(many))
		for i, result := range results {
			Expect(result.Resource.Name).To(Equal(fmt.Sprint("pod-", i)))
		}
	})

	It("follow a name that an earlier reference has changed", func() {
		tree := layer("namePrefix: p-\nconfigurations: [names.yaml]\nconfigMapGenerator: [{name: web}]", account("name: web")+pods("web"))
		tree["names.yaml"] = "nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: ServiceAccount, path: metadata/name}]}]"
		Expect(tree.Outcome("spec.serviceAccountName")).To(And(HaveLen(many), HaveEach(MatchRegexp(`^p-web-\w{10}$`))))
	})
})
