package mistake_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/engine"
)

const (
	appLabel   = "labels: [{pairs: {app: shop}, includeSelectors: true}]"
	pullSecret = "secretGenerator: [{name: pull, type: kubernetes.io/dockerconfigjson, " +
		"literals: [.dockerconfigjson=a]}]"
	usesLogin  = "envFrom: [{secretRef: {name: login}}]"
	readsHost  = "{name: URL, value: 'tcp://$(HOST)'}"
	copiesMode = "replacements: [{source: {kind: ConfigMap, fieldPath: data.MODE}, " +
		"targets: [{select: {kind: Site}, fieldPaths: [spec.mode]}]}]"
)

var (
	moveSubject = jsonPatch("ClusterRoleBinding", "{op: replace, path: /subjects/0/namespace, value: audit}")
	anySubject  = binding("name: default, namespace: placeholder")
	scale       = jsonPatch("Deployment", "{op: add, path: /spec/replicas, value: 3}")
	withHost    = deployment(container("env: [{name: HOST, value: db}]"))
	ledger      = object("v1", "Service ledger", "spec: {ports: [{port: 8080}]}")
	cache       = object("apps/v1", "Deployment cache", "spec: {template: {metadata: {labels: {app: cache}}}}")
	otherKey    = advised("another key", rewrite("pairs: {app:", "pairs: {part:"))
)

func near(app string) string {
	return deployment("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{labelSelector: {matchLabels: {app: " + app + "}}}]}}")
}

func claims(spec string) string {
	return object("apps/v1", "StatefulSet db",
		"spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {"+spec+"}}]}")
}

func ingress(rule string) string {
	return object("networking.k8s.io/v1", "Ingress i", "spec: {rules: [{"+rule+"}]}")
}

func component(fields string) string { return "kind: Component\n" + fields + "\n" }

// twoComponents patches a Deployment's pods in one component, and then in another.
func twoComponents(base, first, second string) files {
	return tree("components: [a, b]", deployment(base)).
		with("a/kustomization.yaml", component("patches: [{path: p.yaml}]")).with("a/p.yaml", deployment(first)).
		with("b/kustomization.yaml", component("patches: [{path: q.yaml}]")).with("b/q.yaml", deployment(second))
}

// beside lists a resource in an overlay of the tree.
func (f files) beside(resource string) files {
	return f.under("").with("kustomization.yaml", "resources: [base, own.yaml]\n").with("own.yaml", resource)
}

const staleLedger = "reference-stale all.yaml:1: Deployment p-web names Service ledger"

func calls(address string) files {
	return tree("namePrefix: p-", deployment(container("args: ['"+address+"']")), ledger)
}

