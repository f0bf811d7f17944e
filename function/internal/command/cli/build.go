package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/git"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
)

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Print an overlay's resources, as kustomize build does",
		Long: `Print the resources of the kustomization in DIR, a folder or a git URL ("." by
default). Results go to stderr. If the build fails, nothing is written.

With --app, print what a Flux Kustomization or an Argo CD Application in or
below DIR deploys from this repository. ApplicationSet/NAME prints the
Applications of a set.`,
		Example: `  laminate build overlays/prod
  laminate build overlays/prod --strict -o rendered.yaml
  laminate build --app web clusters/prod
  laminate build 'https://example.com/team/app.git//deploy?ref=v1.2.0'`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
	}
	target := cmd.Flags().StringP("output", "o", "", "write to this `path`: a file, or a folder that exists for one file per resource")
	app := cmd.Flags().String("app", "", "build the Flux or Argo CD object with this `name`, or NAMESPACE/NAME")
	flags := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b := flags.open(cmd, source.Disk(""))
		defer b.close()
		var output *engine.Output
		if cmd.Flags().Changed("app") {
			output = b.buildApp(cmd.Context(), orHere(args)[0], *app)
		} else {
			_, output = b.build(orHere(args)[0])
		}
		if err := printResults(cmd, output.Results); err != nil {
			return err
		}
		return writeOutput(cmd, *target, output.Resources)
	}
	return cmd
}

// buildApp takes nothing from the project file but its clusters.
func (b *builder) buildApp(ctx context.Context, folder, name string) *engine.Output {
	ignores := git.Ignored(ctx)
	p, problems := project.Find(source.Disk(""), ignores)
	if p.Name == "" && len(problems) == 0 { // the folder may be in another repository
		p, problems = project.Find(source.Disk(folder), nil)
	}
	if problems.Failed() {
		return &engine.Output{Results: problems}
	}
	tree := fleet.Tree{Loader: b.loader, Clusters: p.Clusters, GitIgnores: ignores}
	return b.judge(b.fleet().BuildApp(ctx, tree, folder, name))
}
