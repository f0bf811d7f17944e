package program_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/program"
)

// TestKilledParent is the process that the spec below starts.
func TestKilledParent(t *testing.T) {
	if os.Getenv("PID_FILE") == "" {
		t.Skip("it is run by a spec")
	}
	text := `echo $$ > "$PID_FILE"; kill -9 $PPID; exec sleep 60`
	_, err := program.Command{Path: "sh", Args: []string{"-c", text}, Detached: true}.Run(t.Context())
	t.Fatal(err)
}

var _ = It("ends a detached program when its parent is killed", func(ctx SpecContext) {
	pidFile := filepath.Join(GinkgoT().TempDir(), "pid")
	parent := exec.CommandContext(ctx, os.Args[0], "-test.run=TestKilledParent")
	parent.Env = append(os.Environ(), "PID_FILE="+pidFile)
	Expect(parent.Run()).To(MatchError("signal: killed"))
	pid, err := os.ReadFile(pidFile)
	Expect(err).NotTo(HaveOccurred())
	Eventually(func() []byte {
		// A process that has ended has no command line, even before it is reaped.
		line, _ := os.ReadFile(filepath.Join("/proc", strings.TrimSpace(string(pid)), "cmdline"))
		return line
	}, "20s").Should(BeEmpty())
})
