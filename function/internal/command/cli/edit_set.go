package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/command/edit"
)

func newEditSetCommand() *cobra.Command {
	return newGroup("set", "Set a field", "edit set namespace shop",
		newSetTextCommand("namespace", "shop"),
		newSetTextCommand("namePrefix", "prod-"),
		newSetTextCommand("nameSuffix", "-- -blue"),
		editCommand{
			use: "image [NAME=]IMAGE[:TAG][@DIGEST]...", short: "Set entries of images; a * keeps the name, tag or digest that an entry has",
			example: "set image web:1.10 db=mirror.example.com/db:17 'cache=*:7'", args: cobra.MinimumNArgs(1), change: (*edit.Kustomization).SetImages,
		}.command(),
		editCommand{
			use: "replicas NAME=COUNT...", short: "Set entries of replicas",
			example: "set replicas web=3", args: cobra.MinimumNArgs(1), change: (*edit.Kustomization).SetReplicas,
		}.command(),
		editCommand{
			use: "label KEY:VALUE...", short: "Set commonLabels", example: "set label team:pay", args: cobra.MinimumNArgs(1),
			change: func(k *edit.Kustomization, args []string) error { return k.AddPairs(edit.CommonLabels, args, true) },
		}.command(),
		editCommand{
			use: "annotation KEY:VALUE...", short: "Set commonAnnotations",
			example: "set annotation owner:pay", args: cobra.MinimumNArgs(1), change: (*edit.Kustomization).SetAnnotations,
		}.command(),
		newSetGeneratorCommand("configmap", edit.ConfigMaps),
		newSetGeneratorCommand("secret", edit.Secrets),
		newBuildMetadataCommand("set", "Replace the options of buildMetadata", (*edit.Kustomization).SetBuildMetadata),
	)
}

func newSetTextCommand(key, example string) *cobra.Command {
	name := strings.ToLower(key)
	return editCommand{
		use: name + " VALUE", short: "Set " + key, example: "set " + name + " " + example, args: cobra.ExactArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			k.SetText(key, args[0])
			return nil
		},
	}.command()
}

func newSetGeneratorCommand(name string, list edit.GeneratorList) *cobra.Command {
	var g edit.Generator
	cmd := editCommand{
		use: name + " NAME", short: "Change the literals or the namespace of an entry of " + string(list),
		example: "set " + name + " settings --from-literal=MODE=safe", args: cobra.ExactArgs(1),
		change: func(k *edit.Kustomization, args []string) error {
			g.Name = args[0]
			return k.SetGenerator(list, g)
		},
	}.command()
	cmd.Flags().StringArrayVar(&g.Literals, "from-literal", nil, "a `KEY=VALUE` whose key the entry has (repeatable)")
	cmd.Flags().StringVar(&g.Namespace, "namespace", "", "the entry's namespace")
	cmd.Flags().StringVar(&g.NewNamespace, "new-namespace", "", "the namespace to give it")
	cmd.MarkFlagsOneRequired("from-literal", "new-namespace")
	return cmd
}
