package cli

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/explain"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [DIR] Kind/name [FIELD.PATH]",
		Short: "Show which file and line set each field of a resource",
		Long: `Print a rendered resource with the file and line that set each of its lines, the
names that it has had, what it refers to and what refers to it. Any of those
names finds it; Kind/namespace/name tells namesakes apart. The kind may be
written as for kubectl: deploy/web, deployments.apps/web.

With a field, print each value that the field has had and the step that wrote it.`,
		Example: `  laminate explain overlays/prod Deployment/web
  laminate explain overlays/prod Deployment/web spec.replicas
  laminate explain overlays/prod Deployment/web 'spec.template.spec.containers[name=web].image'`,
		Args: func(_ *cobra.Command, args []string) error {
			if args = withFolder(args); len(args) < 2 || len(args) > 3 {
				return usagef("explain takes a folder, a resource and perhaps a field")
			}
			return nil
		},
	}
	format := addFormat(cmd, formatJSON)
	flags := addBuildFlags(cmd)
	cmd.ValidArgsFunction = flags.completeExplain
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args = withFolder(args)
		target, err := explain.ParseTarget(args[1])
		if err != nil {
			return usageError{err}
		}
		b := flags.open(cmd, source.Disk(""))
		defer b.close()
		b.options.Trace = true
		_, output := b.build(args[0])
		if err := printResults(cmd, output.Results); err != nil {
			return err
		}
		answer, err := explanationOf(output, target, args[2:])
		if err != nil {
			return err
		}
		if *format == formatJSON {
			return answer.WriteJSON(cmd.OutOrStdout())
		}
		return answer.WriteText(cmd.OutOrStdout(), paletteFor(cmd, cmd.OutOrStdout()))
	}
	return cmd
}

// withFolder puts the current folder before arguments that start with the resource.
func withFolder(args []string) []string {
	namesResource := func(arg string) bool {
		beforeKey, _, _ := strings.Cut(arg, "[") // a field's key may hold a slash
		_, err := explain.ParseTarget(beforeKey)
		return err == nil
	}
	if len(args) == 0 || !namesResource(args[0]) || len(args) > 1 && namesResource(args[1]) {
		return args
	}
	if _, err := os.Stat(args[0]); err == nil {
		return args
	}
	return append([]string{"."}, args...)
}

type explanation interface {
	WriteText(w io.Writer, palette report.Palette) error
	WriteJSON(w io.Writer) error
}

func explanationOf(build *engine.Output, target explain.Target, path []string) (explanation, error) {
	if len(path) == 0 {
		return explain.Resource(build, target)
	}
	return explain.Field(build, target, path[0])
}

// completeExplain offers folders, then the resources of the folder. Pressing Tab runs no plugin
// and fetches nothing, whatever the flags say.
func (f *buildFlags) completeExplain(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeFolders(cmd, args, typed)
	}
	var names []string
	if len(args) == 1 {
		b := (&buildFlags{offline: true, Options: f.Options}).open(cmd, source.Disk(""))
		defer b.close()
		_, output := b.build(args[0])
		names = collect.Map(explain.Targets(output.Resources), report.Printable)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
