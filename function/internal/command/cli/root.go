// Package cli is the command line: it turns flags into options, and resources and results into text.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// The exit codes.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
	// ExitInterrupted is what shells give for SIGINT.
	ExitInterrupted = 130
)

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// usageError is a command line that cannot be right.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Process is what a command is given.
type Process struct {
	// Version is the release's name, or "" for what Go recorded at build time.
	Version string
	// Program is the name or path that the process was started by.
	Program        string
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs a command line and returns its exit code.
func Run(ctx context.Context, process Process) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			reportPanic(process.Stderr, cause)
			code = exitFailed
		}
	}()
	root := newRoot(process)
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		fmt.Fprintln(process.Stderr, "laminate: interrupted")
		return ExitInterrupted
	case !understood || errors.As(err, &usageError{}):
		fmt.Fprintf(process.Stderr, "laminate: %s\nRun '%s --help' for usage.\n", report.Printable(err.Error()), cmd.CommandPath())
		return exitUsage
	}
	reportError(process.Stderr, err, paletteFor(cmd, process.Stderr))
	return exitFailed
}

// newRoot sets none of cobra's templates, whose reflection would keep 3 MB of dead code in the binary.
func newRoot(process Process) *cobra.Command {
	root := &cobra.Command{
		Use:   "laminate",
		Short: "Resolve kustomize overlays",
		Long: `laminate resolves kustomize overlays, and says what to fix where they are wrong.

With no command it is a KRM function: it reads a ResourceList on stdin and
writes one on stdout.`,
		Example: `  laminate build overlays/prod
  laminate pack overlays/prod | laminate
  laminate help patch-unmatched`,
		Version:       versionOf(process),
		Args:          noUnknownCommand,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetArgs(append([]string{}, process.Args...)) // for nil, cobra would read os.Args
	root.SetIn(process.Stdin)
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	root.AddCommand(
		newBuildCommand(),
		newPackCommand(),
		newAdoptCommand(),
		newCheckCommand(),
		newDiffCommand(),
		newExplainCommand(),
		newEditCommand(),
		newCreateCommand(),
		newVersionCommand(),
	)
	root.SetHelpCommand(newHelpCommand())
	root.SetFlagErrorFunc(withNearestFlag)
	addColor(root)
	actAsFunction(root)
	if isNamedKustomize(process.Program) {
		actAsKustomize(root)
	}
	addCompletion(root)
	return root
}

func noUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	names := collect.Map(root.Commands(), (*cobra.Command).Name)
	return usageError{report.WithGuess(fmt.Errorf("unknown command %q", args[0]), report.Nearest(args[0], names))}
}

// addCompletion adds cobra's command now rather than on execution, to give it examples.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	examples := map[string]string{
		"bash":       "  source <(laminate completion bash)",
		"zsh":        "  source <(laminate completion zsh)",
		"fish":       "  laminate completion fish | source",
		"powershell": "  laminate completion powershell | Out-String | Invoke-Expression",
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short, completion.Example = "Print a shell's completion script", examples["bash"]
	completion.Args, completion.RunE = noUnknownCommand, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	for _, shell := range completion.Commands() {
		shell.Example = examples[shell.Name()]
	}
}

func reportError(stderr io.Writer, err error, palette report.Palette) {
	if result, ok := errors.AsType[*report.Result](err); ok {
		_ = report.Results{*result}.WriteText(stderr, palette)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintf(stderr, "laminate: %s\n", report.Printable(err.Error()))
	}
}

func reportPanic(stderr io.Writer, cause any) {
	fault := report.Errorf(report.InternalError, report.Place{}, "laminate has a fault: %v", cause).
		Notef(report.Place{}, "%s", debug.Stack()).
		Suggestf("please report it, with this message and the smallest tree that causes it")
	reportError(stderr, fault, report.Palette{})
}
