package helm

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/chartrepo"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const probe = `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Chart.Name }}}
data:
  version: {{ .Chart.Version }}
  values: {{ omit .Values "global" | toJson | quote }}
  cluster: {{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "a.example/v1/B" }}
`

func tree(text string) *node.Node {
	docs, _ := node.Parse(&report.File{Text: []byte(text)})
	return docs[0]
}

var _ = Describe("a release", func() {
	var (
		top, tools string
		options    Options
		offline    bool
		web        helmchart.Release
	)
	BeforeEach(func() {
		top = Tree{
			"web/Chart.yaml":           "{apiVersion: v2, name: web, version: 1.0.0}",
			"web/values.yaml":          "{size: 1, debug: true}",
			"web/templates/probe.yaml": probe,
		}.Write()
		tools = Tree{"helm": "#!/bin/sh\necho \"$1\" >>\"$0.log\"\nexec '" + Need("helm") + "' \"$@\"\n"}.Write()
		options, offline = Options{Enabled: true, Command: filepath.Join(tools, "helm")}, false
		web = helmchart.Release{Name: "shop", Path: "./web"}
	})
	// render is a new run, with the cache of the earlier ones.
	render := func() (*source.Rendered, error) {
		loader := source.NewLoader(source.Disk(top), source.Options{Inflater: &Inflater{
			Options:      options,
			Network:      &fetch.Network{CacheDir: filepath.Join(tools, "cache"), Offline: offline},
			Repositories: &chartrepo.Client{},
			Cluster:      func() Cluster { return Cluster{Version: "1.33.0", APIVersions: []string{"a.example/v1/B"}} },
		}})
		defer loader.Close()
		dir, err := loader.Root(".")
		Expect(err).NotTo(HaveOccurred())
		return dir.Render(web)
	}
	// saw returns a field of the probe of a chart, or the error.
	saw := func(chart, key string) string {
		rendered, err := render()
		if err != nil {
			return Told(err)
		}
		for _, doc := range rendered.Documents {
			if doc.Get("metadata", "name").Text() == chart {
				return doc.Get("data", key).Text()
			}
		}
		return "absent"
	}
	renderings := func() int {
		log, _ := os.ReadFile(filepath.Join(tools, "helm.log"))
		return strings.Count(string(log), "template")
	}
	dependOn := func(dependency string) {
		chart := "{apiVersion: v2, name: web, version: 1.0.0, dependencies: [" + dependency + "]}"
		Tree{"web/Chart.yaml": chart}.WriteTo(top)
	}

	It("sees its cluster, and its values in order", func() {
		web.Values = []helmchart.Values{{Tree: tree("{size: 2, zone: a}")}, {Tree: tree("{size: 3, debug: null}")}}
		web.SetString = []string{"zone=7"}
		Expect(saw("web", "values")).To(MatchJSON(`{"size": 3, "zone": "7"}`))
		Expect(saw("web", "cluster")).To(Equal("33-true"))
		Expect(renderings()).To(Equal(1))
	})

	It("replaces the chart's defaults and its build metadata", func() {
		Tree{"large.yaml": "{size: 9, db: {a: 1}}", "web/prod.yaml": "db: {b: 2}"}.WriteTo(top)
		web.BuildMetadata = "4"
		web.Defaults = []helmchart.Values{
			{File: "./large.yaml"}, {File: "prod.yaml", InChart: true}, {File: "later.yaml", Optional: true},
		}
		Expect(saw("web", "values")).To(MatchJSON(`{"size": 9, "db": {"a": 1, "b": 2}}`))
		Expect(saw("web", "version")).To(Equal("1.0.0+4"))
		web.Defaults[2].Optional = false
		Expect(saw("web", "values")).To(HavePrefix("file-missing: later.yaml does not exist"))
	})

	DescribeTable("is rendered again after a change", func(change func()) {
		Expect(render()).Error().NotTo(HaveOccurred())
		change()
		Expect(render()).Error().NotTo(HaveOccurred())
		Expect(renderings()).To(Equal(2))
	},
		Entry("to a file of the chart", func() { Tree{"web/files/a": "a"}.WriteTo(top) }),
		Entry("to its values", func() { web.Values = []helmchart.Values{{Tree: tree("size: 2")}} }),
		Entry("to its parameters", func() { web.Set = []string{"size=2"} }),
		Entry("to its namespace", func() { web.Namespace = "shop" }),
		Entry("to its version", func() { web.BuildMetadata = "2" }),
		Entry("to the cluster", func() { web.KubeVersion = "1.34.0" }),
		Entry("to helm", func() { Expect(os.Chtimes(options.Command, time.Time{}, time.Unix(1, 0))).To(Succeed()) }),
	)

	It("gets a dependency from the repository, if its version fits", func() {
		Tree{
			"db/Chart.yaml":           "{apiVersion: v2, name: db, version: 0.3.0}",
			"db/templates/probe.yaml": probe,
		}.WriteTo(top)
		dependOn(`{name: db, alias: store, version: 0.x, repository: "file://../db"}`)
		Expect(saw("store", "version")).To(Equal("0.3.0"))
		Expect(filepath.Join(top, "web", "charts")).NotTo(BeAnExistingFile())
		dependOn(`{name: db, version: 1.x, repository: "file://../db"}`)
		Expect(saw("db", "version")).To(ContainSubstring("the chart db has the version 0.3.0, where 1.x is needed"))
	})

	It("gets a remote dependency at the version of its lock file, and then works offline", func() {
		served := Tree{"index.yaml": "apiVersion: v1\nentries:\n  db:\n" +
			"  - {version: 0.4.0, urls: [gone.tgz]}\n  - {version: 0.3.0, urls: [db.tgz]}\n"}
		served["db.tgz"] = string(packed(chartFiles{
			"Chart.yaml": []byte("{apiVersion: v2, name: db, version: 0.3.0}"), "templates/probe.yaml": []byte(probe),
		}))
		url := Serve(http.FileServer(http.Dir(served.Write())))
		dependOn(`{name: db, version: 0.x, repository: "` + url + `"}`)
		Expect(saw("db", "version")).
			To(MatchRegexp(`^remote-failed: the chart db .* 404 .*the chart web depends on db`))
		Tree{"web/Chart.lock": `dependencies: [{name: db, version: 0.3.0, repository: "` + url + `"}]`}.WriteTo(top)
		Expect(saw("db", "version")).To(Equal("0.3.0"))
		offline, web.Name = true, "other"
		Expect(saw("db", "version")).To(Equal("0.3.0"))
	})

	It("keeps a secret value out of helm's error, and marks it in the output", func() {
		web.Values = []helmchart.Values{{Tree: tree("{}").With("word", tree("hunter22").AsSecret())}}
		rendered, err := render()
		Expect(err).NotTo(HaveOccurred())
		Expect(rendered.Documents[0].Get("data", "values").Secrets()).To(ContainElement(ContainSubstring("hunter22")))
		Tree{"web/templates/fail.yaml": `{{ fail (print "refused " .Values.word) }}`}.WriteTo(top)
		Expect(saw("web", "values")).To(And(ContainSubstring("refused"), Not(ContainSubstring("hunter22"))))
	})

	It("draws at random, but not for a comparison", func() {
		Tree{"web/templates/drawn.yaml": `apiVersion: v1
kind: Secret
metadata: {name: drawn}
data: {url: {{ printf "db://%s@host" (randAlphaNum 20) | b64enc }}, at: {{ now | unixEpoch | b64enc }}}
`}.WriteTo(top)
		const steadyURL, steadyTime = "ZGI6Ly8ocmFuZG9tKUBob3N0", "KHJhbmRvbSk=" // db://(random)@host, and (random)
		Expect(saw("drawn", "url")).To(And(HavePrefix("ZGI6Ly"), Not(Equal(steadyURL))))
		options.Steady = true
		Expect([]string{saw("drawn", "url"), saw("drawn", "at")}).To(Equal([]string{steadyURL, steadyTime}))
		Expect(renderings()).To(Equal(3))
	})

	It("says that a folder is no chart", func() {
		web.Path = "web/templates"
		Expect(saw("web", "")).To(Equal("helm-failed: the chart web/templates cannot be loaded: it has no Chart.yaml"))
	})
})
