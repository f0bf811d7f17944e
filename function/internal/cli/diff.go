package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/diff"
	"github.com/laminate-fn/laminate/function/internal/fleet"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
)

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff {A B | --ref GIT_REF [PATH...]}",
		Short: "Show how two builds differ, field by field",
		Long: `Compare the rendered resources of two overlays. With --ref, compare every overlay
below the paths ("." by default) as it was at that commit with the work tree,
which is left alone. Secret values are masked.`,
		Example: `  laminate diff overlays/staging overlays/prod
  laminate diff --ref HEAD
  laminate diff --ref origin/main apps --format markdown > comment.md`,
		Args: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("ref") && len(args) != 2 {
				return usagef("diff takes two folders, or --ref")
			}
			return nil
		},
		ValidArgsFunction: completeFolders,
	}
	ref := cmd.Flags().String("ref", "", "compare the work tree with this `commit`")
	exitCode := cmd.Flags().Bool("exit-code", false, "exit with 1 if there are differences")
	format := addFormat(cmd, formatMarkdown, formatJSON)
	flags := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var (
			changes diff.Changes
			results report.Results
			err     error
		)
		if !cmd.Flags().Changed("ref") {
			changes, results = flags.diffFolders(cmd, args[0], args[1])
		} else if changes, results, err = flags.diffRef(cmd, *ref, orHere(args)); err != nil {
			return err
		}
		// The overlays that build are shown even if others fail.
		failure := printResults(cmd, results)
		if failure != nil && len(changes) == 0 || cmd.Context().Err() != nil {
			return failure
		}
		if err := writeDiff(cmd, changes, *format); err != nil {
			return err
		}
		if *exitCode && len(changes) > 0 {
			return errReported
		}
		return failure
	}
	return cmd
}

func (f *buildFlags) diffFolders(cmd *cobra.Command, first, second string) (diff.Changes, report.Results) {
	b := f.open(cmd, source.Disk(""))
	defer b.close()
	beforeDir, before := b.build(first)
	afterDir, after := b.build(second)
	if failures := diff.Errors(slices.Concat(before.Results, after.Results)); len(failures) > 0 {
		return nil, report.Merge([]report.Build{{Results: failures}})
	}
	resources := diff.Compare(before.Resources, after.Resources)
	if len(resources) == 0 {
		return nil, nil
	}
	return diff.Changes{{Before: beforeDir.Path(), After: afterDir.Path(), Resources: resources}}, nil
}

func (f *buildFlags) diffRef(cmd *cobra.Command, ref string, paths []string) (diff.Changes, report.Results, error) {
	export, err := diff.NewExport(cmd.Context(), ref)
	if err != nil {
		return nil, nil, err
	}
	defer export.Remove()
	for i := range paths {
		if paths[i], err = export.Relative(paths[i]); err != nil {
			return nil, nil, usageError{err}
		}
	}
	before, after := f.open(cmd, source.Disk(export.WorkDir)), f.open(cmd, source.Disk(""))
	defer before.close()
	defer after.close()
	trees := diff.Trees{
		Before: fleet.Tree{Loader: before.loader, Files: fleet.Disk(export.WorkDir)},
		After:  fleet.Tree{Loader: after.loader, Files: fleet.Disk("")},
		Ref:    ref, Builder: after.fleet(), Policy: after.policy,
	}
	changes, results := trees.Compare(cmd.Context(), paths)
	return changes, results, nil
}

func writeDiff(cmd *cobra.Command, changes diff.Changes, format string) error {
	stdout := cmd.OutOrStdout()
	switch format {
	case formatJSON:
		return changes.WriteJSON(stdout)
	case formatMarkdown:
		return changes.WriteMarkdown(stdout)
	}
	return changes.WriteText(stdout, paletteOf(stdout))
}
