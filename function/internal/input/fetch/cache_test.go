package fetch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestFetch(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "fetch")
}

var _ = Describe("the cache", func() {
	var n *Network
	BeforeEach(func() { n = &Network{CacheDir: GinkgoT().TempDir()} })
	fileOf := func(name string) string { return filepath.Join(n.entriesDir(), KeyOf(name).fileName()) }
	get := func(name, computed string) string {
		data, _ := n.Cached(KeyOf(name), func() ([]byte, error) { return []byte(computed), nil })
		return string(data)
	}
	age := func(name string, by time.Duration) {
		Expect(os.Chtimes(fileOf(name), time.Time{}, time.Now().Add(-by))).To(Succeed())
	}

	It("computes an entry once, but keeps no failure", func() {
		_, err := n.Cached(KeyOf("a"), func() ([]byte, error) { return []byte("half"), errors.New("failed") })
		Expect(err).To(MatchError("failed"))
		Expect([]string{get("a", "first"), get("a", "second"), get("b", "third")}).
			To(Equal([]string{"first", "first", "third"}))
	})

	It("is private, and holds no text in the clear", func() {
		get("a", "password: hunter22")
		Expect(os.ReadFile(fileOf("a"))).NotTo(ContainSubstring("hunter22"))
		for _, name := range []string{n.entriesDir(), fileOf("a")} {
			info, err := os.Stat(name)
			Expect(err).NotTo(HaveOccurred())
			Expect(info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows").To(BeTrue(), name)
		}
	})

	DescribeTable("replaces an entry that was cut short", func(size int64) {
		get("a", strings.Repeat("first", 20))
		Expect(os.Truncate(fileOf("a"), size)).To(Succeed())
		Expect([]string{get("a", "second"), get("a", "third")}).To(Equal([]string{"second", "second"}))
	}, Entry("to nothing", int64(0)), Entry("in the middle", int64(60)))

	It("gives whole entries to runs that share it", func() {
		var runs sync.WaitGroup
		whole := []byte(strings.Repeat("whole", 20000))
		for range 8 {
			runs.Go(func() {
				defer GinkgoRecover()
				run := &Network{CacheDir: n.CacheDir}
				run.store(KeyOf("a"), whole)
				Expect(run.load(KeyOf("a"))).To(Equal(Copy{Data: whole, Cached: true}))
			})
		}
		runs.Wait()
		Expect(os.ReadDir(n.entriesDir())).To(HaveLen(1))
	})

	It("drops what was not used for long, when a later run adds to it", func() {
		for _, name := range []string{"idle", "used"} {
			get(name, "text")
			age(name, maxIdleTime+time.Hour)
		}
		n = &Network{CacheDir: n.CacheDir}
		get("used", "")
		get("new", "text")
		Expect(fileOf("idle")).NotTo(BeAnExistingFile())
		Expect(fileOf("used")).To(BeAnExistingFile())
	})

	It("drops what was used longest ago, when it is full", func() {
		get("older", strings.Repeat("x", 600))
		get("newer", strings.Repeat("x", 600))
		age("older", time.Hour)
		trim(n.entriesDir(), 1000)
		Expect(fileOf("older")).NotTo(BeAnExistingFile())
		Expect(fileOf("newer")).To(BeAnExistingFile())
	})
})
