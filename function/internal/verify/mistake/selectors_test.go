package mistake_test

import (
	. "github.com/onsi/ginkgo/v2"
)

const liveLabel = "labels: [{pairs: {stage: live}, includeSelectors: true}]"

func policy(peer string) string {
	return object("networking.k8s.io/v1", "NetworkPolicy web", "spec: {podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {app: "+peer+"}}}]}]}")
}

func monitor(namespaces string) string {
	return custom("ServiceMonitor watch/web", "namespaceSelector: {"+namespaces+"}, selector: {matchLabels: {app: web}}")
}

const labelledService = "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop, labels: {app: web}}}"

var (
	relabelService = jsonPatch("Service", "{op: replace, path: /metadata/labels/app, value: shop}")
	shopService    = object("v1", "Service shop/web", "spec: {selector: {app: web}}")
	relabelled     = object("apps/v1", "Deployment web", "spec: {template: {metadata: {labels: {app: shop}}}}")
	budget         = object("policy/v1", "PodDisruptionBudget web", "spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}")
)

var _ = DescribeTable("a selector that no longer matches", expectCured,
	Entry("as labels misses a custom kind", tree(liveLabel, service, rollout("")),
		"selector-broken all.yaml:1: Service web selected the pods of Rollout web, and now selects nothing, as it asks for stage=live",
		configure, rewrite("includeSelectors", "includeTemplates")),
	Entry("as a patch changes it", tree("", service, deployment("")).patched(object("v1", "Service web", "spec: {selector: {app: shop}}")),
		"selector-broken patch.yaml:1: Service web selected the pods of Deployment web", rewrite("{path: patch.yaml}", "{path: patch.yaml}, {patch: '"+relabelled+"'}")),
	Entry("as a patch changes the pods", tree("", service, deployment("")).patched(relabelled),
		"selector-broken patch.yaml:1: Service web selected", rewrite("selector: {app: web}", "selector: {app: shop}")),
	Entry("as labels overwrites a label of the pods", tree("labels: [{pairs: {app: shop}, includeTemplates: true}]", budget, deployment("")),
		"selector-broken all.yaml:1: PodDisruptionBudget web selected", rewrite("pairs: {app:", "pairs: {team:")),
	Entry("though only an inner layer's labels made it match", tree(liveLabel, object("v1", "Service web", ""), deployment("")).
		under(jsonPatch("Deployment", "{op: remove, path: /spec/template/metadata/labels/stage}, {op: remove, path: /spec/selector}")),
		"selector-broken kustomization.yaml:2: Service web selected", rewrite("{op: remove, path: /spec/template/metadata/labels/stage}, ", "")),
	Entry("as its pods are deleted", tree("", service, deployment("")).patched(object("apps/v1", "Deployment web", "$patch: delete")),
		"selector-broken all.yaml:1: Service web selected", rewrite("$patch: delete}", "$patch: delete}\n---\n"+object("v1", "Service web", "$patch: delete"))),
	Entry("as the pods are exempt from labels", tree(liveLabel+"\nexempt: [{target: {kind: Deployment}, from: [labels]}]", service, deployment("")),
		"selector-broken all.yaml:1: Service web selected the pods of Deployment web",
		advised("exempt both Service web and Deployment web from labels", rewrite("kind: Deployment}", "kind: Deployment|Service}"))),
	Entry("from a monitor that names the namespace", tree(relabelService, labelledService, monitor("matchNames: [other, shop]")),
		"selector-broken kustomization.yaml:2: ServiceMonitor watch/web selected Service shop/web", rewrite("matchLabels: {app: web}", "matchLabels: {app: shop}")),
	Entry("from a monitor of every namespace", tree(relabelService, labelledService, monitor("any: true")),
		"selector-broken kustomization.yaml:2: ServiceMonitor watch/web selected Service shop/web", rewrite("matchLabels: {app: web}", "matchLabels: {app: shop}")),
	Entry("as its pods are moved", tree(jsonPatch("Deployment", "{op: replace, path: /metadata/namespace, value: other}"), shopService, workload("apps/v1", "Deployment shop/web", "")),
		"selector-broken kustomization.yaml:2: Service shop/web selected the pods of Deployment other/web, which are now in another namespace",
		rewrite("kind: Deployment}", "kind: Deployment|Service}")),
	Entry("as labels narrows a peer", tree(liveLabel, policy("proxy")),
		"selector-broken all.yaml:1: a peer of NetworkPolicy web now needs the label stage=live", rewrite("includeSelectors", "includeTemplates")),
)

var _ = DescribeTable("what only looks like a broken selector", expectQuiet,
	Entry("labels on both sides", tree(liveLabel, service, policy("web"), budget, deployment(""))),
	Entry("pods that were never in the build", tree(liveLabel, object("v1", "Service dns", "spec: {selector: {app: dns}}"), deployment(""))),
	Entry("a break that an outer layer mends", tree("", service, deployment("")).patched(relabelled).
		under(jsonPatch("Service", "{op: replace, path: /spec/selector/app, value: shop}"))),
	Entry("a monitor, which selects Services", tree("", custom("ServiceMonitor web", "selector: {matchLabels: {app: web}}"), deployment("")).patched(relabelled)),
	Entry("a label that Kubernetes gives to pods", tree("", service, deployment("")).patched(object("v1", "Service web", "spec: {selector: {apps.kubernetes.io/pod-index: '0'}}"))),
	Entry("a label that Cilium gives to pods", tree("", custom("Policy p", "endpointSelector: {matchLabels: {app: web}}"), deployment("")).
		patched(custom("Policy p", "endpointSelector: {matchLabels: {io.kubernetes.pod.namespace: shop}}"))),
	Entry("a monitor that is pointed at another namespace", tree("", labelledService, custom("ServiceMonitor shop/web", "selector: {matchLabels: {app: web}}")).
		patched(custom("ServiceMonitor shop/web", "namespaceSelector: {matchNames: [other]}, selector: {matchLabels: {app: old}}"))),
	Entry("the pods that Flagger copies", tree("", service, deployment(""), object("flagger.app/v1beta1", "Canary web", "spec: {targetRef: {kind: Deployment, name: web}}")).
		patched(object("v1", "Service web", "spec: {selector: {app: web-primary}}"))),
	Entry("an operator's pods in place of deleted ones", tree("", service, deployment(""), custom("Cluster db", "inheritedMetadata: {labels: {app: web}}")).
		patched(object("apps/v1", "Deployment web", "$patch: delete"))),
	Entry("a peer whose operator passes the label on", tree(liveLabel, policy("db"), custom("Cluster db", "podLabels: {stage: live}"))),
	Entry("pods that were always in another namespace", tree(liveLabel, shopService, workload("apps/v1", "Deployment other/web", ""))),
	Entry("a budget for pods that are deleted", tree("", budget, deployment("")).patched(object("apps/v1", "Deployment web", "$patch: delete"))),
)
