package host_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const editedPackage = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web # the front end
    annotations: {internal.config.kubernetes.io/path: web.yaml}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        serviceAccountName: web
        containers:
        - name: main
          image: nginx:1.27
          env:
          - {name: PEER, value: none}
          envFrom:
          - configMapRef: {name: made}
          - configMapRef: {name: written}
- apiVersion: v1
  kind: Service
  metadata:
    name: web
    annotations: {internal.config.kubernetes.io/path: web.yaml, internal.config.kubernetes.io/index: '1'}
  spec:
    selector: {app: web}
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web
    annotations: {internal.config.kubernetes.io/path: access.yaml}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    name: p-web
    annotations: {internal.config.kubernetes.io/path: access.yaml, internal.config.kubernetes.io/index: '1'}
  subjects:
  - {kind: ServiceAccount, name: web}
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: written
    annotations: {internal.config.kubernetes.io/path: written.yaml}
  data: {a: b}
- apiVersion: v1
  kind: Secret
  metadata:
    name: spare
    annotations: {internal.config.kubernetes.io/path: spare.yaml}
`

// randomSpec has each key with even odds, and one of its values.
func randomSpec(random *rand.Rand) string {
	const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": `
	choices := [][]string{
		{"namespace: east", "namespace: west"},
		{"namePrefix: p-", "namePrefix: web-"},
		{"nameSuffix: -s", "nameSuffix: -web"},
		{"labels: [{pairs: {team: a}}]", "labels: [{pairs: {team: a}, includeSelectors: true}]"},
		{"commonAnnotations: {owner: b}"},
		{"images: [{name: nginx, newTag: '2'}]", "images: [{name: nginx, newName: example.com/nginx}]"},
		{"replicas: [{name: web, count: 3}]"},
		{"configMapGenerator: [{name: made, literals: [a=b]}]", "configMapGenerator: [{name: written, behavior: merge, literals: [c=d]}]"},
		{"secretGenerator: [{name: login, literals: [a=b], options: {disableNameSuffixHash: true}}]"},
		{
			"patches: [{patch: '" + deployment + `{"template": {"spec": {"containers": [{"name": "main", "env": [{"name": "NEW", "value": "x"}]}]}}}}'}]`,
			"patches: [{patch: '" + deployment + `{"replicas": null, "paused": true}}'}]`,
			`patches: [{target: {kind: Service, name: web}, patch: '[{"op": "add", "path": "/spec/type", "value": "NodePort"}]'}]`,
			`patches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: spare}, $patch: delete}'}]`,
		},
		{"replacements: [{source: {kind: Service, name: web}, targets: [{select: {name: web, kind: Deployment}, " +
			"fieldPaths: ['spec.template.spec.containers.0.env.[name=PEER].value']}]}]"},
	}
	keys := []string{"buildMetadata: []"}
	for _, values := range choices {
		if random.IntN(2) == 0 {
			keys = append(keys, values[random.IntN(len(values))])
		}
	}
	return strings.Join(keys, ", ")
}

// applySpec returns the list that a step with a spec makes of another, without its results.
func applySpec(list, mode, spec string) string {
	GinkgoHelper()
	reply := run(fmt.Sprintf("%sfunctionConfig: {apiVersion: laminate.dev/v1alpha1, kind: Overlay, metadata: {name: site}, spec: {mode: %s, kustomization: {%s}}}\n",
		list, mode, spec), host.Options{})
	Expect(reply.Results.Errors()).To(BeEmpty(), spec)
	reply.Results = nil
	return written(reply)
}

// resourcesOf prints each item without the annotations of the host and of edit mode.
func resourcesOf(list string) (resources []string) {
	docs, err := node.Parse(&report.File{Text: []byte(list)})
	Expect(err).NotTo(HaveOccurred())
	for _, item := range docs[0].Get("items").Items() {
		resources = append(resources, string(node.Append(nil, resource.Unannotate(resource.WithoutBookkeeping(item), inplace.Annotation))))
	}
	slices.Sort(resources)
	return resources
}

var _ = Describe("mode edit with a random spec", func() {
	It("changes nothing the second time, and gives the resources of mode replace", func() {
		random := rand.New(rand.NewPCG(1, 2))
		for range 300 {
			spec := randomSpec(random)
			once := applySpec(editedPackage, "edit", spec)
			Expect(applySpec(once, "edit", spec)).To(BeComparableTo(once), spec)
			Expect(resourcesOf(once)).To(BeComparableTo(resourcesOf(applySpec(editedPackage, "replace", spec))), spec)
			Expect(once).To(ContainSubstring("# the front end"), spec)
		}
	})

	It("gives what a first render would have after its prefix or its generator's data has changed", func() {
		random := rand.New(rand.NewPCG(3, 4))
		for range 300 {
			before := randomSpec(random)
			after := strings.NewReplacer("namePrefix: p-", "namePrefix: q-", "-web,", "-other,", "[a=b]", "[a=c]").Replace(before)
			Expect(resourcesOf(applySpec(applySpec(editedPackage, "edit", before), "edit", after))).
				To(BeComparableTo(resourcesOf(applySpec(editedPackage, "edit", after))), before)
		}
	})
})

var _ = Describe("mode edit with no spec", func() {
	renamed := func() string { return applySpec(editedPackage, "edit", "namePrefix: east-") }
	withoutSpec := func(list, options string) string {
		reply := run(list+"functionConfig: {apiVersion: laminate.dev/v1alpha1, kind: Overlay, metadata: {name: site}, spec: {mode: edit"+options+"}}\n", host.Options{})
		reply.Results = nil
		return written(reply)
	}

	It("undoes the prefix that the step had before", func() {
		Expect(resourcesOf(withoutSpec(renamed(), ""))).To(Equal(resourcesOf(editedPackage)))
	})

	It("changes nothing if it validates", func() {
		Expect(withoutSpec(renamed(), ", validate: true")).To(Equal(renamed()))
	})
})
