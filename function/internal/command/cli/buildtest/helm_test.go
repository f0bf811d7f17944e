package buildtest_test

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/api/types"

	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

var _ = Describe("a build with a chart", func() {
	BeforeEach(func() { Need("helm") })
	chart := merged(Chart("app/charts/app"), Tree{
		"app/mine.yaml":                       "size: mine\nflag: yes\nbig: 12345678901\nlist: [{name: a}]\ngone: null\n",
		"app/charts/app/crds/crd.yaml":        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: a.example.com\n",
		"app/charts/app/templates/hook.yaml":  ConfigMap("hook") + "  annotations: {helm.sh/hook: test}\n",
		"app/charts/app/templates/other.yaml": ConfigMap("other") + "  namespace: elsewhere\n",
		"app/charts/app/templates/web.yaml":   deployment,
	})
	const inline = "valuesInline: {size: inline, on: off, count: 1000000, ratio: 0.50, text: '010', limits: {cpu: null}, list: [{name: b}]}"

	DescribeTable("is kustomize's, also when packed",
		func(kustomization string) {
			enter(chart, Tree{"app/kustomization.yaml": kustomization})
			agree("app", "--enable-helm")
		},
		Entry("with its own values", "helmCharts: [{name: app}]"),
		Entry("with inline values", "helmCharts: [{name: app, releaseName: a, valuesFile: mine.yaml, "+inline+"}]"),
		Entry("with the file winning", "helmCharts: [{name: app, valuesFile: mine.yaml, valuesMerge: merge, "+inline+"}]"),
		Entry("with inline values alone", "helmCharts: [{name: app, valuesMerge: replace, additionalValuesFiles: [charts/app/large.yaml], "+inline+"}]"),
		Entry("with every switch", "helmCharts: [{name: app, nameTemplate: b, namespace: c, includeCRDs: true, skipTests: true, skipHooks: true, "+
			"kubeVersion: 1.29.0, apiVersions: [a/v1], debug: true, devel: true}]"),
		Entry("in the layer's namespace, patched, with a generated name", `
namespace: prod
namePrefix: p-
helmCharts: [{name: app, releaseName: a}]
configMapGenerator: [{name: settings, literals: [a=b]}]
patches:
- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}'`),
		Entry("with origins", "buildMetadata: [originAnnotations]\nhelmCharts: [{name: app}]"),
		Entry("in its older form", "helmChartInflationGenerator: [{chartName: app, releaseName: a, chartHome: charts, valuesLocal: {size: old}}]"),
		Entry("as a generator", `
generators:
- |
  {apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: app, chartHome: charts, valuesInline: {on: "off", size: yes}}`),
	)

	DescribeTable("passes on values that aliases and << share, as kustomize does",
		func(settings string) {
			enter(Chart("charts/app"), Tree{
				"charts/app/values.yaml": "base: &base {debug: no, size: 010, list: &list [on, 1e3]}\nworker:\n  <<: *base\n  memory: 2\ncopy: *base\nitems: *list\n",
				"kustomization.yaml":     "helmCharts: [{name: app, releaseName: a, " + settings + "}]",
			})
			agree(".", "--enable-helm")
		},
		Entry(nil, "valuesInline: {other: 1}"),
		Entry(nil, "valuesInline: {other: 1}, valuesMerge: merge"),
		Entry(nil, "valuesInline: {worker: {debug: inline}, copy: {more: 1}}"),
		Entry(nil, "valuesInline: {base: {debug: inline}}"),
		Entry(nil, "valuesInline: {a: &a {debug: no}, worker: {<<: *a}}"),
	)

	It("gives a base the namespace of each overlay", func() {
		enter(chart, Tree{
			"app/kustomization.yaml": "helmCharts: [{name: app, releaseName: a, skipHooks: true}]",
			"one/kustomization.yaml": "{namespace: one, namePrefix: one-, resources: [../app]}",
			"two/kustomization.yaml": "{namespace: two, namePrefix: two-, resources: [../app]}",
			"all/kustomization.yaml": "resources: [../one, ../two]",
		})
		agree("all", "--enable-helm")
	})

	It("takes versions from the flags for a chart that has none", func() {
		enter(Chart("charts/app"), Tree{"kustomization.yaml": "helmCharts: [{name: app, releaseName: a}, {name: app, releaseName: b, kubeVersion: 1.28.0}]"})
		Expect(succeeding("", "build", "--enable-helm", "--helm-kube-version=1.27.0")).
			To(Equal(kustomize(".", func(config *types.PluginConfig) { config.HelmConfig.KubeVersion = "1.27.0" })))
	})

	It("pulls it as kustomize does", func() {
		enter(Tree{"kustomization.yaml": "helmCharts: [{name: app, version: 1.2.3, repo: '" + ServeChart() + "'}]"})
		want := kustomize(".")
		Expect(os.RemoveAll("charts")).To(Succeed())
		Expect(unpacked(".", "--enable-helm")).To(Equal(want))
		Expect("charts/app-1.2.3/app/Chart.yaml").To(BeARegularFile())
	})

	It("lets a later entry use the chart that an earlier one pulls", func() {
		enter(Tree{"kustomization.yaml": "helmCharts: [{name: app, releaseName: a, repo: '" + ServeChart() + "'}, {name: app, releaseName: b}]"})
		agree(".", "--enable-helm")
	})

	It("shows a new version in diff, and keeps only the work tree's chart", func() {
		charts := Tree{
			"web/Chart.yaml":         "{apiVersion: v2, name: web, version: 1.0.0}",
			"web/values.yaml":        "{}",
			"web/templates/map.yaml": ConfigMap("web") + "data: {version: v{{ .Chart.Version }}}",
		}.Write()
		Run(charts, "helm", "package", "web")
		Run(charts, "helm", "package", "web", "--version", "2.0.0")
		Run(charts, "helm", "repo", "index", ".")
		url := Serve(http.FileServer(http.Dir(charts)))
		const entry = "helmCharts: [{name: web, releaseName: web, repo: %q, version: %s}]"
		clone(layer(entry, url, "1.0.0"))

		Expect(diffOf(layer(entry, url, "2.0.0"))).To(ContainSubstring("-     v1.0.0\n+     v2.0.0\n"))
		Expect(filepath.Glob("charts/*")).To(ConsistOf("charts/web-2.0.0"))
	})

	It("takes it from a remote layer, which may pull another", func() {
		repo := NewRepository(merged(Chart("base/charts/app"), Tree{"base/kustomization.yaml": "helmCharts: [{name: app, releaseName: a}, " +
			"{name: app, releaseName: b, version: 1.2.3, valuesFile: charts/app-1.2.3/app/large.yaml, repo: '" + ServeChart() + "'}]"}))
		enter(Tree{"kustomization.yaml": "namespace: prod\nresources: ['" + repo.URL() + "//base']"})
		agree(".", "--enable-helm")
	})
})

var _ = It("renders a kustomization's charts at the same time, and keeps their order", func() {
	DeferCleanup(runtime.GOMAXPROCS, runtime.GOMAXPROCS(2))
	enter(Chart("charts/a"), Chart("charts/b"), Tree{
		"kustomization.yaml": "helmCharts: [{name: a, releaseName: first}, {name: b, releaseName: second}]",
		// The first release ends only once the second has, and gives up after a minute.
		"helm": `#!/bin/sh
echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: $2}}"
touch "$2.done"
for i in $(seq 600); do test -e second.done && exit; sleep 0.1; done
exit 1`,
	})
	Expect(succeeding("", "build", "--enable-helm", "--helm-command=./helm", "--reorder=none")).To(Equal(ConfigMap("first") + "---\n" + ConfigMap("second")))
})
