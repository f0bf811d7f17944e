package spelling_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/source/spelling"
)

func TestSpelling(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "spelling")
}

// folderOf returns a Corrector for one folder, which holds app-0.yaml, app-1.yaml and so on.
func folderOf(count int, others ...string) *spelling.Corrector {
	names := others
	for i := range count {
		names = append(names, fmt.Sprintf("app-%d.yaml", i))
	}
	slices.Sort(names)
	return &spelling.Corrector{
		Exists: func(name string) bool { _, found := slices.BinarySearch(names, name[1:]); return found },
		List:   func(string) []string { return names },
	}
}

var _ = Describe("a Corrector", func() {
	It("corrects ten times the missing files, in a folder ten times as large, with ten times the work", func() {
		work := func(count int) int {
			corrector := folderOf(count)
			for i := range count {
				Expect(corrector.Correct(fmt.Sprintf("/ap-%d.yml", i))).To(Equal(fmt.Sprintf("/app-%d.yaml", i)))
			}
			return corrector.Work()
		}
		Expect(work(3000)).To(BeNumerically("<=", 11*work(300)))
	})

	DescribeTable("gives the same answer in a small folder and a large one",
		func(name, want string) {
			for _, count := range []int{3, 1000} {
				Expect(folderOf(count, "service.yaml", "base", "db").Correct(name)).To(Equal(want))
			}
		},
		Entry(nil, "/servise.yaml", "/service.yaml"),
		Entry(nil, "/SERVICE.YAML", "/service.yaml"),
		Entry(nil, "/bsae", "/base"),
		Entry(nil, "/dc", "/db"),
		Entry(nil, "/unheard-of", ""),
		Entry(nil, "/base", ""),
	)
})

var _ = DescribeTable("Respell keeps how a reference was written",
	func(ref, name, corrected, want string) {
		Expect(spelling.Respell(ref, name, corrected)).To(Equal(want))
	},
	Entry(nil, "./bse/", "/app/bse", "/app/base", "./base/"),
	Entry(nil, "../shard/mop.yaml", "/shard/mop.yaml", "/shared/map.yaml", "../shared/map.yaml"),
	Entry(nil, "bse/../bse/a.yaml", "/app/bse/a.yaml", "/app/base/a.yaml", "bse/../base/a.yaml"),
	Entry(nil, "/srv/bse", "/srv/bse", "/srv/base", "/srv/base"),
)
