package validate_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func outcomeAt(minor int, text string) *validate.Outcome {
	return outcomeOf(&validate.Validator{Version: validate.Version(minor), Severity: report.Error}, parse(text)...)
}

func podWith(spec, container string) string {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, %s}], %s}}"
	return fmt.Sprintf(pod, container, spec)
}

func serviceWith(name, spec string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {ports: [{port: 80}], %s}}",
		name, spec)
}

var _ = DescribeTable("what a release brings", func(minor int, text string) {
	Expect(problems(outcomeAt(minor, text))).To(BeEmpty())
	want := fmt.Sprintf("needs Kubernetes 1.%d, and the target is 1.%d", minor, minor-1)
	Expect(problems(outcomeAt(minor-1, text))).To(ConsistOf(HaveSuffix(want)))
},
	Entry("a field", 32, podWith("resources: {limits: {cpu: 1}}", "")),
	Entry("a field of text", 34, podWith("hostnameOverride: a", "")),
	Entry("a field that is gone again", 35, podWith("workloadRef: {name: a, podGroup: a}", "")),
	Entry("an enum's value", 33,
		"{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {scopes: [VolumeAttributesClass]}}"),
	Entry("a variable's name", 32, podWith("", "env: [{name: 'a:b'}]")),
	Entry("a search domain", 33, podWith("dnsConfig: {searches: [_a.example.com]}", "")),
	Entry("no sleep", 33, podWith("", "lifecycle: {preStop: {sleep: {seconds: 0}}}")),
	Entry("a container's restart policy", 34, podWith("", "restartPolicy: Never")),
	Entry("a traffic distribution", 34, serviceWith("a", "trafficDistribution: PreferSameNode")),
	Entry("a Service's name", 36, serviceWith("3d", "")),
	Entry("a backend's name", 36, `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a},
		spec: {defaultBackend: {service: {name: 3d, port: {number: 80}}}}}`),
	Entry("scaling to zero", 37, `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
		spec: {minReplicas: 0, maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a},
		metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]}}`),
)

var _ = DescribeTable("what a release no longer accepts", func(minor int, text, want string) {
	Expect(problems(outcomeAt(minor-1, text))).To(BeEmpty())
	Expect(problems(outcomeAt(minor, text))).To(ConsistOf(ContainSubstring(want)))
},
	Entry("a field", 36, podWith("workloadRef: {}", ""), "spec.workloadRef was removed in Kubernetes 1.36"),
	Entry("an address", 36, serviceWith("a", "externalIPs: [10.0.0.01]"), "no leading zeros"),
	Entry("a range",
		36, serviceWith("a", "type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1/8]"), "first address"),
	Entry("a target with no group", 34, `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
		metadata: {name: a}, spec: {maxReplicas: 1, scaleTargetRef: {kind: Deployment, name: a}}}`,
		"a group and a version"),
)

var _ = It("refuses a value that needs a feature gate", func() {
	found := problems(outcomeAt(37, podWith("tolerations: [{key: a, operator: Gt, value: '1'}]", "")))
	Expect(found).To(ConsistOf(HaveSuffix("needs a feature gate that is off by default")))
})

var _ = DescribeTable("a release after the tables", func(text string, want ...report.Severity) {
	var severities []report.Severity
	for _, result := range outcomeAt(builtin.Release+1, text).Results {
		severities = append(severities, result.Severity)
	}
	Expect(severities).To(Equal(want))
},
	Entry("may have a field", podWith("novelty: true", ""), report.Info),
	Entry("keeps the rules beside it", podWith("novelty: true, hostname: A", ""), report.Info, report.Error),
	Entry("may have an API version", "{apiVersion: apps/v2, kind: Deployment, metadata: {name: a}}", report.Info),
	Entry("keeps a kind in its group", "{apiVersion: v1, kind: Deployment, metadata: {name: a}}", report.Error),
)
