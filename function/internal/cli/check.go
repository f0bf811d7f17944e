package cli

import (
	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/check"
	"github.com/laminate-fn/laminate/function/internal/fleet"
	"github.com/laminate-fn/laminate/function/internal/source"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Build every overlay of a repository, and report each problem once",
		Long: `Build every kustomization below the paths ("." by default) that no other one
includes, and print each problem once, however many overlays reach it. YAML
files beside a kustomization that nothing uses are listed too.`,
		Example: `  laminate check
  laminate check apps clusters --strict --ignore file-unused
  laminate check --format sarif > laminate.sarif`,
		ValidArgsFunction: completeFolders,
	}
	format := addFormat(cmd, formatJSON, formatSARIF, formatGitHub)
	flags := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b := flags.open(cmd, source.Disk(""))
		defer b.close()
		checked := check.Run(cmd.Context(), fleet.Tree{Loader: b.loader, Files: fleet.Disk("")}, orHere(args), b.fleet(), b.policy)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := writeCheck(cmd, checked, *format); err != nil || !checked.Results.Failed() {
			return err
		}
		return errReported
	}
	return cmd
}

func writeCheck(cmd *cobra.Command, checked *check.Report, format string) error {
	stdout := cmd.OutOrStdout()
	switch format {
	case formatJSON:
		return checked.WriteJSON(stdout)
	case formatSARIF:
		return checked.Results.WriteSARIF(stdout, cmd.Root().Version)
	case formatGitHub:
		return checked.WriteGitHub(stdout)
	}
	return checked.WriteText(stdout, paletteOf(stdout))
}
