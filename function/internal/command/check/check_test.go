package check_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/check"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

var _ = Describe("forty overlays of one base", func() {
	const overlays = 40
	var tree fleet.Tree

	BeforeEach(func() {
		dir := GinkgoT().TempDir()
		files := map[string]string{
			"base/kustomization.yaml": "resources: [pod.yaml]\nimages: [{name: absent, newTag: v1}]",
			"base/pod.yaml":           "{apiVersion: v1, kind: Pod, metadata: {name: web}}",
		}
		for i := range overlays {
			files[fmt.Sprintf("o%02d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../base]\nnamePrefix: o%d-", i)
		}
		for name, text := range files {
			Expect(os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755)).To(Succeed())
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
		}
		tree = fleet.Tree{Loader: source.NewLoader(source.Disk(dir), source.Options{})}
		DeferCleanup(tree.Loader.Close)
	})

	It("parse each file once, and raise the base's problem once", func(ctx context.Context) {
		checked := check.Run(ctx, fleet.Version{Tree: tree}, nil)
		Expect(checked.Overlays).To(And(HaveLen(overlays), HaveEach(HaveField("Resources", 1))))
		Expect(tree.Loader.FilesParsed()).To(Equal(overlays + 2))
		Expect(checked.Results).To(ConsistOf(HaveField("Related", ConsistOf(
			report.Note{Message: "raised by the build of o00, o01, o02 and 37 more"},
		))))
	})

	It("are counted as they finish, and stop when interrupted", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		defer interrupt()
		var counts []int
		builder := fleet.Builder{Progress: func(done, total int) {
			counts = append(counts, done, total)
			interrupt()
		}}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that few are under way at a time
		check.Run(ctx, fleet.Version{Tree: tree, Builder: builder}, nil)
		Expect(counts).To(Or(Equal([]int{1, overlays}), Equal([]int{1, overlays, 2, overlays})))
	})
})
