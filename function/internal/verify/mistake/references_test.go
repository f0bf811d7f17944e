package mistake_test

import (
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
)

const (
	settings = "configMapGenerator: [{name: settings, literals: [MODE=live]}]"
	istio    = "networking.istio.io/v1"
	cloudIAM = "iam.cnrm.cloud.google.com/v1beta1"
	rbac     = "rbac.authorization.k8s.io/v1"
)

var (
	infer    = add("inferReferences: true")
	secret   = object("v1", "Secret tls", "")
	readsKey = container("env: [{name: K, valueFrom: {secretKeyRef: {name: tls, key: k}}}]")
)

func usesMap(name string) string { return container("envFrom: [{configMapRef: {name: " + name + "}}]") }

func binding(subject string) string {
	return object(rbac, "ClusterRoleBinding readers", "subjects: [{kind: ServiceAccount, "+subject+"}]")
}

var _ = DescribeTable("a reference that is left behind", expectCured,
	Entry("in a pod spec of a custom kind", tree(settings, rollout(usesMap("settings"))),
		"reference-stale all.yaml:1: Rollout web names ConfigMap settings, which is now settings-", configure, infer),
	Entry("beside a kind", tree("namePrefix: p-", custom("Scaler s", "target: {kind: Deployment, name: web}"), deployment("")),
		"reference-stale all.yaml:1: Scaler p-s names Deployment web, which is now p-web", configure, infer),
	Entry("under a key that ends in a kind", tree("nameSuffix: -eu", custom("Site s", "tlsSecretName: tls"), secret),
		"reference-stale all.yaml:1: Site s-eu names Secret tls", configure, infer),
	Entry("in a list of names", tree("namePrefix: p-", custom("Site s", "secrets: [other, tls]"), secret),
		"reference-stale all.yaml:1: Site p-s names Secret tls", configure, infer),
	Entry("to a class", tree("namePrefix: p-", object("networking.k8s.io/v1", "Ingress i", "spec: {ingressClassName: edge}"), object("networking.k8s.io/v1", "IngressClass edge", "")),
		"reference-stale all.yaml:1: Ingress p-i names IngressClass edge", configure, infer),
	Entry("under a key whose API defines its kind", tree("namePrefix: p-", custom("Route r", "rules: [{backendRefs: [{name: web}]}]"), service),
		"reference-stale all.yaml:1: Route p-r names Service web", configure, infer),
	Entry("to a custom kind", tree("namePrefix: p-", custom("Site s", "issuerRef: {name: ca}"), custom("Issuer ca", "")),
		"reference-stale all.yaml:1: Site p-s names Issuer ca", configure, infer),
	Entry("in a rule of a Role", tree("namePrefix: p-", object(rbac, "Role r", "rules: [{resources: [deployments/scale], resourceNames: [web]}]"), deployment("")),
		"reference-stale all.yaml:1: Role p-r names Deployment web", configure, infer),
	Entry("by a move", tree("namespace: shop", custom("Site old/s", "secretRef: {name: tls, namespace: old}"), object("v1", "Secret old/tls", "")),
		"reference-stale all.yaml:1: Site shop/s names Secret old/tls, which is now shop/tls", configure, infer),
	Entry("in a host name", tree("namespace: shop\nnamePrefix: p-", custom("Site s", "url: 'http://web.shop.svc:80'"), service),
		"reference-stale all.yaml:1: Site shop/p-s names Service shop/web, which is now shop/p-web", infer,
		add("replacements: [{source: {kind: Service}, targets: [{select: {kind: Site}, fieldPaths: [spec.url], options: {delimiter: .}}]}]")),
	Entry("in a declared field that the references step passes over",
		tree("namePrefix: p-\nconfigurations: [refs.yaml]", custom("Site shop/s", "signedBy: ca"), custom("Authority ca", "")).
			with("refs.yaml", "nameReference: [{kind: Authority, fieldSpecs: [{kind: Site, path: spec/signedBy}]}]"),
		"reference-stale all.yaml:1: Site shop/p-s names Authority ca", infer,
		add("replacements: [{source: {kind: Authority}, targets: [{select: {kind: Site}, fieldPaths: [spec.signedBy]}]}]")),
	Entry("by a generator in another namespace", tree("namespace: shop", deployment(usesMap("settings"))).under(settings),
		"reference-stale base/all.yaml:1: Deployment shop/web names ConfigMap settings", rewrite("{name: settings, literals", "{name: settings, namespace: shop, literals")),
	Entry("in a map of a name and a key", tree(settings, custom("Monitor m", "basicAuth: {username: {name: settings, key: MODE}}")),
		"reference-stale all.yaml:1: Monitor m names ConfigMap settings, which is now settings-", configure, infer),
	Entry("beside a key, under a key that names no kind", tree("secretGenerator: [{name: login, literals: [a=b]}]", custom("Auth a", "secretTargetRef: [{name: login, key: a}]")),
		"reference-stale all.yaml:1: Auth a names Secret login", configure, infer),
	Entry("to a Service, beside its port", tree("namePrefix: p-", custom("Route r", "backend: {serviceName: web, servicePort: 80}"), service),
		"reference-stale all.yaml:1: Route p-r names Service web", configure, infer),
	Entry("to a VirtualService, not the Service of its name", tree("namePrefix: p-", custom("Rollout r", "virtualService: {name: web}"), service, object(istio, "VirtualService web", "")),
		"reference-stale all.yaml:1: Rollout p-r names VirtualService web", configure, infer),
	Entry("to a DestinationRule", tree("namePrefix: p-", custom("Rollout r", "destinationRule: {name: web}"), object(istio, "DestinationRule web", "")),
		"reference-stale all.yaml:1: Rollout p-r names DestinationRule web", configure, infer),
	Entry("to an AnalysisTemplate", tree("namePrefix: p-", custom("Rollout r", "templates: [{templateName: rate}]"), custom("AnalysisTemplate rate", "")),
		"reference-stale all.yaml:1: Rollout p-r names AnalysisTemplate rate", configure, infer),
	Entry("to an Ingress", tree("namePrefix: p-", custom("Rollout r", "stableIngress: web"), object("networking.k8s.io/v1", "Ingress web", "")),
		"reference-stale all.yaml:1: Rollout p-r names Ingress web", configure, infer),
	Entry("to a Middleware", tree("namePrefix: p-", custom("Route r", "middlewares: [{name: auth}]"), custom("Middleware auth", "")),
		"reference-stale all.yaml:1: Route p-r names Middleware auth", configure, infer),
	Entry("to a gateway with its namespace", tree("namePrefix: p-", custom("Route shop/r", "gateways: [shop/edge]"), object(istio, "Gateway shop/edge", "")),
		"reference-stale all.yaml:1: Route shop/p-r names Gateway shop/edge, which is now shop/p-edge", infer),
	Entry("in an annotation", tree("namePrefix: p-", object("cert-manager.io/v1", "Issuer ca", ""),
		"{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i, annotations: {cert-manager.io/issuer: ca}}}"),
		"reference-stale all.yaml:3: Ingress p-i names Issuer ca", configure, infer),
	Entry("to a kind of a cloud's own API", tree("namePrefix: p-", object(cloudIAM, "IAMPolicyMember m", "spec: {serviceAccountRef: {name: app}}"), object(cloudIAM, "IAMServiceAccount app", "")),
		"reference-stale all.yaml:1: IAMPolicyMember p-m names IAMServiceAccount app", configure, infer),
	Entry("to the Secret of an ExternalSecret", tree("namePrefix: p-", custom("Site s", "secretName: db"), custom("ExternalSecret db", "refreshInterval: 1h")),
		"reference-stale all.yaml:1: Site p-s names Secret db, which is now p-db", infer, advised("spec.target.name: db", rewrite("refreshInterval: 1h", "target: {name: db}"))),
	Entry("to the Secret of a SealedSecret", tree("namePrefix: p-", custom("Site s", "secretName: db"), custom("SealedSecret db", "")),
		"reference-stale all.yaml:1: Site p-s names Secret db, which is now p-db", infer,
		advised("keep the SealedSecret from the rename", add("exempt: [{target: {kind: SealedSecret}, from: [namePrefix]}]"))),
	Entry("in one entry, though a patch has corrected another", tree("namePrefix: p-\n"+jsonPatch("Site", "{op: replace, path: /spec/secrets/0, value: p-tls}"), custom("Site s", "secrets: [tls, tls]"), secret),
		"reference-stale all.yaml:1: Site p-s names Secret tls", configure, infer),
	Entry("to a resource with no namespace, from one that has one", tree("namePrefix: p-", custom("Site shop/s", "issuerRef: {kind: ClusterIssuer, name: ca}"), custom("ClusterIssuer ca", "")),
		"reference-stale all.yaml:1: Site shop/p-s names ClusterIssuer ca", infer,
		advised("with a replacement", add("replacements: [{source: {kind: ClusterIssuer}, targets: [{select: {kind: Site}, fieldPaths: [spec.issuerRef.name]}]}]"))),
	Entry("by a generator that is moved, from a resource that is exempt", tree("namespace: shop\n"+settings+"\nexempt: [{target: {kind: Deployment}, from: [namespace]}]", deployment(usesMap("settings"))),
		"reference-stale all.yaml:1: Deployment web names ConfigMap settings",
		advised("exempt ConfigMap settings from namespace too", rewrite("kind: Deployment}", "kind: Deployment|ConfigMap}"))),
	Entry("an image", tree("images: [{name: web, newTag: '2'}]", custom("Flow f", "steps: [{image: web:1}]"), deployment(container(""))),
		"image-stale all.yaml:1: Flow f keeps the image web:1, which is web:2 elsewhere", configure),
)

