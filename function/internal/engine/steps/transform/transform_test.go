package transform_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/laminate-fn/laminate/function/internal/testkit/enginetest"
)

func TestTransform(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "transform")
}

const (
	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: old}, spec: {
  selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: "host:5000/web:1"}]}}}}`
	namespace   = "{apiVersion: v1, kind: Namespace, metadata: {name: old}}"
	clusterRole = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}"

	image    = "spec.template.spec.containers.0.image"
	podLabel = "spec.template.metadata.labels.tier"
	selector = "spec.selector.matchLabels.tier"
)

var _ = DescribeTable("a kustomization", func(object, step, path string, want ...string) {
	tree := Files{"object.yaml": object, "kustomization.yaml": "resources: [object.yaml]\n" + step}
	Expect(tree.Outcome(path)).To(HaveExactElements(want))
},
	Entry("puts affixes on a name", deployment, "namePrefix: a-\nnameSuffix: -z", "metadata.name", "a-web-z"),
	Entry("but not on a Namespace's", namespace, "namePrefix: a-", "metadata.name", "old"),

	Entry("overwrites a namespace", deployment, "namespace: new", "metadata.namespace", "new"),
	Entry("renames a Namespace", namespace, "namespace: new", "metadata.name", "new"),
	Entry("gives a cluster's object none", clusterRole, "namespace: new", "metadata.namespace"),
	Entry("spares what is exempt", deployment,
		"namespace: new\nexempt: [{target: {name: web}, from: [namespace]}]", "metadata.namespace", "old"),

	Entry("labels an object", deployment, "labels: [{pairs: {tier: a}}]", "metadata.labels.tier", "a"),
	Entry("and not its pods", deployment, "labels: [{pairs: {tier: a}}]", podLabel),
	Entry("unless asked", deployment, "labels: [{pairs: {tier: a}, includeTemplates: true}]", podLabel, "a"),
	Entry("and not its selector", deployment, "labels: [{pairs: {tier: a}, includeTemplates: true}]", selector),
	Entry("unless asked for that", deployment, "labels: [{pairs: {tier: a}, includeSelectors: true}]", selector, "a"),
	Entry("annotates pods too", deployment, "commonAnnotations: {a: b}", "spec.template.metadata.annotations.a", "b"),

	Entry("renames an image", deployment, "images: [{name: 'host:5000/web', newName: new}]", image, "new:1"),
	Entry("takes a port for no tag",
		deployment, "images: [{name: 'host:5000/web', newTag: v2}]", image, "host:5000/web:v2"),
	Entry("drops a tag for a digest", deployment,
		"images: [{name: 'host:5000/web', digest: 'sha256:0'}]", image, "host:5000/web@sha256:0"),
	Entry("matches an image's whole name", deployment,
		"images: [{name: web, newTag: v2}]", image, "image-unmatched", "host:5000/web:1"),

	Entry("adds replicas", deployment, "replicas: [{name: web, count: 3}]", "spec.replicas", "3"),
	Entry("by the former name too",
		deployment, "namePrefix: a-\nreplicas: [{name: web, count: 3}]", "spec.replicas", "3"),
)
