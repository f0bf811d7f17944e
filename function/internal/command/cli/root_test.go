package cli

import (
	"context"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
)

type faultyWriter struct{}

func (faultyWriter) Write([]byte) (int, error) { panic("a fault") }

var _ = Describe("the command line", func() {
	It("has an example for every command", func() {
		var visit func(cmd *cobra.Command)
		visit = func(cmd *cobra.Command) {
			Expect(cmd.Example).To(ContainSubstring(cmd.CommandPath()))
			for _, sub := range cmd.Commands() {
				visit(sub)
			}
		}
		visit(newRoot(Process{Stdout: io.Discard}))
	})

	It("turns a panic into a result and exit code 1", func(ctx context.Context) {
		var stderr strings.Builder
		Expect(Run(ctx, Process{Args: []string{"version"}, Stdout: faultyWriter{}, Stderr: &stderr})).To(Equal(1))
		Expect(stderr.String()).To(HavePrefix("error[internal-error]: laminate has a fault: a fault\n"))
	})
})
