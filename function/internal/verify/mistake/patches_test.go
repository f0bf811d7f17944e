package mistake_test

import (
	. "github.com/onsi/ginkgo/v2"
)

const (
	twoGroups = "groups: [{name: slow, rules: [a]}, {name: errors, interval: 1m, rules: [b]}]"
	twoInits  = "initContainers: [{name: fetch, image: a}, {name: unpack, image: b}]"
)

// byOperation puts one JSON operation in the place of the tree's merge patch.
func byOperation(kind, operation string) cure {
	return rewrite("patches: [{path: patch.yaml}]", jsonPatch(kind, operation))
}

// mergedBy patches a list that mixes two keys.
func mergedBy(entry string) files {
	return tree("patches: [{path: patch.yaml, mergeBy: [alert, record]}]", custom("Rule r", "rules: [{record: rate, expr: a}, {alert: Slow, expr: b}]")).
		with("patch.yaml", custom("Rule r", "rules: ["+entry+"]"))
}

var _ = DescribeTable("a patch that does more or less than it says", expectCured,
	Entry("has a partial entry for a list that is replaced", tree("", custom("Rule r", twoGroups)).patched(custom("Rule r", "groups: [{name: errors, interval: 5s}]")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Rule r, so the entry errors loses rules, and the list loses slow",
		rewrite("{name: errors, interval: 5s}", "{name: slow, rules: [a]}, {name: errors, interval: 5s, rules: [b]}"),
		byOperation("Rule", "{op: add, path: /spec/groups/1/interval, value: 5s}")),
	Entry("has a partial entry for a list by port", tree("", custom("Monitor m", "endpoints: [{port: http, path: /m, scheme: https}]")).patched(custom("Monitor m", "endpoints: [{port: http, interval: 5s}]")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Monitor m, so the entry http loses path, scheme",
		advised("mergeBy: [port]", rewrite("path: patch.yaml", "path: patch.yaml, mergeBy: [port]"))),
	Entry("has a partial entry for a list that no key of mergeBy fits", mergedBy("{alert: Slow, for: 1m}"),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Rule r, so the entry Slow loses expr, and the list loses rate",
		rewrite("{alert: Slow, for: 1m}", "{record: rate, expr: a}, {alert: Slow, expr: b, for: 1m}"),
		advised("[KEY=VALUE]", rewrite("patches: [{path: patch.yaml, mergeBy: [alert, record]}]", jsonPatch("Rule", `{op: add, path: "/spec/rules/[alert=Slow]/for", value: 1m}`)))),
	Entry("adds to a list that no key of mergeBy fits", mergedBy("{alert: Down, expr: c}"),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Rule r, so the list loses rate, Slow", rewrite("{alert: Down, expr: c}", "{$patch: replace}, {alert: Down, expr: c}")),
	Entry("overwrites tolerations by add", tree(jsonPatch("Site", "{op: add, path: /spec/tolerations, value: [{key: gpu}]}"), custom("Site s", "tolerations: [{key: spot}]")),
		"patch-loses-items kustomization.yaml:2: Site s has /spec/tolerations already, so this add replaces it and drops spot",
		rewrite("/spec/tolerations, value: [{key: gpu}]", "/spec/tolerations/-, value: {key: gpu}")),
	Entry("adds a sidecar to a custom kind", tree("", rollout(container(""))).patched(rollout("containers: [{name: proxy, image: proxy}]")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Rollout web, so the list loses web",
		byOperation("Rollout", "{op: add, path: /spec/template/spec/containers/-, value: {name: proxy, image: proxy}}")),
	Entry("replaces a list that Kubernetes merges", tree("", deployment("schedulingGates: [{name: quota}]")).patched(deployment("schedulingGates: [{name: approval}]")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Deployment web, so the list loses quota", rewrite("{name: approval}", "{name: quota}, {name: approval}")),
	Entry("overwrites a map by add", tree(jsonPatch("Site", "{op: add, path: /spec/values, value: {b: 2}}"), custom("Site s", "values: {a: 1}")),
		"patch-loses-items kustomization.yaml:2: Site s has /spec/values already, so this add replaces it and drops a",
		rewrite("/spec/values, value: {b: 2}", "/spec/values/b, value: 2"), rewrite("op: add", "op: replace")),
	Entry("overwrites a list by add", tree(jsonPatch("Site", "{op: add, path: /spec/env, value: [{name: B}]}"), custom("Site s", "env: [{name: A}]")),
		"patch-loses-items kustomization.yaml:2: Site s has /spec/env already", rewrite("/spec/env, value: [{name: B}]", "/spec/env/-, value: {name: B}")),
	Entry("misnames a container", tree("", deployment(container(""))).patched(deployment("containers: [{name: shop, args: [x]}]")),
		"patch-side-effect patch.yaml:1: Deployment web has no container shop", accept, rewrite("args: [x]", "image: shop")),
	Entry("reorders init containers", tree("", deployment(twoInits)).patched(deployment("initContainers: [{name: unpack, image: c}]")),
		"patch-side-effect patch.yaml:1: this moves the init container unpack of Deployment web before fetch", rewrite("{name: unpack, image: c}", "{name: fetch}, {name: unpack, image: c}")),
	Entry("has its name ignored", tree("patches: [{target: {kind: Secret}, path: patch.yaml}]", secret).with("patch.yaml", object("v1", "Secret other", "")),
		"patch-ineffective patch.yaml:1: this patch changes nothing in Secret tls, as its name is ignored", rewrite("path: patch.yaml", "path: patch.yaml, options: {allowNameChange: true}")),
	Entry("has its kind ignored", tree("patches: [{target: {kind: Secret}, path: patch.yaml}]", secret).with("patch.yaml", object("v1", "ConfigMap tls", "")),
		"patch-ineffective patch.yaml:1: this patch changes nothing in Secret tls, as its kind is ignored", rewrite("path: patch.yaml", "path: patch.yaml, options: {allowKindChange: true}")),
)

var _ = DescribeTable("a patch that only looks wrong", expectQuiet,
	Entry("gives a new list", tree("", custom("Rule r", twoGroups)).patched(custom("Rule r", "groups: [{name: uptime, rules: [c]}]"))),
	Entry("restates an entry less one field", tree("", custom("Rule r", twoGroups)).patched(custom("Rule r", "groups: [{name: errors, rules: [b]}]"))),
	Entry("swaps the only entry of a custom kind's list", tree("", rollout(container("")+", imagePullSecrets: [{name: test}]")).patched(rollout("imagePullSecrets: [{name: live}]"))),
	Entry("gives another entry of the same type", tree("", custom("Scaler s", "triggers: [{type: queue, url: a, length: 1}]")).patched(custom("Scaler s", "triggers: [{type: queue, topic: b, lag: 2}]"))),
	Entry("adds a map of another type", tree(jsonPatch("Site", "{op: add, path: /spec/strategy, value: {type: Recreate}}"), custom("Site s", "strategy: {type: RollingUpdate, rollingUpdate: {}}"))),
	Entry("keeps one of two gates", tree("", deployment("schedulingGates: [{name: a}, {name: b}]")).patched(deployment("schedulingGates: [{name: b}]"))),
	Entry("gives a variable another source", tree("", custom("Site s", "env: [{name: A, value: a}]")).patched(custom("Site s", "env: [{name: A, valueFrom: {}}]"))),
	Entry("adds a whole map that restates the old one in part", tree(jsonPatch("Site", "{op: add, path: /spec/values, value: {a: 1}}"), custom("Site s", "values: {a: 1, b: 2}"))),
	Entry("leaves the image to an outer layer", tree("", deployment(container(""))).patched(deployment("containers: [{name: proxy}]")).
		under("patches: [{patch: '"+deployment("containers: [{name: proxy, image: proxy}]")+"'}]")),
	Entry("orders the init containers itself", tree("", deployment(twoInits)).patched(deployment("initContainers: [{name: unpack}, {name: fetch}]"))),
	Entry("has any name, and a change", tree("patches: [{target: {kind: Secret}, path: patch.yaml}]", secret).with("patch.yaml", object("v1", "Secret any", "type: Opaque"))),
)
