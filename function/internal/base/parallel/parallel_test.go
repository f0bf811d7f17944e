package parallel_test

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
)

func TestParallel(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "parallel")
}

var _ = DescribeTableSubtree("on some cores", func(cores int) {
	BeforeEach(func() { DeferCleanup(runtime.GOMAXPROCS, runtime.GOMAXPROCS(cores)) })

	It("maps items in their order", func() {
		items := slices.Repeat([]int{1, 2, 3}, 100)
		Expect(parallel.Map(items, 7, func(n int) int { return -n })).To(Equal(slices.Repeat([]int{-1, -2, -3}, 100)))
	})

	It("makes each call once", func() {
		for _, count := range []int{0, 1, 7, 8, 1000} {
			calls := make([]int, count)
			parallel.Each(count, 7, func(i int) bool { calls[i]++; return true })
			Expect(calls).To(Equal(slices.Repeat([]int{1}, count)))
		}
	})

	It("makes all calls before the one that stops it", func() {
		called := make([]bool, 1000)
		parallel.Each(len(called), 3, func(i int) bool { called[i] = true; return i != 500 })
		Expect(called[:501]).NotTo(ContainElement(false))
	})

	It("hands a panic to the caller", func() {
		Expect(func() { parallel.Each(100, 1, func(int) bool { panic("lost") }) }).To(PanicWith("lost"))
	})

	It("waits for the tasks that tasks add", func() {
		pool := parallel.Pool{Workers: cores}
		var leaves atomic.Int32
		var split func(depth int)
		split = func(depth int) {
			if depth == 0 {
				leaves.Add(1)
				return
			}
			pool.Do(func() { split(depth - 1) })
			pool.Do(func() { split(depth - 1) })
		}
		split(8)
		pool.Wait()
		Expect(leaves.Load()).To(BeEquivalentTo(256))
	})
}, Entry("one", 1), Entry("four", 4))