var _ = DescribeTable("a reference that does not hold", expectCured,
	Entry("reads a missing key", tree(settings, deployment(container("env: [{name: M, valueFrom: {configMapKeyRef: {name: settings, key: MOOD}}}]"))),
		"reference-broken all.yaml:1: Deployment web reads the key MOOD", accept, rewrite("key: MOOD", "key: MOOD, optional: true"), rewrite("MODE=live", "MOOD=good")),
	Entry("mounts a missing key", tree(settings, deployment("volumes: [{name: v, configMap: {name: settings, items: [{key: app.conf}]}}]")),
		"reference-broken all.yaml:1: Deployment web reads the key app.conf", rewrite("MODE=live", "app.conf=x")),
	Entry("takes values from a missing key", tree("generatorOptions: {disableNameSuffixHash: true}\n"+settings, custom("HelmRelease h", "valuesFrom: [{kind: ConfigMap, name: settings, valuesKey: MOOD}]")),
		"reference-broken all.yaml:1: HelmRelease h reads the key MOOD", accept),
	Entry("has two letters swapped", tree(settings, deployment(usesMap("stetings"))),
		"reference-broken all.yaml:1: Deployment web names ConfigMap stetings", accept),
	Entry("is a subject that stays behind", tree("namespace: shop", binding("name: web, namespace: old"), object("v1", "ServiceAccount web", "")),
		"namespace-mismatch all.yaml:1: ClusterRoleBinding readers binds ServiceAccount old/web", rewrite(", namespace: old", "")),
	Entry("is a subject that is pulled along", tree("namespace: shop", binding("name: default, namespace: audit")),
		"namespace-mismatch all.yaml:1: ClusterRoleBinding readers now binds the account default of shop",
		rewrite("namespace: shop", "transformers: ['{apiVersion: builtin, kind: NamespaceTransformer, metadata: {name: n, namespace: shop}, setRoleBindingSubjects: none}']")),
)

