package cli

import (
	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/command/check"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Build every overlay of a repository, and report each problem once",
		Long: `Build every kustomization below the paths ("." by default) that no other one
includes, and print each problem once, however many overlays reach it. YAML
files that a kustomization seems to have forgotten are listed too.

With --since, build only what has changed since a commit, and print only the
problems that the commit does not have.

The nearest .laminate.yaml gives the default paths and flags.`,
		Example: `  laminate check
  laminate check apps clusters --strict --ignore file-unused
  laminate check --strict --since origin/main --format github
  laminate check --format sarif > laminate.sarif`,
		ValidArgsFunction: completeFolders,
	}
	cmd.Flags().String("since", "", "report only the problems that this `commit` does not have")
	format := addFormat(cmd, formatJSON, formatSARIF, formatGitHub)
	reach := addReachFlags(cmd)
	flags := addRepositoryFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reach.limit(cmd, flags.buildFlags, args, "since")
		checked, err := flags.check(cmd, args)
		if err != nil {
			return err
		}
		if err := writeCheck(cmd, checked, *format); err != nil || !checked.Results.Failed() {
			return err
		}
		return errReported
	}
	return cmd
}

func (f *repositoryFlags) check(cmd *cobra.Command, args []string) (*check.Report, error) {
	now, problems := f.openVersion(cmd, source.Disk(""))
	defer now.close()
	if problems.Failed() {
		return &check.Report{Overlays: []check.Overlay{}, Results: problems}, nil
	}
	if !cmd.Flags().Changed("since") {
		return check.Run(cmd.Context(), now.Version, args), cmd.Context().Err()
	}
	versions, err := f.compareWith(cmd, "since", now, args)
	if err != nil {
		return nil, err
	}
	defer versions.close()
	return check.RunSince(cmd.Context(), versions.Comparison, versions.paths), cmd.Context().Err()
}

func writeCheck(cmd *cobra.Command, checked *check.Report, format string) error {
	stdout := cmd.OutOrStdout()
	switch format {
	case formatJSON:
		return checked.WriteJSON(stdout)
	case formatSARIF:
		return checked.Results.ForCodeScanning(workDirFromTop()).WriteSARIF(stdout, cmd.Root().Version)
	case formatGitHub:
		return checked.WriteGitHub(stdout, workDirFromTop())
	}
	return checked.WriteText(stdout, paletteFor(cmd, stdout))
}

func workDirFromTop() string {
	disk := source.Disk("")
	top, _ := source.WorkTreeTop(disk, disk.WorkDir())
	return fspath.Relative(top, disk.WorkDir())
}
