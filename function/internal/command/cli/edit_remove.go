package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/command/edit"
)

func newEditRemoveCommand() *cobra.Command {
	return newGroup("remove", "Remove an entry", "edit remove resource service.yaml",
		newRemovePathsCommand("resource", edit.Resources, "'jobs/*.yaml'"),
		newRemovePathsCommand("component", edit.Components, "../components/tls"),
		newRemovePathsCommand("transformer", edit.Transformers, "labels.yaml"),
		newPatchCommand("remove", "Remove the entries of patches that match the flags exactly", (*edit.Kustomization).RemovePatch),
		newRemoveGeneratorsCommand("configmap", edit.ConfigMaps),
		newRemoveGeneratorsCommand("secret", edit.Secrets),
		newRemovePairsCommand("label", edit.CommonLabels),
		newRemovePairsCommand("annotation", edit.CommonAnnotations),
		newBuildMetadataCommand("remove", "Remove options from buildMetadata", (*edit.Kustomization).RemoveBuildMetadata),
	)
}

func newRemovePathsCommand(name string, list edit.PathList, example string) *cobra.Command {
	return editCommand{
		use: name + " PATTERN...", short: "Remove entries from " + string(list), example: "remove " + name + " " + example, args: cobra.MinimumNArgs(1),
		change: func(k *edit.Kustomization, args []string) error { return k.RemoveMatches(list, args) },
	}.command()
}

func newRemoveGeneratorsCommand(name string, list edit.GeneratorList) *cobra.Command {
	var namespace string
	cmd := editCommand{
		use: name + " NAME[,NAME]", short: "Remove entries from " + string(list), example: "remove " + name + " settings", args: cobra.ExactArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			return k.RemoveGenerators(list, strings.Split(args[0], ","), namespace)
		},
	}.command()
	cmd.Flags().StringVar(&namespace, "namespace", "", "the entries' namespace")
	return cmd
}

func newRemovePairsCommand(name string, field edit.PairMap) *cobra.Command {
	var ignoreMissing bool
	cmd := editCommand{
		use: name + " KEY[,KEY]", short: "Remove from " + string(field), example: "remove " + name + " team,owner", args: cobra.ExactArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			return k.RemovePairs(field, strings.Split(args[0], ","), ignoreMissing)
		},
	}.command()
	cmd.Flags().BoolVarP(&ignoreMissing, "ignore-non-existence", "i", false, "pass over a key that is not there")
	return cmd
}