var _ = DescribeTable("what only looks like a broken reference", expectQuiet,
	Entry("an external resource", tree("namePrefix: p-", rollout(usesMap("settings")))),
	Entry("a label, a port and a role outside the cluster", tree("namePrefix: p-", service, object(rbac, "Role web", ""),
		custom("Site s", "labels: {service: web}, ports: [{name: web}], roleName: web"))),
	Entry("a name that a resource gives to something else", tree("namePrefix: p-", custom("HelmRelease web", "releaseName: web, serviceName: web"), custom("Service db", "serviceName: db"))),
	Entry("a resource of another group", tree("namePrefix: p-", service, custom("Site s", "ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: web}"))),
	Entry("a namesake in another namespace", tree("namePrefix: p-", object("v1", "Secret east/tls", ""), custom("Site west/s", "secretName: tls"))),
	Entry("a name that is in use again", tree("namePrefix: p-", secret).under("").
		with("kustomization.yaml", "resources: [base, own.yaml]").with("own.yaml", secret+"\n---\n"+custom("Site s", "secretName: tls"))),
	Entry("a local-config stand-in", tree("namePrefix: p-", custom("Site s", "secretName: tls"),
		"{apiVersion: v1, kind: Secret, metadata: {name: tls, annotations: {config.kubernetes.io/local-config: 'true'}}}")),
	Entry("a Secret that a controller fills", tree("", secret, deployment(container("env: [{name: K, valueFrom: {secretKeyRef: {name: tls, key: k}}}]")))),
	Entry("one of a series", tree("configMapGenerator: [{name: zone-a}, {name: shard1}]",
		deployment(container("envFrom: [{configMapRef: {name: zone-b}}, {configMapRef: {name: shard2}}]")))),
	Entry("a name near a map that is used", tree(settings, deployment(container("envFrom: [{configMapRef: {name: settings}}, {configMapRef: {name: setting}}]")))),
	Entry("another team's account of the same name", tree("namespace: shop", object("v1", "ServiceAccount web", ""),
		binding("name: web, namespace: other}, {kind: ServiceAccount, name: web"))),
	Entry("the default account of the build's own namespace", tree("namespace: shop", binding("name: default, namespace: old"), object("v1", "Secret old/tls", ""))),
	Entry("what a program calls itself", tree("namePrefix: p-", service, deployment(container("readinessProbe: {grpc: {port: 80, service: web}}")),
		custom("Release r", "service: web, tracing: {serviceName: web}"))),
	Entry("a name and a key that the Secret of that name lacks", tree("namePrefix: p-", object("v1", "Secret db", "stringData: {a: b}"), custom("Site s", "vault: {name: db, key: password}"))),
	Entry("a cloud's service account", tree("namePrefix: p-", object("v1", "ServiceAccount app", ""), object(cloudIAM, "IAMPolicyMember m", "spec: {serviceAccountRef: {name: app}}"))),
	Entry("a Secret of another group", tree("namePrefix: p-", custom("Secret tls", ""), custom("Site s", "secretName: tls"))),
	Entry("a rule for another group", tree("namePrefix: p-", service, object(rbac, "Role r", "rules: [{apiGroups: [serving.knative.dev], resources: [services], resourceNames: [web]}]"))),
	Entry("a template for a namespace", tree("namePrefix: p-", secret, custom("Policy p", "generate: {kind: Secret, name: tls, namespace: '{{request.name}}'}"))),
	Entry("the former name beside the present one", tree("nameSuffix: -canary", service).under("").
		with("kustomization.yaml", "resources: [base, own.yaml]").with("own.yaml", custom("Route r", "backendRefs: [{name: web}, {name: web-canary}]"))),
	Entry("the former host beside the present one", tree("namespace: test", object("v1", "Service live/db", ""), custom("Copy c", "command: copy db.live.svc db.test.svc"))),
	Entry("a key that an ExternalSecret merges in", tree("", object("v1", "Secret tls", "stringData: {a: b}"), custom("ExternalSecret e", "target: {name: tls}"), deployment(readsKey))),
	Entry("a key that a stub has yet to get", tree("", object("v1", "Secret tls", "data: {tls.crt: ''}"), deployment(readsKey))),
	Entry("a Secret that an ExternalSecret names itself", tree("namePrefix: p-", custom("ExternalSecret db", "target: {name: db}"), custom("Site s", "secretName: db"))),
	Entry("a repository beside its tag", tree("images: [{name: web, newTag: '2'}]", custom("Release r", "image: web, imageTag: '2'"), deployment(container("")))),
	Entry("an image that a later patch pins", tree("images: [{name: web, newTag: '2'}]", custom("Flow f", "image: web:1"), deployment(container(""))).
		under(jsonPatch("Flow", "{op: replace, path: /spec/image, value: web:0}"))),
)

