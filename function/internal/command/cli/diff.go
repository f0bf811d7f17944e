package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/diff"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
)

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff {A B | --ref GIT_REF [PATH...]}",
		Short: "Show how two builds differ, field by field",
		Long: `Compare the rendered resources of two overlays. With --ref, compare the work tree
with a commit, for each overlay below the paths ("." by default) that a changed
file can reach. A change that several overlays share is shown once, and one that
the API server will refuse is a warning. Secret values are masked.

The nearest .laminate.yaml gives the default paths and flags.`,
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
	cmd.Flags().String("ref", "", "compare the work tree with this `commit`")
	exitCode := cmd.Flags().Bool("exit-code", false, "exit with 1 if there are differences")
	format := addFormat(cmd, formatMarkdown, formatJSON)
	reach := addReachFlags(cmd)
	flags := addRepositoryFlags(cmd)
	flags.helm.Steady = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reach.limit(cmd, flags.buildFlags, args, "ref")
		changes, results, err := flags.diff(cmd, args)
		if err != nil {
			return err
		}
		// The overlays that build are shown even if others fail.
		failure := printResults(cmd, results)
		if failure != nil && len(changes) == 0 || cmd.Context().Err() != nil {
			return failure
		}
		if err := writeDiff(cmd, changes, results, *format); err != nil {
			return err
		}
		if *exitCode && len(changes) > 0 {
			return errReported
		}
		return failure
	}
	return cmd
}

func (f *repositoryFlags) diff(cmd *cobra.Command, args []string) (diff.Changes, report.Results, error) {
	now, problems := f.openVersion(cmd, source.Disk(""))
	defer now.close()
	if problems.Failed() {
		return nil, problems, nil
	}
	target, err := validate.ParseVersion(now.options.KubeVersion)
	if err != nil {
		return nil, report.Results{*report.From(err, report.ConfigInvalid, report.Place{})}, nil
	}
	if !cmd.Flags().Changed("ref") {
		changes, results := now.diffFolders(args[0], args[1], target)
		return changes, results, nil
	}
	versions, err := f.compareWith(cmd, "ref", now, args)
	if err != nil {
		return nil, nil, err
	}
	defer versions.close()
	changes, results := diff.CompareVersions(cmd.Context(), versions.Comparison, versions.paths)
	return changes, results, nil
}

func (b *builder) diffFolders(first, second string, target validate.Version) (diff.Changes, report.Results) {
	beforeDir, before := b.render(first)
	afterDir, after := b.render(second)
	results := slices.Concat(before.Results, after.Results)
	failures := report.Merge([]report.Build{{Results: b.policy.Apply(results).Errors()}})
	if results.Failed() {
		return nil, failures
	}
	resources := diff.Compare(before.Resources, after.Resources, target)
	if len(resources) == 0 {
		return nil, failures
	}
	changes := diff.Changes{{Before: beforeDir.Path(), After: afterDir.Path(), Resources: resources}}
	refusals := append(diff.RefusedUpdates(resources), diff.RefusedTransitions(resources, b.schemas)...)
	return changes, append(failures, b.policy.Apply(refusals)...)
}

func writeDiff(cmd *cobra.Command, changes diff.Changes, results report.Results, format string) error {
	stdout := cmd.OutOrStdout()
	switch format {
	case formatJSON:
		return changes.WriteJSON(stdout, results)
	case formatMarkdown:
		return changes.WriteMarkdown(stdout, results)
	}
	return changes.WriteText(stdout, paletteFor(cmd, stdout))
}
