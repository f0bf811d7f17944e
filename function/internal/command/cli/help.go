package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// allCodes is the topic that lists the result codes.
const allCodes = "codes"

func newHelpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND... | CODE | codes]",
		Short: "Explain a command, or the cause and cure of a result's code",
		Example: `  laminate help edit add
  laminate help patch-unmatched
  laminate help codes`,
		ValidArgsFunction: func(help *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			var topics []string
			if cmd, rest, _ := help.Root().Find(args); len(rest) == 0 {
				topics = topicsBelow(cmd)
			}
			return topics, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: runHelp,
	}
}

func runHelp(help *cobra.Command, args []string) error {
	cmd, rest, _ := help.Root().Find(args) // it leaves in rest what names no command
	stdout := help.OutOrStdout()
	switch topics := topicsBelow(cmd); {
	case len(rest) == 0 || len(topics) == 0:
		cmd.InitDefaultHelpFlag()
		cmd.InitDefaultVersionFlag()
		return cmd.Help()
	case !slices.Contains(topics, rest[0]):
		unknown := fmt.Errorf("%q is no command or result code", rest[0])
		return usageError{report.WithGuess(unknown, report.Nearest(rest[0], topics))}
	case rest[0] == allCodes:
		_, err := fmt.Fprintln(stdout, strings.Join(codeNames(), "\n"))
		return err
	}
	return writeCases(stdout, report.Code(rest[0]), paletteFor(help, stdout))
}

func writeCases(w io.Writer, code report.Code, palette report.Palette) error {
	paragraphs := collect.Map(code.Cases(), func(c report.Case) string {
		title := palette.Paint(report.Bold, string(code)+": "+c.Severity)
		return fmt.Sprintf("%s\n  Cause: %s.\n  Cure:  %s.\n", title, c.Cause, c.Cure)
	})
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}

// topicsBelow returns the words that may follow a command's name after help.
func topicsBelow(cmd *cobra.Command) []string {
	visible := slices.DeleteFunc(slices.Clone(cmd.Commands()), func(sub *cobra.Command) bool { return sub.Hidden })
	names := collect.Map(visible, (*cobra.Command).Name)
	if cmd.HasParent() {
		return names
	}
	return slices.Concat(names, []string{allCodes}, codeNames())
}

func codeNames() []string {
	names := collect.Map(report.Codes(), func(code report.Code) string { return string(code) })
	slices.Sort(names)
	return names
}

// withNearestFlag adds to the error for an unknown flag what was probably meant.
func withNearestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	if before := cmd.Flags().Args(); cmd.HasSubCommands() && len(before) > 0 {
		return noUnknownCommand(cmd, before) // the flag may be right for the command that was meant
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	// A long name after one dash is read as a row of short ones.
	typed, _, _ := strings.Cut(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), "=")
	cutShort := collect.Find(names, func(name string) bool { return len(typed) > 2 && strings.Contains(name, typed) })
	if meant := cmp.Or(report.Nearest(typed, names), cutShort); meant != "" {
		return report.WithGuess(err, "--"+meant)
	}
	return err
}