var _ = Describe("a cure for one entry of a list", func() {
	// cured applies the replacement that the only warning spells out.
	cured := func(f files, source, kind string) string {
		GinkgoHelper()
		warnings := f.warnings()
		Expect(warnings).To(HaveLen(1))
		path := regexp.MustCompile(`into (\S+) with a replacement`).FindStringSubmatch(warnings[0].Help())
		Expect(path).NotTo(BeNil(), warnings[0].Help())
		f = add("replacements: [{source: "+source+", targets: [{select: {kind: "+kind+"}, fieldPaths: ['"+path[1]+"']}]}]")(f, warnings[0])
		expectQuiet(f)
		return printed(f.buildWith(engine.Options{}))
	}

	It("leaves a namesake of another kind alone", func() {
		f := tree(settings, custom("Release r", "valuesFrom: [{kind: Secret, name: settings}, {kind: ConfigMap, name: settings}]"))
		Expect(cured(f, "{kind: ConfigMap}", "Release")).To(ContainSubstring("- kind: Secret\n    name: settings\n  - kind: ConfigMap\n    name: settings-7td2c72bg8\n"))
	})

	It("leaves the other variables alone", func() {
		f := tree("images: [{name: web, newTag: '2'}]", deployment(container("env: [{name: HOST, value: 'web:80'}, {name: AGENT_IMAGE, value: 'web:1'}]")))
		Expect(cured(f, "{kind: Deployment, fieldPath: spec.template.spec.containers.0.image}", "Deployment")).
			To(ContainSubstring("value: web:80\n        - name: AGENT_IMAGE\n          value: web:2\n"))
	})
})

