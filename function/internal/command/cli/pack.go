package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

func newPackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pack [DIR]",
		Short: "Print a ResourceList that holds all that an overlay needs",
		Long: `Print a ResourceList from which the function renders what build prints for DIR,
with no disk, network or helm. It holds every file that the build reads, those
of secretGenerators too. If the build fails, pack exits 1 but still prints the
list, from which the function gives the results.`,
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
		name := orHere(args)[0]
		dir, output := b.build(name)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		snapshot := source.Snapshot{Root: filepath.Base(remoteurl.Redact(name))}
		if dir != nil {
			snapshot = b.loader.Snapshot(dir)
		}
		if err := host.Pack(cmd.Context(), cmd.OutOrStdout(), snapshot, b.options.Options, output.Results); err != nil {
			return err
		}
		if output.Results.Failed() {
			return printResults(cmd, output.Results)
		}
		return nil // warnings are left to the function, which finds them again
	}
	return cmd
}
