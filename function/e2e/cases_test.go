//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// archive is a tree, and files that say what to do with it and what comes of that.
type archive struct {
	path string
	*txtar.Archive
}

func eachArchive(folder string, describe func(a archive)) {
	paths, _ := filepath.Glob(filepath.Join(top, folder, "*.txtar"))
	for _, path := range paths {
		Describe(strings.TrimSuffix(filepath.Base(path), ".txtar"), func() {
			parsed, err := txtar.ParseFile(path)
			Expect(err).NotTo(HaveOccurred())
			describe(archive{path, parsed})
		})
	}
}

func (a archive) file(name string) *txtar.File {
	return &a.Files[slices.IndexFunc(a.Files, func(file txtar.File) bool { return file.Name == name })]
}

// expect compares output with the file named want. With UPDATE=1 it writes it there.
func (a archive) expect(got string) {
	GinkgoHelper()
	if os.Getenv("UPDATE") == "1" {
		a.file("want").Data = []byte(got)
		Expect(os.WriteFile(a.path, txtar.Format(a.Archive), 0o644)).To(Succeed())
	}
	Expect(got).To(BeComparableTo(string(a.file("want").Data)))
}

// A case's script is run twice, and prints what is in want.
var _ = Describe("the case", func() {
	eachArchive("testdata/e2e", func(a archive) {
		for _, r := range runtimes {
			It("holds with "+string(r), func() {
				a.expect(newWorkspace(r, a.Files).runTwice(string(a.file("script").Data)))
			})
		}
	})
})

// A fault's tree has an overlay named prod, whose right resources are in want.
var _ = Describe("kustomize's fault", func() {
	eachArchive("testdata/e2e/faults", func(a archive) {
		It("is resolved by build", func() { a.expect(newWorkspace(asExec, a.Files).run("laminate build prod")) })
		want := func() []string { return resourcesIn(string(a.file("want").Data)) }

		for _, r := range runtimes {
			It("is resolved under kpt with "+string(r), func() {
				rendered := newWorkspace(r, a.Files).runTwice(`
					laminate adopt . prod --exec laminate >&2
					kpt fn render --allow-exec
					laminate adopt . --check >&2
					kpt fn source rendered -o unwrap`)
				Expect(resourcesIn(rendered)).To(ConsistOf(want()))
			})

			It("is resolved under kustomize with "+string(r), func() {
				w := newWorkspace(r, a.Files)
				packed := documentsIn(w.run("laminate pack prod"))[0].Get("functionConfig")
				generator := resource.Annotate(packed, "config.kubernetes.io/function", "exec: {path: laminate}\n", report.Place{})
				built := newWorkspace(r, []txtar.File{
					{Name: "kustomization.yaml", Data: []byte("generators: [laminate.yaml]\n")},
					{Name: "laminate.yaml", Data: node.Append(nil, generator)},
				}).runTwice("kustomize build --enable-alpha-plugins --enable-exec")
				Expect(resourcesIn(built)).To(ConsistOf(want()))
			})
		}
	})
})

func documentsIn(text string) []*node.Node {
	docs, err := node.Parse(&report.File{Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	Expect(docs).NotTo(BeEmpty())
	return docs
}

func resourcesIn(text string) (resources []string) {
	for _, doc := range documentsIn(text) {
		resources = append(resources, string(node.Append(nil, resource.Unannotate(doc, host.RenderedBy))))
	}
	return resources
}