var _ = Describe("inferReferences", func() {
	site := custom("Site s", "secretName: tls")

	It("leaves the service of a gRPC probe alone", func() {
		f := tree("inferReferences: true\nnamePrefix: p-", service, deployment(container("readinessProbe: {grpc: {port: 80, service: web}}")))
		Expect(printed(f.buildWith(engine.Options{}))).To(ContainSubstring("service: web\n"))
	})

	It("follows the renames of outer layers, in that layer's resources only", func() {
		f := tree("inferReferences: true", site, secret).under("")
		f = f.with("kustomization.yaml", "resources: [base, own.yaml]\nnamePrefix: p-").with("own.yaml", custom("Site own", "secretName: tls"))
		Expect(printed(f.buildWith(engine.Options{}))).To(ContainSubstring("name: p-s\nspec:\n  secretName: p-tls\n"))
		Expect(summary(f.warnings())).To(ConsistOf(HavePrefix("reference-stale own.yaml:1")))
	})

	It("binds each use of a base to its own resources", func() {
		f := tree("inferReferences: true", site, secret).under("").with("kustomization.yaml", "resources: [base, a, b]").
			with("a/kustomization.yaml", "resources: [../base]\nnamePrefix: a-").with("b/kustomization.yaml", "resources: [../base]\nnamePrefix: b-")
		Expect(printed(f.buildWith(engine.Options{}))).To(And(
			ContainSubstring("name: s\nspec:\n  secretName: tls\n"),
			ContainSubstring("name: a-s\nspec:\n  secretName: a-tls\n"),
			ContainSubstring("name: b-s\nspec:\n  secretName: b-tls\n"),
		))
	})

	It("changes each name within a text, and nothing that shares a node with a reference", func() {
		f := tree("inferReferences: true\nnamePrefix: p-\nnamespace: new", object("v1", "Secret old/a", ""), object("v1", "Secret old/ab", ""),
			"{apiVersion: example.com/v1, kind: Site, spec: {title: &name a, secretName: *name}, metadata: {name: s, annotations: "+
				"{config.kubernetes.io/depends-on: '/namespaces/old/Secret/ab, /namespaces/old/Secret/a,/namespaces/old/Secret/other'}}}")
		Expect(printed(f.buildWith(engine.Options{}))).To(And(
			ContainSubstring("/namespaces/new/Secret/p-ab, /namespaces/new/Secret/p-a,/namespaces/old/Secret/other\n"),
			ContainSubstring("secretName: p-a\n  title: a\n"),
		))
	})

	It("is a difference from kustomize", func() {
		Expect(summary(tree("inferReferences: true", site).buildWith(engine.Options{}).Results)).
			To(ConsistOf(HavePrefix("kustomize-differs kustomization.yaml:2")))
	})
})

var _ = Describe("a build that kustomize finishes", func() {
	unfinished := engine.Options{KustomizeFinishes: true}

	It("says nothing of the references that await a hash", func() {
		Expect(tree(settings, deployment(usesMap("settings"))).buildWith(unfinished).Results).To(BeEmpty())
	})

	It("gives only an info on a stale reference, which kustomize may yet update", func() {
		Expect(tree("namePrefix: p-", custom("Site s", "secretName: tls"), secret).buildWith(unfinished).Results).
			To(ConsistOf(And(HaveField("Code", report.ReferenceStale), HaveField("Severity", report.Info))))
	})

	It("adds the hashes that inferred references need", func() {
		Expect(printed(tree(settings+"\ninferReferences: true", rollout(usesMap("settings"))).buildWith(unfinished))).
			To(ContainSubstring("configMapRef:\n            name: settings-7td2c72bg8\n"))
	})
})
