package cli

import (
	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/host"
	"github.com/laminate-fn/laminate/function/internal/source"
)

func newPackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pack [DIR]",
		Short: "Print a ResourceList that holds all that an overlay needs",
		Long: `Print a ResourceList from which the function renders what build prints for DIR,
with no disk, network or helm. It holds every file that the build reads, those
of secretGenerators too.`,
		Example: `  laminate pack overlays/prod | laminate
  laminate pack overlays/prod | docker run -i --network none localhost/laminate:dev`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
	}
	flags := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b := flags.open(cmd, source.Disk(""))
		defer b.close()
		b.options.Functions = nil // what the function would refuse fails here already
		dir, output := b.build(orHere(args)[0])
		// Warnings are left to the function, which finds them again.
		if output.Results.Failed() || cmd.Context().Err() != nil {
			return printResults(cmd, output.Results)
		}
		return host.Pack(cmd.OutOrStdout(), b.loader.Snapshot(dir), b.options.Options)
	}
	return cmd
}
