package policy_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/policy"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestPolicy(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "policy")
}

func build(texts ...string) *policy.Build {
	GinkgoHelper()
	docs, err := node.Parse(&report.File{Path: "test.yaml", Text: []byte(strings.Join(texts, "\n---\n"))})
	Expect(err).NotTo(HaveOccurred())
	set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{})
	for _, doc := range docs {
		set.Add(doc, doc.Origin())
	}
	return policy.NewBuild(set.All())
}

// judge gives each violation of a build's first resource as "path: message".
func judge(own *policy.Build, peers ...*policy.Build) (texts []string) {
	r := own.Resources[0]
	for _, v := range new(policy.Cache).Cluster(34, own, peers).Violations(r.ID(), inspect.Document{Root: r.Root()}) {
		var path []string
		for _, part := range v.Finding.At.Lineage() {
			if path = append(path, part.Key); part.IsItem() {
				path[len(path)-1] = fmt.Sprint(part.Index)
			}
		}
		texts = append(texts, strings.Join(path, ".")+": "+v.Message)
	}
	return texts
}

// bound returns a policy for all kinds and its binding, each with further fields in its spec.
func bound(policyFields, bindingFields string) string {
	return `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"]}]},
  ` + policyFields + `}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: b},
  spec: {policyName: p, validationActions: [Deny], ` + bindingFields + `}}`
}

func requiring(expression string) string {
	return fmt.Sprintf("validations: [{expression: %q, message: refused}]", expression)
}

