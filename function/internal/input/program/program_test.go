package program_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func TestProgram(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "program")
}

func script(text string) program.Command {
	return program.Command{Path: sourcetest.Need("sh"), Args: []string{"-c", text}}
}

var _ = Describe("a program", func() {
	It("hands over its output with its failure", func(ctx context.Context) {
		command := script("cat; echo why >&2; exit 3")
		command.Stdin = strings.NewReader("in")
		output, err := command.Run(ctx)
		Expect(err).To(MatchError("exit status 3"))
		Expect(output).To(Equal(program.Output{Stdout: []byte("in"), Stderr: "why"}))
	})

	It("is missing without a path in the error", func(ctx context.Context) {
		_, err := program.Command{Path: "/no/such/program"}.Run(ctx)
		Expect(err).To(MatchError(program.ErrNotFound))
	})

	DescribeTable("is stopped when its time is up",
		func(ctx context.Context, text string, detached bool) {
			command := script(text)
			command.Timeout, command.Detached = 50*time.Millisecond, detached
			_, err := command.Run(ctx)
			Expect(err).To(MatchError(program.ErrTimeout))
		},
		Entry("on the terminal", "exec sleep 600", false),
		Entry("detached, with a child", "sleep 600; true", true),
		Entry("even if it then exits well", "trap 'exit 0' TERM; while :; do sleep 0.01; done", false),
	)

	It("is stopped when it prints without end", func(ctx context.Context) {
		_, err := script("exec cat /dev/zero").Run(ctx)
		Expect(err).To(MatchError(program.ErrTooLarge))
	})

	It("keeps whole lines from the end of a long stderr", func(ctx context.Context) {
		output, err := script("yes 0123456789 | head -n 10000 >&2; echo last >&2").Run(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(output.Stderr).To(And(HavePrefix("0123456789\n"), HaveSuffix("\nlast")))
		Expect(len(output.Stderr)).To(BeNumerically("<", 10_000))
	})
})
