package main

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

var (
	// binary is what the cases run. It has the race detector if these tests have, and then or
	// under `make cover` it counts coverage.
	binary string
	// instrumentation is the environment that tells binary where to write what it finds.
	instrumentation []string
	raceReports     string

	// plainBinary is for tests that cap memory, time or the size of files, which instruments would use up.
	plainBinary = sync.OnceValue(func() string { return buildBinary() })
)

var _ = BeforeSuite(func() {
	DeferCleanup(gexec.CleanupBuildArtifacts)
	coverage := os.Getenv("LAMINATE_COVERAGE")
	raceReports = GinkgoT().TempDir()
	instrumentation = []string{
		"GOCOVERDIR=" + cmp.Or(coverage, GinkgoT().TempDir()),
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(raceReports, "race"),
	}
	switch {
	case hasRaceDetector():
		binary = buildBinary("-race", "-covermode=atomic")
	case coverage != "":
		binary = buildBinary("-covermode=atomic")
	default:
		binary = plainBinary()
	}
})

// A case may discard stderr and the exit status, so races are read from files.
var _ = AfterEach(func() {
	paths, err := filepath.Glob(filepath.Join(raceReports, "*"))
	Expect(err).NotTo(HaveOccurred())
	var races []byte
	for _, path := range paths {
		race, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.Remove(path)).To(Succeed())
		races = append(races, race...)
	}
	if len(races) > 0 {
		Fail(string(races))
	}
})

func buildBinary(flags ...string) string {
	GinkgoHelper()
	flags = append(flags, "-pgo=off", "-ldflags=-s -w -X main.version=v0.0.0-test")
	path, err := gexec.Build("github.com/laminate-fn/laminate/function/cmd/laminate", flags...)
	Expect(err).NotTo(HaveOccurred())
	return path
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