var _ = DescribeTable("a step that undoes an earlier one", expectCured,
	Entry("namespace, a patched subject", tree("namespace: shop\n"+moveSubject, anySubject),
		"namespace-mismatch kustomization.yaml:3: "+
			"ClusterRoleBinding readers now binds the account default of shop, not that of audit",
		advised("setRoleBindingSubjects: none", rewrite("namespace: shop",
			"transformers: ['{apiVersion: builtin, kind: NamespaceTransformer, "+
				"metadata: {name: n, namespace: shop}, setRoleBindingSubjects: none}']"))),
	Entry("namespace, a patched namespace",
		tree("namespace: shop\n"+jsonPatch("Secret", "{op: add, path: /metadata/namespace, value: audit}"), secret),
		"patch-ineffective kustomization.yaml:3: "+
			"this sets metadata.namespace of Secret shop/tls to audit, but namespace overwrites it",
		rewrite("namespace: shop", "")),
	Entry("replicas, a patched count", tree(scale+"\nreplicas: [{name: web, count: 5}]", deployment("")),
		"patch-ineffective kustomization.yaml:2: "+
			"this sets spec.replicas of Deployment web to 3, but replicas overwrites it with 5",
		rewrite("replicas: [{name: web, count: 5}]", "")),
	Entry("labels, a patched label",
		tree("labels: [{pairs: {tier: a}}]\n"+
			jsonPatch("Secret", "{op: add, path: /metadata/labels, value: {tier: b}}"), secret),
		"patch-ineffective kustomization.yaml:3: this sets metadata.labels.tier of Secret tls to b",
		rewrite("{tier: a}", "{team: a}")),
	Entry("a label, an affinity", tree(appLabel, near("cache"), cache),
		"selector-broken all.yaml:1: "+
			"Deployment web asked for app=cache here, and now selects the pods of Deployment web", otherKey),
	Entry("a label, a policy's peer", tree(appLabel, policy("cache"), deployment(""), cache),
		"selector-broken all.yaml:1: NetworkPolicy web asked for app=cache here", otherKey),
	Entry("a label, a Service's selector", tree(appLabel, service, deployment(""), cache),
		"selector-broken all.yaml:1: Service web asked for app=web here, and now selects the pods of Deployment cache",
		otherKey),
	Entry("a label, an affinity to pods outside the build", tree(liveLabel, near("cache")),
		"selector-broken all.yaml:1: a placement rule of Deployment web now needs the label stage=live",
		rewrite("includeSelectors", "includeTemplates")),
	Entry("a merge, a Secret's type",
		tree(pullSecret, service).under("secretGenerator: [{name: pull, behavior: merge, literals: [a=b]}]"),
		"patch-side-effect kustomization.yaml:2: Secret pull loses type: kubernetes.io/dockerconfigjson",
		rewrite("merge,", "merge, type: kubernetes.io/dockerconfigjson,"), rewrite("merge,", "merge, type: Opaque,")),
	Entry("a merge, immutable",
		tree("configMapGenerator: [{name: m, behavior: merge, literals: [a=b]}]",
			object("v1", "ConfigMap m", "immutable: true")),
		"patch-side-effect kustomization.yaml:2: ConfigMap m loses immutable: true",
		rewrite("merge,", "merge, options: {immutable: true},")),
	Entry("a patch, the only use of a ConfigMap",
		tree(settings, deployment(usesMap("settings"))).patched(deployment(container(usesLogin))),
		"patch-loses-items patch.yaml:1: "+
			"this replaces the whole list of Deployment web, so nothing uses ConfigMap settings",
		rewrite("[{secretRef", "[{configMapRef: {name: settings}}, {secretRef"), rewrite(settings, "")),
	Entry("a patch, an account's pull secret",
		tree(pullSecret, object("v1", "ServiceAccount a", "imagePullSecrets: [{name: pull}]")).
			patched(object("v1", "ServiceAccount a", "imagePullSecrets: [{name: other}]")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of ServiceAccount a, so nothing uses Secret pull",
		rewrite("{name: other}", "{name: pull}, {name: other}")),
	Entry("an add, the entries of envFrom",
		tree(jsonPatch("Site", "{op: add, path: /spec/envFrom, value: [{secretRef: {name: b}}]}"),
			custom("Site s", usesLogin)),
		"patch-loses-items kustomization.yaml:2: "+
			"Site s has /spec/envFrom already, so this add replaces it and drops login",
		rewrite("op: add", "op: replace")),
	Entry("a patch, a claim template's fields",
		tree("", claims("accessModes: [a], resources: {size: 1}")).patched(claims("resources: {size: 9}")),
		"patch-loses-items patch.yaml:1: "+
			"this replaces the whole list of StatefulSet db, so the entry data loses spec.accessModes",
		rewrite("resources: {size: 9}", "accessModes: [a], resources: {size: 9}"),
		advised("mergeBy: [metadata.name]", rewrite("path: patch.yaml", "path: patch.yaml, mergeBy: [metadata.name]"))),
	Entry("a patch, the paths of an Ingress",
		tree("", ingress("host: a, http: {paths: []}")).patched(ingress("host: b")),
		"patch-loses-items patch.yaml:1: this replaces the whole list of Ingress i, so its entry loses http",
		rewrite("host: b", "host: b, http: {paths: []}"),
		byOperation("Ingress", "{op: replace, path: /spec/rules/0/host, value: b}")),
	Entry("a component, another's entry without a key",
		twoComponents("", "tolerations: [{operator: Exists}]", "tolerations: [{key: spot}]"),
		"patch-loses-items b/q.yaml:1: "+
			"this replaces the whole list of Deployment web, and drops what another component added: Exists",
		rewrite("{key: spot}", "{operator: Exists}, {key: spot}")),
	Entry("a label that the pods have already, an affinity",
		tree("labels: [{pairs: {app: web}, includeSelectors: true}]", near("cache")),
		"selector-broken all.yaml:1: Deployment web asked for app=cache here",
		advised("out of selectors", rewrite("includeSelectors", "includeTemplates"))),
	Entry("a component, another's toleration",
		twoComponents("", "tolerations: [{key: gpu}]", "tolerations: [{key: spot}]"),
		"patch-loses-items b/q.yaml:1: "+
			"this replaces the whole list of Deployment web, and drops what another component added: gpu",
		rewrite("patches: [{path: q.yaml}]",
			jsonPatch("Deployment", "{op: add, path: /spec/template/spec/tolerations/-, value: {key: spot}}"))),
	Entry("a component, another's argument",
		twoComponents(container("args: [run]"), container("args: [run, --trace]"), container("args: [run, --tls]")),
		"patch-loses-items b/q.yaml:1: "+
			"this replaces the whole list of Deployment web, and drops what another component added: --trace",
		rewrite("--tls", "--trace, --tls")),
)

var _ = DescribeTable("a reference that a step leaves behind", expectCured,
	Entry("a variable that a merge puts first",
		tree("", withHost).patched(deployment(container("env: ["+readsHost+"]"))),
		"patch-side-effect patch.yaml:1: this puts the variable URL of Deployment web before HOST",
		advised("- name: HOST", rewrite("[{name: URL", "[{name: HOST}, {name: URL"))),
	Entry("a resource outside its base's namespace",
		tree("namespace: shop\n"+settings, deployment(usesMap("settings"))).
			beside(workload("batch/v1", "Job j", usesMap("settings"))),
		"reference-stale own.yaml:1: Job j names ConfigMap settings, which is now settings-",
		advised("namespace: shop", add("namespace: shop"))),
	Entry("a generator in an overlay, whose hash only the overlay's resource gets",
		tree("namespace: shop", deployment(usesMap("settings"))).
			beside(workload("batch/v1", "Job j", usesMap("settings"))).
			with("kustomization.yaml", "resources: [base, own.yaml]\n"+settings+"\n"),
		"reference-stale base/all.yaml:1: Deployment shop/web names ConfigMap settings", add("namespace: shop")),
	Entry("a URL", calls("--to=http://me@ledger/v1"),
		"reference-stale all.yaml:1: Deployment p-web names Service ledger, which is now p-ledger",
		rewrite("@ledger", "@p-ledger")),
	Entry("a host with a port", calls("a:1,ledger:8080"),
		"reference-stale all.yaml:1: Deployment p-web names Service ledger", rewrite("ledger:", "p-ledger:")),
	Entry("a host in a MySQL source name",
		calls("me:pw@tcp(ledger:8080)/a"), staleLedger, rewrite("(ledger", "(p-ledger")),
	Entry("a URL with a query", calls("http://ledger?a=b"), staleLedger, rewrite("//ledger", "//p-ledger")),
	Entry("a URL in a shell's substitution",
		calls("a=$(curl http://ledger:8080)"), staleLedger, rewrite("//ledger", "//p-ledger")),
	Entry("a URL in XML", calls("<to>http://ledger:8080</to>"), staleLedger, rewrite("//ledger", "//p-ledger")),
	Entry("a URL whose port is a variable",
		calls("http://ledger:$(PORT)/a"), staleLedger, rewrite("//ledger", "//p-ledger")),
	Entry("a pod of a Service", calls("db-0.ledger:8080"), staleLedger, rewrite(".ledger", ".p-ledger")),
	Entry("a resource in a base beside the generator's",
		tree("namespace: shop\n"+settings, deployment(usesMap("settings"))).under("").
			with("kustomization.yaml", "resources: [base, job]\n").
			with("job/kustomization.yaml", "resources: [j.yaml]\n").
			with("job/j.yaml", workload("batch/v1", "Job j", usesMap("settings"))),
		"reference-stale job/j.yaml:1: Job j names ConfigMap settings",
		advised("namespace: shop", rewrite("[j.yaml]", "[j.yaml]\nnamespace: shop"))),
	Entry("a host with its namespace, in a ConfigMap",
		tree("namespace: shop\nconfigMapGenerator: [{name: m, literals: ['URL=http://ledger.old:8080']}]",
			object("v1", "Service old/ledger", "spec: {ports: [{port: 8080}]}")),
		"reference-stale kustomization.yaml:3: ConfigMap shop/m-", rewrite("ledger.old", "ledger")),
)

var _ = DescribeTable("what only looks undone or left behind", expectQuiet,
	Entry("a subject that an outer layer patches", tree("namespace: shop", anySubject).under(moveSubject)),
	Entry("a subject patched to the namespace of its base",
		tree("namespace: audit\n"+moveSubject, anySubject).under("namespace: shop")),
	Entry("a base's patched count that an overlay sets",
		tree(scale, deployment("")).under("replicas: [{name: web, count: 5}]")),
	Entry("a patch that agrees with replicas", tree(scale+"\nreplicas: [{name: web, count: 3}]", deployment(""))),
	Entry("an affinity to a workload's own pods", tree(appLabel, near("web"))),
	Entry("a selector that the label fills in",
		tree(appLabel, object("v1", "Service s", "spec: {selector: {app: x}}"), deployment(""))),
	Entry("a Secret replaced by one of other keys",
		tree(pullSecret, service).under("secretGenerator: [{name: pull, behavior: replace, literals: [a=b]}]")),
	Entry("a dropped source that is outside the build",
		tree("", deployment(usesMap("settings"))).patched(deployment(container(usesLogin)))),
	Entry("a dropped source that another uses",
		tree(settings, deployment(usesMap("settings")), workload("batch/v1", "Job j", usesMap("settings"))).
			patched(deployment(container(usesLogin)))),
	Entry("a whole claim template, less one field",
		tree("", claims("accessModes: [a], storageClassName: b")).patched(claims("accessModes: [a]"))),
	Entry("a component that gives another's flag a new value",
		twoComponents(container(""), container("args: [-v=1]"), container("args: [-v=2]"))),
	Entry("a component that replaces the base's list",
		twoComponents("tolerations: [{key: gpu}]", "hostname: a", "tolerations: [{key: spot}]")),
	Entry("a rule that keeps its host and no paths",
		tree("", ingress("host: a, http: {paths: []}")).patched(ingress("host: a"))),
	Entry("an escaped variable",
		tree("", withHost).patched(deployment(container("env: [{name: URL, value: $$(HOST)}]")))),
	Entry("a variable that is not in the list",
		tree("", withHost).patched(deployment(container("env: [{name: URL, value: $(PORT)}]")))),
	Entry("a namesake of a used ConfigMap, in a namespace of its own",
		tree("namespace: shop\n"+settings, deployment(usesMap("settings"))).
			beside(workload("batch/v1", "Job other/j", usesMap("settings")))),
	Entry("an image, a bucket and an outside host",
		calls("ledger:7 s3://ledger/a https://ledger.com http://ledger.example.com:8080")),
	Entry("a host in a comment", calls("a=b # or http://ledger:8080")),
	Entry("a host in a description",
		tree("namePrefix: p-", custom("Site s", "description: 'see http://ledger'"), ledger)),
	Entry("a user with a Service's name", calls("redis://ledger:$(PW)@a redis://ledger:<pw>@a redis://ledger:a#b@a")),
	Entry("a host that a variable completes", calls("http://$(PREFIX)ledger:8080 ${P}ledger:8080 http://ledger$(S)")),
	Entry("a Secret's stringData replaced by other keys",
		tree("secretGenerator: [{name: s, behavior: replace, literals: [token=b]}]",
			object("v1", "Secret s", "type: kubernetes.io/basic-auth, stringData: {username: a}"))),
	Entry("a host that is in use again", calls("http://ledger:8080").beside(ledger)),
)

var _ = Describe("a value that a base has copied", func() {
	const changeMode = "configMapGenerator: [{name: settings, behavior: merge, literals: [MODE=test]}]"
	base := tree(settings+"\n"+copiesMode, custom("Site s", "mode: unset"))
	results := func(f files) []string { return summary(f.buildWith(engine.Options{}).Results) }

	It("gets an info when an overlay changes its source", func() {
		Expect(results(base.under(changeMode))).
			To(ConsistOf(HavePrefix("replacement-stale base/kustomization.yaml:3: Site s keeps")))
	})
	It("is not if the overlay copies it again, sets the target, or changes another key", func() {
		Expect(results(base.under(changeMode + "\n" + copiesMode))).To(BeEmpty())
		Expect(results(base.under(changeMode).patched(custom("Site s", "mode: own")))).To(BeEmpty())
		Expect(results(base.under("configMapGenerator: [{name: settings, behavior: merge, literals: [A=b]}]"))).
			To(BeEmpty())
	})
})

var _ = It("does not let inferReferences rewrite a host that is only likely to be a Service", func() {
	output := calls("http://ledger:8080").under("inferReferences: true").buildWith(engine.Options{})
	Expect(printed(output)).To(ContainSubstring("http://ledger:8080"))
})
