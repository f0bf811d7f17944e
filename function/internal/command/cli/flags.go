package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	// words are what the flag takes, and values what each of them stands for.
	words, values []string
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	choice{value, words, words}.addTo(cmd, name, usage)
}

func (c choice) addTo(cmd *cobra.Command, name, usage string) {
	cmd.Flags().Var(c, name, usage+": "+report.Either(c.words))
	complete(cmd, name, c.words)
}

func (c choice) String() string { return *c.value }

func (choice) Type() string { return "string" }

func (c choice) Set(word string) error {
	i := slices.Index(c.words, word)
	if i < 0 {
		return fmt.Errorf("use %s", report.Either(c.words))
	}
	*c.value = c.values[i]
	return nil
}

// codes is a flag that gathers result codes, from repeats and from lists with commas.
type codes []report.Code

func (*codes) String() string { return "" }

func (*codes) Type() string { return "code" }

func (c *codes) Set(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		code, err := report.ParseCode(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		*c = append(*c, code)
	}
	return nil
}

func complete[Word ~string](cmd *cobra.Command, flag string, words []Word) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return collect.Map(words, func(word Word) string { return string(word) }), cobra.ShellCompDirectiveNoFileComp
	})
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// orHere returns the paths, or the working directory if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

// The values of --format.
const (
	formatText     = "text"
	formatJSON     = "json"
	formatMarkdown = "markdown"
	formatSARIF    = "sarif"
	formatGitHub   = "github"
)

// addFormat adds --format, with text as the default.
func addFormat(cmd *cobra.Command, others ...string) *string {
	format := new(formatText)
	addChoice(cmd, format, "format", "what to print", append([]string{formatText}, others...)...)
	return format
}
