package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"
)

// kustomizeVersion is the release whose commands and output laminate matches.
const kustomizeVersion = "v5.8.2"

// isNamedKustomize also accepts the names that tools give a pinned copy, such as kustomize-v5.8.2.
func isNamedKustomize(program string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(program)), "kustomize")
}

// actAsKustomize makes the root command answer as scripts expect kustomize to.
func actAsKustomize(root *cobra.Command) {
	root.Use = "kustomize"
	root.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	root.PersistentFlags().Bool("stack-trace", false, "has no effect")
	root.PersistentFlags().Lookup("stack-trace").Hidden = true

	version, _, _ := root.Find([]string{"version"})
	edit, _, _ := root.Find([]string{"edit"})
	root.RemoveCommand(version)
	root.AddCommand(newKustomizeVersionCommand(), newRefusal("localize"), newRefusal("cfg"), newRefusal("fn"), newRefusal("openapi"))
	edit.AddCommand(newRefusal("alpha-list-builtin-plugin"))
}

// newRefusal stands in for a command of kustomize's that laminate lacks.
func newRefusal(name string) *cobra.Command {
	return &cobra.Command{
		Use: name, Hidden: true, DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("%s is not supported: this program is laminate, which has kustomize's build, create, edit and version", cmd.CommandPath())
		},
	}
}

// kustomizeProvenance is what kustomize version prints for --output.
type kustomizeProvenance struct {
	Version   string `json:"version" yaml:"version"`
	GitCommit string `json:"gitCommit" yaml:"gitCommit"`
	BuildDate string `json:"buildDate" yaml:"buildDate"`
	GoOS      string `json:"goOs" yaml:"goOs"`
	GoArch    string `json:"goArch" yaml:"goArch"`
	GoVersion string `json:"goVersion" yaml:"goVersion"`
}

func newKustomizeVersionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version of kustomize that laminate matches; --version gives laminate's",
		Example: "  kustomize version",
		Args:    cobra.NoArgs,
	}
	short := cmd.Flags().Bool("short", false, "print kustomize's short form")
	format := cmd.Flags().StringP("output", "o", "", "print yaml or json")
	cmd.MarkFlagsMutuallyExclusive("short", "output")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		provenance := kustomizeProvenance{kustomizeVersion, "unknown", "unknown", runtime.GOOS, runtime.GOARCH, runtime.Version()}
		text := []byte(kustomizeVersion)
		switch {
		case *short:
			text = fmt.Appendf(nil, "{%s  %s   }", provenance.Version, provenance.BuildDate)
		case *format == "json":
			text, err = json.MarshalIndent(provenance, "", "  ")
		case *format == "yaml":
			text, err = yaml.Marshal(provenance)
		case *format != "":
			err = usagef("--output is %q, but must be yaml or json", *format)
		}
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", text)
		}
		return err
	}
	return cmd
}
