package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// The values of --color.
const (
	colorAuto   = "auto"
	colorAlways = "always"
	colorNever  = "never"
)

// addColor gives every command --color.
func addColor(root *cobra.Command) {
	words := []string{colorAuto, colorAlways, colorNever}
	root.PersistentFlags().Var(choice{new(colorAuto), words, words}, "color",
		"`when` to colour text: "+report.Either(words))
	complete(root, "color", words)
}

// paletteFor returns the colours to use on one of a command's streams.
func paletteFor(cmd *cobra.Command, stream io.Writer) report.Palette {
	if when := cmd.Flag("color").Value.String(); when != colorAuto {
		return report.Palette{Colored: when == colorAlways}
	}
	return report.PaletteFor(stream)
}

// printResults writes results to stderr, and returns errReported if one is an error.
func printResults(cmd *cobra.Command, results report.Results) error {
	if err := cmd.Context().Err(); err != nil {
		return err // the results would only tell of what was cut short
	}
	stderr := cmd.ErrOrStderr()
	_ = results.WriteText(stderr, paletteFor(cmd, stderr)) // there is nowhere else to say that stderr is broken
	if results.Failed() {
		return errReported
	}
	return nil
}
