package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/command/edit"
)

func newEditAddCommand() *cobra.Command {
	return newGroup("add", "Add an entry", "edit add resource service.yaml",
		newAddResourceCommand(),
		newAddPathsCommand("component", edit.Components, "../components/tls"),
		newAddPathsCommand("generator", edit.Generators, "secrets.yaml"),
		newAddPathsCommand("transformer", edit.Transformers, "labels.yaml"),
		newAddPathsCommand("configuration", edit.Configurations, "references.yaml"),
		editCommand{
			use: "base FOLDER[,FOLDER]", short: "Add folders to resources", example: "add base ../base", args: cobra.ExactArgs(1),
			change: func(k *edit.Kustomization, args []string) error { return k.AddBases(strings.Split(args[0], ",")) },
		}.command(),
		newPatchCommand("add", "Add an entry to patches", (*edit.Kustomization).AddPatch),
		newAddGeneratorCommand("configmap", edit.ConfigMaps),
		newAddGeneratorCommand("secret", edit.Secrets),
		newAddLabelCommand(),
		newAddAnnotationCommand(),
		newBuildMetadataCommand("add", "Add options to buildMetadata", (*edit.Kustomization).AddBuildMetadata),
	)
}

func newAddResourceCommand() *cobra.Command {
	var unverified bool
	cmd := editCommand{
		use: "resource PATTERN...", short: "Add files, folders or URLs to resources", example: "add resource service.yaml 'jobs/*.yaml'", args: cobra.MinimumNArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			if unverified {
				k.AddPaths(edit.Resources, args)
				return nil
			}
			return k.AddMatches(edit.Resources, args)
		},
	}.command()
	cmd.Flags().BoolVar(&unverified, "no-verify", false, "add the arguments as they are, without looking for them")
	return cmd
}

func newAddPathsCommand(name string, list edit.PathList, example string) *cobra.Command {
	return editCommand{
		use: name + " PATTERN...", short: "Add paths to " + string(list), example: "add " + name + " " + example, args: cobra.MinimumNArgs(1),
		change: func(k *edit.Kustomization, args []string) error { return k.AddMatches(list, args) },
	}.command()
}

func newPatchCommand(verb, short string, change func(*edit.Kustomization, edit.Patch) error) *cobra.Command {
	var patch edit.Patch
	cmd := editCommand{
		use: "patch", short: short, example: verb + " patch --path replicas.yaml --kind Deployment", args: cobra.NoArgs,
		change: func(k *edit.Kustomization, _ []string) error { return change(k, patch) },
	}.command()
	set, target := cmd.Flags(), &patch.Target
	set.StringVar(&patch.Path, "path", "", "the patch's `file`")
	set.StringVar(&patch.Patch, "patch", "", "the patch's `text`, in place of --path")
	set.StringVar(&target.Group, "group", "", "the target's API group")
	set.StringVar(&target.Version, "version", "", "the target's API version")
	set.StringVar(&target.Kind, "kind", "", "the target's kind")
	set.StringVar(&target.Name, "name", "", "the target's name")
	set.StringVar(&target.Namespace, "namespace", "", "the target's namespace")
	set.StringVar(&target.LabelSelector, "label-selector", "", "the target's labelSelector")
	set.StringVar(&target.AnnotationSelector, "annotation-selector", "", "the target's annotationSelector")
	return cmd
}

func newAddGeneratorCommand(name string, list edit.GeneratorList) *cobra.Command {
	var g edit.Generator
	cmd := editCommand{
		use: name + " NAME", short: "Add an entry to " + string(list) + ", or data to an entry",
		example: "add " + name + " settings --from-literal=MODE=fast --from-file=app.ini", args: cobra.ExactArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			g.Name = args[0]
			return k.AddGenerator(list, g)
		},
	}.command()
	set := cmd.Flags()
	set.StringArrayVar(&g.Literals, "from-literal", nil, "a `KEY=VALUE` (repeatable)")
	set.StringSliceVar(&g.Files, "from-file", nil, "a `[KEY=]PATTERN` of files (repeatable)")
	set.StringVar(&g.EnvFile, "from-env-file", "", "a `file` of KEY=VALUE lines")
	set.StringVar(&g.Namespace, "namespace", "", "the entry's namespace")
	set.BoolVar(&g.DisableNameSuffixHash, "disableNameSuffixHash", false, "add no hash to the name")
	if list == edit.Secrets {
		set.StringVar(&g.Type, "type", "Opaque", "the type of a new Secret")
	}
	addChoice(cmd, &g.Behavior, "behavior", "what to do with a base's resource of that name",
		"create", "merge", "replace")
	return cmd
}

func newAddLabelCommand() *cobra.Command {
	var force, withoutSelector, includeTemplates bool
	cmd := editCommand{
		use: "label KEY:VALUE...", short: "Add to commonLabels, or to labels", example: "add label --without-selector team:pay", args: cobra.MinimumNArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			switch {
			case withoutSelector:
				return k.AddLabelsWithoutSelector(args, includeTemplates, force)
			case includeTemplates:
				return usagef("--include-templates needs --without-selector")
			}
			return k.AddPairs(edit.CommonLabels, args, force)
		},
	}.command()
	cmd.Flags().BoolVarP(&force, "force", "f", false, "overwrite a label that is there")
	cmd.Flags().BoolVar(&withoutSelector, "without-selector", false, "add to labels, which leaves selectors alone")
	cmd.Flags().BoolVar(&includeTemplates, "include-templates", false, "with --without-selector, also label pod templates")
	return cmd
}

func newAddAnnotationCommand() *cobra.Command {
	var force bool
	cmd := editCommand{
		use: "annotation KEY:VALUE...", short: "Add to commonAnnotations", example: "add annotation owner:pay", args: cobra.MinimumNArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			return k.AddPairs(edit.CommonAnnotations, args, force)
		},
	}.command()
	cmd.Flags().BoolVarP(&force, "force", "f", false, "overwrite an annotation that is there")
	return cmd
}

func newBuildMetadataCommand(verb, short string, change func(*edit.Kustomization, []string) error) *cobra.Command {
	return editCommand{
		use: "buildmetadata OPTION[,OPTION]", short: short, example: verb + " buildmetadata originAnnotations", args: cobra.ExactArgs(1),
		change: func(k *edit.Kustomization, args []string) error { return change(k, strings.Split(args[0], ",")) },
	}.command()
}
