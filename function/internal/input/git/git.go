// Package git runs git: in the user's clone, which it only reads, and for the checkouts of remote layers.
package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// Runner runs git in one folder. No command runs a hook, or starts work in the background.
type Runner struct {
	program.Command
}

// Error is a command that has failed.
type Error struct {
	Step, Stderr string
	Cause        error
}

func (e *Error) Error() string {
	complaint, _, _ := strings.Cut(remoteurl.Redact(e.Stderr), "\n")
	return fmt.Sprintf("git %s failed: %s", e.Step, cmp.Or(strings.TrimPrefix(complaint, "fatal: "), e.Cause.Error()))
}

// In returns a Runner for a folder, with this process's environment.
func In(dir string) Runner {
	return Runner{program.Command{Path: "git", Dir: dir, Env: os.Environ()}}.
		Set("core.hooksPath="+os.DevNull, "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false")
}

// Set returns the Runner with more settings, each as KEY=VALUE.
func (r Runner) Set(settings ...string) Runner {
	for _, setting := range settings {
		r.Args = append(slices.Clip(r.Args), "-c", setting)
	}
	return r
}

// With returns the Runner with more variables, each as NAME=VALUE.
func (r Runner) With(variables ...string) Runner {
	r.Env = slices.Concat(r.Env, variables)
	return r
}

// Without returns the Runner without some variables.
func (r Runner) Without(names ...string) Runner {
	r.Env = slices.DeleteFunc(slices.Clone(r.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
	return r
}

// Run returns what a command prints. Its error is an *Error.
func (r Runner) Run(ctx context.Context, args ...string) ([]byte, error) {
	r.Args = slices.Concat(r.Args, args)
	output, err := r.Command.Run(ctx)
	if err != nil {
		return nil, &Error{Step: args[0], Stderr: output.Stderr, Cause: err}
	}
	return output.Stdout, nil
}

// Records runs a command that prints records, each ended by a zero byte if it has -z, or else by a newline.
func (r Runner) Records(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.Run(ctx, args...)
	end := "\n"
	if slices.Contains(args, "-z") {
		end = "\x00"
	}
	records := strings.Split(string(output), end)
	return records[:len(records)-1], err
}
