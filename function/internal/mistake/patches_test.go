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

var _ = DescribeTable("a patch that does more or less than it says", expectCured,
	Entry("has a partial entry for a list that is replaced", tree("", custom("Rule r", twoGroups)).patched(custom("Rule r", "groups: [{name: errors, interval: 5s}]")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Rule r, so the entry errors loses rules, and the list loses slow",
		rewrite("{name: errors, interval: 5s}", "{name: slow, rules: [a]}, {name: errors, interval: 5s, rules: [b]}"),
		byOperation("Rule", "{op: add, path: /spec/groups/1/interval, value: 5s}")),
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
	Entry("keeps one of two gates", tree("", deployment("schedulingGates: [{name: a}, {name: b}]")).patched(deployment("schedulingGates: [{name: b}]"))),
	Entry("gives a variable another source", tree("", custom("Site s", "env: [{name: A, value: a}]")).patched(custom("Site s", "env: [{name: A, valueFrom: {}}]"))),
	Entry("adds a whole map that restates the old one in part", tree(jsonPatch("Site", "{op: add, path: /spec/values, value: {a: 1}}"), custom("Site s", "values: {a: 1, b: 2}"))),
	Entry("leaves the image to an outer layer", tree("", deployment(container(""))).patched(deployment("containers: [{name: proxy}]")).
		under("patches: [{patch: '"+deployment("containers: [{name: proxy, image: proxy}]")+"'}]")),
	Entry("orders the init containers itself", tree("", deployment(twoInits)).patched(deployment("initContainers: [{name: unpack}, {name: fetch}]"))),
	Entry("has any name, and a change", tree("patches: [{target: {kind: Secret}, path: patch.yaml}]", secret).with("patch.yaml", object("v1", "Secret any", "type: Opaque"))),
)
