package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/edit"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func newEditCommand() *cobra.Command {
	cmd := newGroup("edit", "Change the kustomization in the working directory, as kustomize edit does", "edit set image web:1.10",
		newEditAddCommand(), newEditSetCommand(), newEditRemoveCommand(), newEditFixCommand())
	cmd.Long = `Change the kustomization in the working directory, as kustomize edit does.
Only the lines concerned change. If the command fails, the file stays as it was.`
	return cmd
}

// newGroup makes a command that only holds others.
func newGroup(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: name, Short: short, Example: "  laminate " + example, Args: noUnknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(commands...)
	return group
}

// editCommand describes a subcommand of edit. Its example leaves out "laminate edit".
type editCommand struct {
	use, short, example string
	args                cobra.PositionalArgs
	change              func(k *edit.Kustomization, args []string) error
}

func (e editCommand) command() *cobra.Command {
	return &cobra.Command{
		Use: e.use, Short: e.short, Example: "  laminate edit " + e.example, Args: e.args,
		RunE: func(cmd *cobra.Command, args []string) error {
			return editKustomization(cmd, &buildFlags{offline: true}, func(k *edit.Kustomization) error { return e.change(k, args) })
		},
	}
}

func editKustomization(cmd *cobra.Command, flags *buildFlags, change func(*edit.Kustomization) error) error {
	unlock, err := edit.Lock(cmd.Context())
	if err != nil {
		return err
	}
	defer unlock()
	b := flags.open(cmd, source.Disk(""))
	defer b.close()
	dir, err := b.loader.Root(".")
	if err != nil {
		return err
	}
	k, err := edit.Open(func(spec *node.Node, followRenames bool) *engine.Output {
		options := b.options
		options.FollowRenames = &followRenames
		output := engine.Build(engine.Input{Dir: dir, Spec: spec}, options)
		output.Add(validate.Rejections(output.Resources, &options.Options, b.schemas))
		return output
	})
	if err != nil {
		return err
	}
	if err := change(k); err != nil {
		return err
	}
	return saveKustomization(cmd, k)
}

func saveKustomization(cmd *cobra.Command, k *edit.Kustomization) error {
	if err := k.Save(cmd.Context()); err != nil {
		return err
	}
	for _, note := range k.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "laminate:", report.Printable(note))
	}
	return nil
}

// commaList splits an argument at its commas. An empty one has no parts.
func commaList(arg string) []string {
	if arg == "" {
		return nil
	}
	return strings.Split(arg, ",")
}

func newEditFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix",
		Short: "Replace deprecated fields by their modern forms",
		Long: `Replace deprecated fields by their modern forms. A field whose modern form would
change this build, or one of the repository that includes it, stays, with a
warning. The build flags apply to that comparison.`,
		Example: "  laminate edit fix\n  laminate edit fix --vars --enable-helm",
		Args:    cobra.NoArgs,
	}
	vars := cmd.Flags().Bool("vars", false, "also turn vars into replacements")
	flags := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var fixes edit.Fixes
		if err := editKustomization(cmd, flags, func(k *edit.Kustomization) error {
			fixes = k.Fix(*vars, includers(cmd, flags))
			return nil
		}); err != nil {
			return err
		}
		for _, line := range fixes.Done {
			fmt.Fprintln(cmd.OutOrStdout(), report.Printable(line))
		}
		return printResults(cmd, flags.Policy().Apply(fixes.Left))
	}
	return cmd
}

func newCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create",
		Aliases: []string{"init"},
		Short:   "Write a kustomization.yaml in the working directory",
		Example: "  laminate create --autodetect\n  laminate create --resources ../base,ingress.yaml --namespace shop",
		Args:    cobra.NoArgs,
	}
	var contents edit.Contents
	set := cmd.Flags()
	resources := set.String("resources", "", "the `paths`, patterns or URLs to list, with commas between them")
	labels := set.String("labels", "", "the commonLabels, as `KEY:VALUE` with commas between them")
	annotations := set.String("annotations", "", "the commonAnnotations, as `KEY:VALUE` with commas between them")
	set.StringVar(&contents.Namespace, "namespace", "", "the namespace")
	set.StringVar(&contents.NamePrefix, "nameprefix", "", "the namePrefix")
	set.StringVar(&contents.NameSuffix, "namesuffix", "", "the nameSuffix")
	set.BoolVar(&contents.Autodetect, "autodetect", false, "list the files that hold Kubernetes objects")
	set.BoolVar(&contents.Recursive, "recursive", false, "let --autodetect look in subfolders")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		contents.Resources, contents.Labels, contents.Annotations = commaList(*resources), commaList(*labels), commaList(*annotations)
		unlock, err := edit.Lock(cmd.Context())
		if err != nil {
			return err
		}
		defer unlock()
		k, err := edit.Create(contents)
		if err != nil {
			return err
		}
		return saveKustomization(cmd, k)
	}
	return cmd
}
