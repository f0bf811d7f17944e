package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, usage+": "+either(words))
	complete(cmd, name, words)
}

func (c choice) String() string { return *c.value }

func (choice) Type() string { return "string" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use %s", either(c.words))
	}
	*c.value = word
	return nil
}

// either gives "a, b or c".
func either(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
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
		offers := make([]string, len(words))
		for i, word := range words {
			offers[i] = string(word)
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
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
