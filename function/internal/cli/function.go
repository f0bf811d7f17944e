package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/host"
)

// actAsFunction makes a command the KRM function.
func actAsFunction(cmd *cobra.Command) {
	var options host.Options
	cmd.Flags().StringVar(&options.Root, "root", "", "let the function read this `folder`, for files that its host cannot send")
	_ = cmd.MarkFlagDirname("root") // fails only for a flag that does not exist

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if isTerminal(cmd.InOrStdin()) {
			return cmd.Help()
		}
		list, err := host.Read(cmd.InOrStdin())
		if err != nil {
			return err
		}
		reply := host.Run(cmd.Context(), list, options)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := reply.Write(cmd.OutOrStdout()); err != nil {
			return fmt.Errorf("cannot write the ResourceList: %w", err)
		}
		switch {
		case !reply.Shown:
			return printResults(cmd, reply.Results)
		case reply.Results.Failed():
			return errReported
		}
		return nil
	}
}