func deployment(podSpec string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, labels: {tier: front}},
  spec: {template: {spec: {` + podSpec + `}}}}`
}

func namespace(labels string) string {
	return "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {" + labels + "}}}"
}

func claim(sourceKey string) string {
	return `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c},
  spec: {` + sourceKey + `: {kind: PersistentVolumeClaim, name: a}}}`
}

const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, stringData: {key: hunter2}}"

var web = deployment(`hostPID: false, hostname: "${HOST}", containers: [
  {name: a, image: "ours/a:1", resources: {limits: {cpu: 0.5}}}, {name: b, image: b}, {name: c, image: "ours/c:1"}]`)

var _ = Describe("a ValidatingAdmissionPolicy", func() {
	DescribeTable("sees what the server would", func(doc, fact string) {
		Expect(judge(build(doc, bound(requiring(fact), "")))).To(BeEmpty())
		Expect(judge(build(doc, bound(requiring("!("+fact+")"), "")))).To(ConsistOf(HaveSuffix(": refused")))
	},
		Entry(nil, web, "object.spec.replicas == 1 && object.spec.strategy.rollingUpdate.maxSurge == '25%'"),
		Entry(nil, web, "!has(object.spec.template.spec.hostPID)"),
		Entry(nil, web, "object.spec.template.spec.containers.all(c, has(c.resources))"),
		Entry(nil, web, "object.spec.template.spec.containers[0].resources == {'limits': {'cpu': '500m'}}"),
		Entry(nil, web, "object.spec.template.spec.containers[1].imagePullPolicy == 'Always'"),
		Entry(nil, web, "object.metadata.labels.all(k, v, k == 'tier' && v == 'front')"),
		Entry(nil, web, "object.metadata.?annotations.x.orValue('') == '' && !('x' in object.metadata.labels)"),
		Entry(nil, web,
			"request.resource.resource == 'deployments' && request.namespace == 'shop' && oldObject == null"),
		Entry(nil, web, "namespaceObject.metadata.name == 'shop'"),
		Entry(nil, secret, "object.data.key == 'aHVudGVyMg==' && object.type == 'Opaque'"),
		Entry(nil, namespace(""), "namespaceObject == null && 'kubernetes.io/metadata.name' in object.metadata.labels"),
		Entry(nil, `{apiVersion: v1, kind: Pod, metadata: {name: p},
			spec: {containers: [{resources: {limits: {cpu: 1}}}]}}`,
			"object.spec.containers[0].resources.requests.cpu == '1'"),
		Entry(nil, `{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}}`,
			"object.spec.type == 'ClusterIP' && object.spec.ports[0].targetPort == 80"),
		Entry(nil, `{apiVersion: batch/v1, kind: Job, metadata: {name: j}}`, "object.spec.backoffLimit == 6"),
		Entry(nil, claim("dataSource"), "object.spec.dataSourceRef.name == 'a'"),
		Entry(nil, claim("dataSourceRef"), "object.spec.dataSource.name == 'a'"),
	)

	DescribeTable("is silent on what cannot be known", func(doc, guess string) {
		Expect(judge(build(doc, bound(requiring(guess), "")))).To(BeEmpty())
		Expect(judge(build(doc, bound(requiring("!("+guess+")"), "")))).To(BeEmpty())
	},
		Entry(nil, web, "request.userInfo.username == 'me'"),
		Entry(nil, web, "authorizer.group('').resource('pods').check('create').allowed()"),
		Entry(nil, web, "authorizer.requestResource.check('create').allowed()"),
		Entry(nil, web, "object.spec.template.spec.hostname in ['a']"),
		Entry(nil, web, "has(namespaceObject.metadata.labels.team)"),
		Entry(nil, web, "size(namespaceObject.metadata.labels) == 1"),
		Entry(nil, `{apiVersion: v1, kind: Service, metadata: {name: s}}`, "has(object.spec.clusterIP)"),
		Entry(nil, `{apiVersion: v1, kind: Service, metadata: {name: s}}`, "request.namespace == 'default'"),
		Entry(nil, `{apiVersion: example.com/v1, kind: Queue, metadata: {name: q}, spec: {}}`, "has(object.spec.size)"),
		Entry(nil, `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {resources: {limits: {cpu: 1}}}}`,
			"has(object.spec.resources.requests.cpu)"),
		Entry(nil, `{apiVersion: v1, kind: Pod, spec: {containers: [{name: a}]},
      metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/a: runtime/default}}}`,
			"object.spec.containers.all(c, c.?securityContext.appArmorProfile.hasValue())"),
		Entry(nil, `{apiVersion: batch/v1, kind: Job, metadata: {name: j},
			spec: {template: {metadata: {labels: {a: b}}}}}`,
			"'job-name' in object.metadata.labels"),
		Entry(nil, `{apiVersion: v1, kind: Node, metadata: {name: a}}`, "has(object.spec.taints)"),
		Entry("a policy that does not compile", web, "nonsense("),
	)

	DescribeTable("is matched by its binding", func(matchResources string, matches int) {
		violations := judge(build(web, bound(requiring("false"), "matchResources: {"+matchResources+"}")))
		Expect(violations).To(HaveLen(matches))
	},
		Entry(nil, "objectSelector: {matchLabels: {tier: front}}", 1),
		Entry(nil, "objectSelector: {matchLabels: {tier: back}}", 0),
		Entry(nil, "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}", 1),
		Entry(nil, "namespaceSelector: {matchExpressions: [{key: exempt, operator: DoesNotExist}]}", 0),
		Entry(nil, rules("resourceRules", "v1", "deployments", "resourceNames: [web]"), 1),
		Entry(nil, rules("resourceRules", "v1", "deployments", "resourceNames: [db]"), 0),
		Entry(nil, rules("resourceRules", "v1", "deployments", "scope: Cluster"), 0),
		Entry(nil, rules("resourceRules", "v1", "deployments/scale", ""), 0),
		Entry(nil, rules("excludeResourceRules", "v2", "deployments", ""), 0),
		Entry(nil, rules("excludeResourceRules", "v2", "deployments", "")+", matchPolicy: Exact", 1),
	)

	It("finds the item at fault, and words its message", func() {
		fields := `variables: [{name: bad,
      expression: "object.spec.template.spec.containers.filter(c, !c.image.startsWith('ours/'))"}],
    validations: [{expression: "size(variables.bad) == 0", messageExpression: "'not ours: ' + variables.bad[0].name"}]`
		Expect(judge(build(web, bound(fields, "")))).To(ConsistOf("spec.template.spec.containers.1.image: not ours: b"))
	})

	It("fails on an error, unless it ignores those", func() {
		for _, fields := range []string{
			requiring("object.spec.paused == false"),
			requiring("true") + `, matchConditions: [{name: c, expression: "object.spec.paused == false"}]`,
		} {
			Expect(judge(build(web, bound(fields, "")))).To(ConsistOf(ContainSubstring("(no such key: paused)")))
			Expect(judge(build(web, bound(fields+", failurePolicy: Ignore", "")))).To(BeEmpty())
		}
	})

	It("stops at the server's limits of cost", func() {
		long := `{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: ` + strings.Repeat("x", 20_000) + `}}`
		costly := `{expression: "object.data.a.contains(object.data.a)"}, `
		violations := judge(build(long, bound("validations: ["+strings.Repeat(costly, 5)+"{expression: 'false'}]", "")))
		Expect(violations).To(ConsistOf(ContainSubstring("cost limit exceeded")))
	})

	It("is given up if it is costly for one resource after another", func() {
		long := `{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: ` + strings.Repeat("x", 9_000) + `}}`
		own := build(long, bound(requiring("object.data.a.contains(object.data.a)"), ""))
		cluster, r := new(policy.Cache).Cluster(34, own, nil), own.Resources[0]
		var verdicts [][]policy.Violation
		for range 30 {
			verdicts = append(verdicts, cluster.Violations(r.ID(), inspect.Document{Root: r.Root()}))
		}
		Expect(verdicts[0]).To(BeEmpty())
		Expect(verdicts[29]).To(ConsistOf(HaveField("TooCostly", true)))
	})

	DescribeTable("is itself refused if it does not compile", func(fields string, faults ...any) {
		Expect(judge(build(bound(fields, "")))).To(ConsistOf(faults...))
	},
		Entry(nil, requiring("innt('1') == 1"),
			HavePrefix("spec.validations.0.expression: an expression does not compile: at 1:5: undeclared reference")),
		Entry(nil, requiring("1"), ContainSubstring("must evaluate to bool")),
		Entry(nil, requiring("params.data.a == 'b'"), ContainSubstring("'params'")),
		Entry(nil, `variables: [{name: a, expression: "("}]`, HavePrefix("spec.variables.0.expression:")),
		Entry(nil, requiring("object.spec.replicas < ${MOST}")),
		Entry(nil, requiring("object.spec.replicas < 3")),
	)

	It("shows nothing that comes from a Secret's value", func() {
		fields := `validations: [{expression: "false", message: refused,
				messageExpression: "object.data.key.substring(1)"},
      {expression: "{'a': true}[object.data.key.substring(1)]"}]`
		Expect(judge(build(secret, bound(fields, "")))).To(And(HaveLen(2), HaveEach(Not(ContainSubstring("HVudGVy")))))
	})

	It("does not quote a policy into which a Secret's value was filled", func() {
		own := build(web, bound(`validations: [{expression: "object.kind == 'hunter2'"}]`, ""))
		rule := own.Resources[1].Root()
		set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{})
		own.Resources[1] = set.Add(object.MarkedAsSecret(rule), rule.Origin())
		Expect(judge(policy.NewBuild(own.Resources))).To(ConsistOf(": it breaks a policy"))
	})

	It("takes each parameter that is selected, unless peers disagree on it", func() {
		rule := bound(`paramKind: {apiVersion: v1, kind: ConfigMap},
      validations: [{expression: "false", messageExpression: "string(params.data.says)"}]`,
			"paramRef: {selector: {}, parameterNotFoundAction: Deny}")
		params := func(id, says string) *policy.Build {
			return build("{apiVersion: v1, kind: ConfigMap, metadata: {" + id + "}, data: {says: " + says + "}}")
		}
		one, two := params("name: a, namespace: shop", "one"), params("name: b, namespace: shop", "two")
		Expect(judge(build(web, rule), one, two, params("name: a, namespace: lab", "far"))).
			To(ConsistOf(": one", ": two"))
		Expect(judge(build(web, rule), one, params("name: a, namespace: shop", "other"))).To(BeEmpty())
	})

	It("is silent on what a MutatingAdmissionPolicy may change", func() {
		mutator := `{apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicy,
			metadata: {name: m},
      spec: {matchConstraints: {` + rules("resourceRules", "v1", "deployments", "") + `}}}`
		Expect(judge(build(web, mutator, bound(requiring("false"), "")))).To(BeEmpty())
	})
})

func rules(key, version, plural, more string) string {
	return fmt.Sprintf("%s: [{apiGroups: [apps], apiVersions: [%s], operations: [CREATE], resources: [%s], %s}]",
		key, version, plural, more)
}

var _ = Describe("Pod Security", func() {
	const (
		baseline   = "pod-security.kubernetes.io/enforce: baseline"
		restricted = "pod-security.kubernetes.io/enforce: restricted"
		safePod    = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, "
		keepalive  = "securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: '1'}]}"
	)

	DescribeTable("finds the field at fault", func(labels, podSpec string, paths ...string) {
		var found []string
		for _, text := range judge(build(deployment(podSpec), namespace(labels))) {
			path, _, _ := strings.Cut(strings.TrimPrefix(text, "spec.template.spec."), ":")
			found = append(found, path)
		}
		Expect(found).To(ConsistOf(paths))
	},
		Entry(nil, baseline, "hostname: x, hostPID: true", "hostPID"),
		Entry(nil, baseline, "volumes: [{name: a}, {name: b, hostPath: {path: '${DIR}'}}]", "volumes.1.hostPath"),
		Entry(nil, baseline, "containers: [{name: a, securityContext: {capabilities: {add: [CHOWN, NET_ADMIN]}}}]",
			"containers.0.securityContext.capabilities.add.1"),
		Entry(nil, restricted,
			safePod+"containers: [{name: a, image: a, securityContext: {capabilities: {drop: [ALL]}}}]",
			"containers.0.securityContext.allowPrivilegeEscalation"),
		Entry(nil, restricted, "containers: [{name: a, securityContext: {runAsNonRoot: '${SAFE}'}}]"),
		Entry(nil, baseline, keepalive),
		Entry(nil, baseline+", pod-security.kubernetes.io/enforce-version: v1.28",
			keepalive, "securityContext.sysctls.0"),
		Entry(nil, baseline+", pod-security.kubernetes.io/warn: baseline", "hostIPC: true", "hostIPC"),
		Entry(nil, "pod-security.kubernetes.io/enforce: '${LEVEL}'", "hostIPC: true"),
	)

	It("refuses a Namespace with a level that does not exist", func() {
		Expect(judge(build(namespace("pod-security.kubernetes.io/enforce: strict")))).
			To(ConsistOf(HaveSuffix("must be privileged, baseline or restricted")))
	})
})
