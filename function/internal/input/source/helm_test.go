package source_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helm"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func withHelm(command string) settings {
	options := online()
	options.Helm = helm.Options{Enabled: true, Command: command}
	return options
}

func values(text string) *node.Node { return must(node.Parse(&report.File{Text: []byte(text)}))[0] }

func inflate(dir *source.Dir, chart helmchart.Chart) (*source.File, error) {
	return dir.Inflate(chart, helmchart.Globals{})
}

func field(dir *source.Dir, chart helmchart.Chart, keys ...string) string {
	GinkgoHelper()
	return must(inflate(dir, chart)).Documents[0].Get(keys...).Text()
}

var _ = Describe("a chart", func() {
	var top string
	app := helmchart.Chart{Name: "app"}
	BeforeEach(func() {
		top = Chart("prod/charts/app").Write()
		Tree{"prod/mine.yaml": "size: mine\n"}.WriteTo(top)
	})
	prod := func(options settings) *source.Dir { return folderOf(source.Disk(top), options, "prod") }

	It("needs the flag", func() {
		Expect(failure(inflate(prod(online()), app))).
			To(Equal("not-enabled: the chart app needs helm, which runs only with --enable-helm => add --enable-helm"))
		Expect(failure(inflate(prod(settings{}), app))).To(ContainSubstring("run `laminate pack` or `laminate adopt` with --enable-helm"))
	})

	DescribeTable("is refused before helm runs",
		func(chart helmchart.Chart, want string) {
			Expect(failure(inflate(prod(withHelm("no-such-helm")), chart))).To(HavePrefix(want))
		},
		Entry("with no name", helmchart.Chart{}, "spec-invalid: the chart has no name"),
		Entry("with an option for a name", helmchart.Chart{Name: "--help"}, `spec-invalid: the chart's name "--help" starts with a dash`),
		Entry("with an option for a release", helmchart.Chart{Name: "app", ReleaseName: "-h"}, `spec-invalid: the releaseName "-h" starts with a dash`),
		Entry("with a path for a version", helmchart.Chart{Name: "app", Repo: "oci://x", Version: "../.."}, "spec-invalid: the name and version of the chart app"),
		Entry("with an unknown merge", helmchart.Chart{Name: "app", ValuesMerge: "mix"}, `spec-invalid: valuesMerge cannot be "mix" => use override, merge or replace`),
		Entry("with missing values", helmchart.Chart{Name: "app", ValuesFile: "nine.yaml"}, "file-missing: prod/nine.yaml does not exist"),
		Entry("when it is missing", helmchart.Chart{Name: "apps"}, "file-missing: prod/charts/apps does not exist => did you mean name: app?"),
		Entry("when helm is", app, "helm-failed: the chart app needs no-such-helm, which is not installed"),
	)

	It("proposes the chartHome that was meant", func() {
		Expect(failure(prod(withHelm("no-such-helm")).Inflate(app, helmchart.Globals{ChartHome: "./chart"}))).
			To(Equal("file-missing: prod/chart/app does not exist => did you mean chartHome: charts?"))
	})

	It("is refused if it holds a named pipe, on which helm would wait", func() {
		Run(top, "mkfifo", "prod/charts/app/pipe")
		Expect(failure(inflate(prod(withHelm("no-such-helm")), app))).To(HavePrefix("file-unreadable: prod/charts/app/pipe cannot be read: it is not a regular file"))
	})

	It("cannot lead helm out of a repository", func() {
		files := Chart("charts/app")
		files["charts/app/files"] = "-> " + top
		dir := folderOf(memfs.Of(source.Files{}), withHelm("no-such-helm"), NewRepository(files).URL())
		Expect(failure(inflate(dir, app))).To(HavePrefix("file-outside-root: files leads out of the repository"))
		Expect(failure(dir.Inflate(app, helmchart.Globals{ChartHome: filepath.Join(top, "prod/charts")}))).To(HavePrefix("file-outside-root: "))
	})

	Context("with the real helm", func() {
		BeforeEach(func() { Need("helm") })

		DescribeTable("combines its values",
			func(chart helmchart.Chart, want string) {
				chart.Name = "app"
				Expect(field(prod(withHelm("")), chart, "data", "values")).To(Equal(want))
			},
			Entry("inline over the file", helmchart.Chart{ValuesInline: values("{size: inline, limits: {memory: 2}}")},
				`{"limits":{"cpu":1,"memory":2},"size":"inline"}`),
			Entry("the file over inline", helmchart.Chart{ValuesFile: "mine.yaml", ValuesMerge: "merge", ValuesInline: values("{size: inline, a: b}")},
				`{"a":"b","limits":{"cpu":1},"size":"mine"}`),
			Entry("inline alone", helmchart.Chart{ValuesFile: "unread.yaml", ValuesMerge: "replace", ValuesInline: values("a: b")},
				`{"a":"b","limits":{"cpu":1},"size":"small"}`),
			Entry("further files last", helmchart.Chart{ValuesInline: values("size: inline"), AdditionalValuesFiles: []string{"charts/app/large.yaml", "mine.yaml"}},
				`{"limits":{"cpu":1},"size":"mine"}`),
		)

		It("keeps a setting that looks like an option a value", func() {
			Expect(field(prod(withHelm("")), helmchart.Chart{Name: "app", Namespace: "--help"}, "data", "namespace")).To(Equal("--help"))
		})

		It("reports helm's complaint with the user's paths", func() {
			Tree{"prod/mine.yaml": "- a list"}.WriteTo(top)
			Expect(failure(inflate(prod(withHelm("")), helmchart.Chart{Name: "app", ValuesFile: "mine.yaml"}))).
				To(HavePrefix("helm-failed: helm cannot render the chart app: exit status 1 (helm: Error: failed to parse prod/mine.yaml"))
		})

		It("is pulled into chartHome, where it then serves offline", func() {
			chart := helmchart.Chart{Name: "app", Version: "1.2.3", Repo: ServeChart(), ValuesFile: "charts/app-1.2.3/app/large.yaml"}
			offline := withHelm("")
			offline.Network.Offline = true
			Expect(failure(inflate(prod(offline), chart))).To(HaveSuffix("leave out --offline, or put the chart at prod/charts/app-1.2.3/app"))
			Expect(field(prod(withHelm("")), chart, "data", "values")).To(ContainSubstring("large"))
			Expect(os.ReadDir(filepath.Join(top, "prod/charts/app-1.2.3"))).To(HaveLen(1))
			Expect(field(prod(offline), chart, "data", "values")).To(ContainSubstring("large"))
		})

		It("leaves nothing behind when the pull fails", func() {
			chart := helmchart.Chart{Name: "app", Version: "9.9.9", Repo: withLogin(ServeChart())}
			Expect(failure(inflate(prod(withHelm("")), chart))).To(And(ContainSubstring("cannot be pulled"), Not(ContainSubstring("s3cret"))))
			Expect(os.ReadDir(filepath.Join(top, "prod/charts"))).To(HaveLen(1))
		})
	})

	Context("that was carried", func() {
		mine := helmchart.Chart{Name: "app", ReleaseName: "web", ValuesFile: "mine.yaml"}
		const legacyDigest = "fe1771f2d82659e35eca0a29"
		var snapshot source.Snapshot
		var carried settings
		BeforeEach(func() {
			Chart("test/charts/app").WriteTo(top)
			Tree{
				"test/mine.yaml":                     "size: mine\n",
				"test/charts/app/templates/map.yaml": ConfigMap("other"),
				"helm":                               "#!/bin/sh\nsed 's/{{[^}]*}}/x/' \"$3/templates/map.yaml\"\n",
			}.WriteTo(top)
			loader, dir := open(source.Disk(top), withHelm(filepath.Join(top, "helm")), "prod")
			must(inflate(dir, mine))
			must(inflate(must(dir.Sub("../test")), mine))
			snapshot, carried = loader.Snapshot(dir), settings{Carried: loader.Carried()}
		})

		It("needs no helm and no chart, and is told from its namesake", func() {
			dir := replay(snapshot, settings{})
			Expect(field(dir, mine, "metadata", "name")).To(Equal("x-app"))
			Expect(field(must(dir.Sub("../test")), mine, "metadata", "name")).To(Equal("other"))
			Expect(snapshot.Text).To(HaveLen(2))
		})

		It("keeps the digests that earlier releases stored", func() {
			Expect(carried.Carried.Charts[0]).To(And(HaveField("Folder", "prod"),
				HaveField("Inputs", "6dfbdfa7568a5a349274a168"), HaveField("Source", "d66d2738107bf24df299a3ea")))
		})

		It("is still good after a change to a file that .helmignore lists", func() {
			Tree{"prod/charts/app/.helmignore": "*.md\n.venv/\n", "prod/charts/app/notes.md": "old", "prod/charts/app/.venv/python": "-> nowhere"}.WriteTo(top)
			loader, dir := open(source.Disk(top), withHelm(filepath.Join(top, "helm")), "prod")
			must(inflate(dir, mine))
			Tree{"prod/charts/app/notes.md": "new"}.WriteTo(top)
			Expect(field(prod(settings{Carried: loader.Carried()}), mine, "metadata", "name")).To(Equal("x-app"))
		})

		It("accepts the first release's digest, which covers ignored files", func() {
			Tree{"prod/charts/app/.helmignore": "*.md\n", "prod/charts/app/notes.md": "old"}.WriteTo(top)
			carried.Carried.Charts[0].Source = legacyDigest
			Expect(field(prod(carried), mine, "metadata", "name")).To(Equal("x-app"))
		})

		It("keeps the first release's digest only where that is stored", func() {
			Tree{"prod/charts/app/.helmignore": "*.md\n", "prod/charts/app/notes.md": "old"}.WriteTo(top)
			loader, dir := open(source.Disk(top), withHelm(filepath.Join(top, "helm")), "prod")
			must(inflate(dir, mine))
			charts := loader.Carried().Charts
			helmchart.KeepLegacyDigests(charts, []helmchart.Carried{{Source: "another"}})
			Expect(charts[0].Source).NotTo(BeElementOf("", "another", legacyDigest))
			helmchart.KeepLegacyDigests(charts, []helmchart.Carried{{Source: legacyDigest}})
			Expect(charts[0].Source).To(Equal(legacyDigest))
		})

		It("is still good after a checkout with other line ends", func() {
			for name, text := range Chart("prod/charts/app") {
				Tree{name: strings.ReplaceAll(text, "\n", "\r\n"), "prod/mine.yaml": "size: mine\r\n"}.WriteTo(top)
			}
			Expect(field(prod(carried), mine, "metadata", "name")).To(Equal("x-app"))
		})

		DescribeTable("is not used after a change",
			func(change func(*helmchart.Chart), files Tree, what string) {
				chart := mine
				change(&chart)
				files.WriteTo(top)
				Expect(failure(inflate(prod(carried), chart))).To(Equal("not-enabled: the carried output of the chart app is out of date: " +
					what + " have changed => run `laminate pack` or `laminate adopt` with --enable-helm again"))
			},
			Entry("of version", func(c *helmchart.Chart) { c.Version = "2" }, nil, "its settings, namespace or values"),
			Entry("of namespace", func(c *helmchart.Chart) { c.Namespace = "b" }, nil, "its settings, namespace or values"),
			Entry("of inline values", func(c *helmchart.Chart) { c.ValuesInline = values("a: b") }, nil, "its settings, namespace or values"),
			Entry("of a values file", func(*helmchart.Chart) {}, Tree{"prod/mine.yaml": "size: new\n"}, "its settings, namespace or values"),
			Entry("of the templates", func(*helmchart.Chart) {}, Tree{"prod/charts/app/templates/new.yaml": ""}, "its files"),
		)
	})
})
