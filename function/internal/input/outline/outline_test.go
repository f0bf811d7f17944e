package outline_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
)

func TestOutline(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "outline")
}

type files = map[string]string

func folder(tree files, name string) *source.Dir {
	dir, err := source.NewLoader(memfs.Of(source.Files{Text: tree}), source.Options{}).Root(name)
	Expect(err).NotTo(HaveOccurred())
	return dir
}

func values(texts []spec.Text) (values []string) {
	for _, text := range texts {
		values = append(values, text.Value)
	}
	return values
}

var _ = DescribeTable("a kustomization names paths in roles",
	func(role outline.Role, want ...string) {
		layer := outline.Read(folder(files{"kustomization.yaml": `
resources: [a.yaml]
bases: [base]
components: [component]
generators: [generator.yaml]
transformers: ["kind: Inline"]
patchesStrategicMerge: [merge.yaml, "kind: Inline"]
patches: [{path: patch.yaml}, {patch: "[]"}]
replacements: [{path: replacement.yaml}]
configurations: [fields.yaml]
crds: [crd.json]
openapi: {path: schema.json}
secretGenerator: [{name: s, env: old.env, files: [key=file]}]
helmCharts: [{name: chart, valuesFile: values.yaml, additionalValuesFiles: [more.yaml]}]
`}, "."), nil)
		Expect(values(outline.Refs(layer.Spec, role))).To(ConsistOf(want))
	},
	Entry("entries", outline.Entry, "a.yaml", "base", "component", "generator.yaml"),
	Entry("the steps' files", outline.StepFile, "merge.yaml", "patch.yaml", "replacement.yaml", "fields.yaml"),
	Entry("data", outline.Data, "crd.json", "schema.json", "old.env", "file", "values.yaml", "more.yaml"),
	Entry("charts", outline.ChartHome, "charts"),
)

var _ = DescribeTable("a glob among resources",
	func(kustomization string, want ...string) {
		layer := outline.Read(folder(files{
			"kustomization.yaml": kustomization, "b.yaml": "", "a.json": "", ".hidden.yaml": "", "notes.txt": "",
			"base/kustomization.yaml": "", "base/in.yaml": "", "plain/deep/c.yml": "", "odd[1].txt": "",
			"step.yaml": "apiVersion: laminate.dev/v1alpha1",
		}, "."), nil)
		Expect(values(layer.Spec.Resources)).To(Equal(want))
	},
	Entry("takes manifests and layers, in byte order", "resources: ['*']", "a.json", "b.yaml", "base"),
	Entry("goes deep with **, but not into a layer that it took",
		"resources: ['**']", "a.json", "b.yaml", "base", "plain/deep/c.yml"),
	Entry("takes a dot file only by its dot", "resources: ['.*']", ".hidden.yaml"),
	Entry("has alternatives", "resources: ['{b,a}.*']", "a.json", "b.yaml"),
	Entry("leaves what is listed in its place", "resources: ['*', a.json]", "b.yaml", "base", "a.json"),
	Entry("leaves out patches and components",
		"{resources: ['*'], patches: [{path: b.yaml}], components: [base]}", "a.json"),
	Entry("leaves out what a generator's glob takes",
		"{resources: ['*.*'], configMapGenerator: [{files: ['*.json']}]}", "b.yaml"),
	Entry("is a path if that exists", "resources: ['odd[1].txt']", "odd[1].txt"),
)

var _ = DescribeTable("what renders a file",
	func(kustomization string, want ...string) {
		top := folder(files{
			"base/kustomization.yaml": kustomization,
			"base/app.yaml":           "",
			"prod/kustomization.yaml": "resources: [../base]",
			"base/config.yaml":        "{kind: ConfigMapGenerator, files: [app.yaml]}",
		}, ".")
		base, _ := top.Sub("base")
		prod, _ := top.Sub("prod")
		Expect(new(outline.Graph).Layout(top, []*source.Dir{base, prod}).Renderers("base/app.yaml")).To(ConsistOf(want))
	},
	Entry("is the outermost overlay", "resources: [app.yaml]", "prod"),
	Entry("is the file itself if nothing names it", "resources: []", "base/app.yaml"),
	Entry("is nothing for a patch", "patches: [{path: app.yaml}]"),
	Entry("is nothing for a generator's file", "configMapGenerator: [{files: [key=app.yaml]}]"),
	Entry("is nothing for a match of a generator's glob", "configMapGenerator: [{files: ['a*']}]"),
	Entry("is nothing for a file that a plugin's config names", "generators: [config.yaml]"),
	Entry("is nothing for a chart's values", "helmCharts: [{name: chart, valuesFile: app.yaml}]"),
)
