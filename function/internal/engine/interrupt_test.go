package engine_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
)

// interruptingFS ends the context when a generator reads its file, which is after the survey.
type interruptingFS struct {
	source.FS
	interrupt func()
}

func (f interruptingFS) Read(name string, use source.Use) (source.Content, error) {
	if use == source.Exact {
		f.interrupt()
	}
	return f.FS.Read(name, use)
}

var _ = Describe("a build whose context ends", func() {
	tree := files{
		"top/kustomization.yaml":   "resources: [../first, ../later]\ncomponents: [../part]\nnamePrefix: top-\n",
		"first/kustomization.yaml": "configMapGenerator: [{name: a, files: [a.txt]}]\nnamespace: a\n",
		"first/a.txt":              "a",
		"later/kustomization.yaml": "configMapGenerator: [{name: b}]\n",
		"part/kustomization.yaml":  "kind: Component\nnameSuffix: -part\n",
	}

	It("starts no further layer or step, and gives no resources", func(ctx context.Context) {
		whole := tree.build("top").Work
		Expect([]int{whole.Layers, whole.Updates}).To(HaveExactElements(4, BeNumerically(">", 2)))

		ctx, interrupt := context.WithCancel(ctx)
		defer interrupt()
		loader := source.NewLoader(interruptingFS{memfs.Of(source.Files{Text: tree}), interrupt}, source.Options{Context: ctx})
		output := buildWith(loader, "top", engine.Options{})
		Expect([]int{output.Work.Layers, output.Work.Updates}).To(Equal([]int{2, 1})) // the generator under way adds its ConfigMap
		Expect(output.Resources).To(BeEmpty())
		Expect(output.Results).To(HaveExactElements(HaveField("Message", "the build was interrupted")))
	})
})
