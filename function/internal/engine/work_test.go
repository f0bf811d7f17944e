package engine_test

import (
	"fmt"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
)

var _ = Describe("the work of a build", func() {
	const pinned = "../../../testdata/work.txt"

	It("is as pinned, and grows no faster than the tree", func() {
		var table strings.Builder
		fmt.Fprintf(&table, "%-14s%10s%8s%8s%10s%9s%10s\n", "shape", "resources", "parsed", "layers", "examined", "updates", "embedded")
		for i, shape := range slices.Concat(shapes, unusualShapes) {
			least, growth := report.Info, 10.0
			if i >= len(shapes) { // kustomize refuses one of them, and one builds its index only after a few steps
				least, growth = report.Warning, 10.1
			}
			var examined []int
			for _, n := range []int{200, 2000} {
				loader := shape.make(n).loader()
				output := buildWith(loader, "top", engine.Options{})
				Expect(summary(output, least)).To(BeEmpty())
				work := output.Work
				fmt.Fprintf(&table, "%-14s%10d%8d%8d%10d%9d%10d\n",
					shape.name, len(output.Resources), loader.FilesParsed(), work.Layers, work.Examined, work.Updates, work.EmbeddedBytes)
				examined = append(examined, work.Examined+work.EmbeddedBytes)
			}
			Expect(examined[1]).To(BeNumerically("<=", growth*float64(examined[0])), shape.name)
		}
		if os.Getenv("UPDATE") == "1" {
			Expect(os.WriteFile(pinned, []byte(table.String()), 0o644)).To(Succeed())
		}
		Expect(os.ReadFile(pinned)).To(BeEquivalentTo(table.String()))
	})
})
