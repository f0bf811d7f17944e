package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"

	"github.com/laminate-fn/laminate/function"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// rootVariable stands in for --root in a container, which a host gives no arguments.
const rootVariable = "LAMINATE_ROOT"

// functionHelp is what `kpt fn doc` shows, so it must be enough to write a first step.
const functionHelp = `

Add it to a Kptfile's pipeline, with a configPath to a file like this:

  apiVersion: laminate.dev/v1alpha1
  kind: Overlay
  metadata:
    name: prod
    annotations:
      config.kubernetes.io/local-config: "true"
  spec:
    mode: edit
    kustomization:    # any kustomization; or path: FOLDER, except in mode edit
      namespace: prod
      images:
      - {name: nginx, newTag: "1.27"}

Modes:
  edit     Change the package's own files, as set-namespace does.
  add      Keep the sources, and write copies under rendered/NAME.
           The default under kpt.
  replace  Return only the rendered resources. The default under kustomize and
           in a pipe. A host that writes in place deletes the sources.

A Kustomization is a config too, and so is a ConfigMap with keys such as mode,
path, namespace, namePrefix, labels.KEY, annotations.KEY and images.NAME:

  kpt fn eval DIR --exec laminate -- mode=edit namespace=test`

// actAsFunction makes a command the KRM function.
func actAsFunction(cmd *cobra.Command) {
	cmd.Long += functionHelp
	root := cmd.Flags().String("root", "", "let the function read this `folder`, for files that its host cannot send (or set "+rootVariable+")")
	_ = cmd.MarkFlagDirname("root") // fails only for a flag that does not exist

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if report.IsTerminal(cmd.InOrStdin()) {
			return cmd.Help()
		}
		processor := function.Processor{Root: cmp.Or(*root, os.Getenv(rootVariable))}
		stderr := report.Painted{Writer: cmd.ErrOrStderr(), Palette: paletteFor(cmd, cmd.ErrOrStderr())}
		err := processor.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), stderr)
		if errors.As(err, &framework.Results{}) {
			return errReported
		}
		return err
	}
}
