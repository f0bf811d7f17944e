package hugepages

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestHugePages(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "hugepages")
}

// mappedBytes adds up the process's mappings that have a flag, as /proc/self/smaps names them.
func mappedBytes(flag string) (total int) {
	mappings, err := os.ReadFile("/proc/self/smaps")
	Expect(err).NotTo(HaveOccurred())
	kilobytes := 0
	for line := range strings.Lines(string(mappings)) {
		_, _ = fmt.Sscanf(line, "Size: %d", &kilobytes)
		if strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " "+flag) {
			total += kilobytes << 10
		}
	}
	return total
}

func stackBytes() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.StackInuse
}

// The effect rests on how the runtime allots stacks, so this fails if a release of Go changes that.
var _ = It("maps huge pages that later allocations use, with no collection", func() {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		Skip("this kernel has no transparent huge pages")
	}
	const hugePages, writable = "hg", "wr"
	DeferCleanup(debug.SetGCPercent, debug.SetGCPercent(-1))

	Prepare(3 * stackSize)
	Eventually(mappedBytes, "1m").WithArguments(hugePages).Should(BeNumerically(">=", 3*frameSize))
	Eventually(stackBytes, "1m").Should(BeNumerically("<", stackSize))

	before := mappedBytes(writable)
	blocks := make([][]byte, 2*stackSize>>20)
	for i := range blocks {
		blocks[i] = make([]byte, 1<<20)
	}
	Expect(mappedBytes(writable) - before).To(BeNumerically("<", stackSize/2))
})
