package project_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	header   = "apiVersion: laminate.dev/v1alpha1\nkind: Project\n"
	everyKey = "{overlays: [a/*], exclude: ['**/b'], ignore: [{code: file-unused, paths: [c]}], strict: true, portable: false, " +
		"validate: true, kubeVersion: 1.30, crds: [.], loadRestrictor: none}"
)

func find(dir, text string) (*project.Project, report.Results) {
	if err := os.WriteFile(filepath.Join(dir, project.FileName), []byte(text), 0o644); err != nil {
		panic(err)
	}
	return project.Find(source.Disk(dir), nil)
}

var _ = Describe("a project file", func() {
	It("gives each key as its option's value", func() {
		p, problems := find(GinkgoT().TempDir(), header+"spec: "+everyKey)
		Expect(problems).To(BeEmpty())
		Expect(p.Options).To(Equal(option.Options{
			Strict: true, Portable: new(false), Validate: new(true), KubeVersion: "1.30", LoadRestrictor: "none",
		}))
		Expect(p.CRDs).To(Equal([]string{"."}))
	})

	It("may not lead out of the repository by a symlink", func() {
		dir := GinkgoT().TempDir()
		Expect(os.Symlink(GinkgoT().TempDir(), filepath.Join(dir, "crds"))).To(Succeed())
		_, problems := find(dir, header+"spec: {crds: [crds]}")
		Expect(problems).To(ConsistOf(HaveField("Message", "this path leads out of the repository")))
	})

	DescribeTable("agrees with the published schema", func(text string, valid bool) {
		documents, err := node.Parse(&report.File{Text: []byte(text)})
		Expect(err).NotTo(HaveOccurred())
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(node.AppendJSON(nil, documents[0])))
		Expect(err).NotTo(HaveOccurred())
		compiled := jsonschema.NewCompiler().MustCompile("../../../../docs/schema/project.schema.json")
		verdict := compiled.Validate(instance)
		Expect(verdict == nil).To(Equal(valid), "%v", verdict)
		_, problems := find(GinkgoT().TempDir(), text)
		Expect(problems.Failed()).To(Equal(!valid), "%v", problems)
	},
		Entry(nil, header, true),
		Entry(nil, header+"metadata: {name: shop}\nspec: "+everyKey, true),
		Entry(nil, header+"spec: {clusters: [{name: a, server: b, labels: {c: d}, annotations: {e: f}}]}", true),
		Entry(nil, header+"spec: {clusters: [{name: a}]}", false),
		Entry(nil, header+"spec: {clusters: [{name: a, server: b, labels: {c: true}}]}", false),
		Entry(nil, "kind: Project", false),
		Entry(nil, header+"spec: {enableHelm: true}", false),
		Entry(nil, header+"spec: {followRenames: false}", false),
		Entry(nil, header+"spec: {strict: 'true'}", false),
		Entry(nil, header+"spec: {overlays: [/srv]}", false),
		Entry(nil, header+"spec: {exclude: [a/../..]}", false),
		Entry(nil, header+"spec: {ignore: [file-unused]}", false),
		Entry(nil, header+"spec: {ignore: [{paths: [a]}]}", false),
		Entry(nil, header+"spec: {kubeVersion: [1]}", false),
		Entry(nil, header+"spec: {loadRestrictor: LoadRestrictionsNone}", false),
	)
})

// FuzzFind checks that no file makes the reader, or the globs that it accepts, panic or loop.
func FuzzFind(f *testing.F) {
	for _, seed := range []string{"", "[", header + "spec: " + everyKey, header + "spec: {overlays: ['{a,b}/[c-d]?'], ignore: [null]}"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		p, _ := find(dir, text)
		for _, pattern := range append(p.Overlays, p.Exclude...) {
			if pattern.Covers("../beside") {
				t.Errorf("%s covers a path outside the project", pattern)
			}
		}
	})
}
