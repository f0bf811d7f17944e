// Command laminate resolves kustomize overlays, as a KRM function and from a folder.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/laminate-fn/laminate/function/internal/command/cli"
)

// version is set by the Makefile.
var version string

func main() {
	tuneHeap()
	// A closed pipe then fails the write, which is reported, instead of killing us in silence.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(cli.Run(untilInterrupted(), cli.Process{
		Version: version, Program: os.Args[0], Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}

// untilInterrupted returns a context that ends on SIGINT, SIGTERM or SIGHUP. The command then has a
// moment to stop its programs and remove its drafts, and a second SIGINT or SIGTERM ends it at once.
func untilInterrupted() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		signal.Ignore(syscall.SIGHUP) // when a terminal closes, both the shell and the kernel send it
		stop()
		time.Sleep(3 * time.Second)
		fmt.Fprintln(os.Stderr, "laminate: interrupted")
		os.Exit(cli.ExitInterrupted)
	})
	return ctx
}
