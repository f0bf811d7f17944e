// Package program runs git, helm and plugins within limits of time and output.
package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Errors that Run returns in place of an exit code.
var (
	ErrNotFound = errors.New("it is not installed")
	ErrTimeout  = errors.New("it did not finish in time")
	ErrCanceled = errors.New("the build was interrupted")
	ErrTooLarge = fmt.Errorf("it printed more than %d MiB", node.MaxInputSize>>20)
)

const (
	// defaultTimeout is what kpt gives a function.
	defaultTimeout = 5 * time.Minute
	// gracePeriod is how long a program has to exit once it is told to stop.
	gracePeriod = 2 * time.Second
	maxStderr   = 8 << 10
)

// Command is one run of a program. No shell sees its arguments.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Env is the whole environment; nil is this process's.
	Env   []string
	Stdin io.Reader
	// Timeout is five minutes unless set.
	Timeout time.Duration
	// Detached runs the program without a terminal, so that a prompt fails instead of waiting.
	Detached bool
}

// Output is what a program printed. Of a long Stderr only the end is kept.
type Output struct {
	Stdout []byte
	Stderr string
}

// Run waits for the program to end. It returns what the program printed even if it fails.
// The error holds no path, so a result may quote it.
func (c Command) Run(ctx context.Context) (Output, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(cmp.Or(c.Timeout, defaultTimeout), func() { stop(ErrTimeout) })
	defer timer.Stop()

	stdout, stderr := &limitedBuffer{overflow: func() { stop(ErrTooLarge) }}, &tailBuffer{}
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, c.Stdin, stdout, stderr
	cmd.WaitDelay = gracePeriod
	configureCancel(cmd, c.Detached)
	err := cmd.Run()
	return Output{Stdout: bytes.Join(stdout.chunks, nil), Stderr: string(bytes.TrimSpace(stderr.data))}, runError(ctx, err)
}

func runError(ctx context.Context, err error) error {
	stopped := context.Cause(ctx)
	switch {
	case errors.Is(stopped, ErrTooLarge) || errors.Is(stopped, ErrTimeout):
		return stopped
	case stopped != nil:
		return ErrCanceled
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a child outlived it, as an ssh control master does
		return nil
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return ErrNotFound
	}
	return fspath.WithoutPath(err)
}

// Find returns the file that a Command with this Path would run, or "".
func Find(name string) string {
	file, _ := exec.LookPath(name)
	return file
}

// Sanitize makes a program's output safe for a result. It removes credentials from URLs and replaces
// absolute paths, which are given in pairs: a path, then what to show for it.
func Sanitize(text string, paths ...string) string {
	return remoteurl.Redact(strings.NewReplacer(paths...).Replace(strings.ToValidUTF8(text, "?")))
}

// WithStderr adds the last lines that a program printed to a result, one note for each.
func WithStderr(result *report.Result, program, stderr string) *report.Result {
	const maxLines = 20
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, line := range lines[max(0, len(lines)-maxLines):] {
		result = result.Notef(report.Place{}, "%s: %s", program, strings.TrimRight(line, " \r"))
	}
	return result
}

// limitedBuffer keeps chunks, since one growing slice would take several times the limit to reach it.
type limitedBuffer struct {
	chunks   [][]byte
	size     int
	overflow func()
}

func (l *limitedBuffer) Write(p []byte) (int, error) {
	if l.size += len(p); l.size > node.MaxInputSize {
		l.chunks = nil
		l.overflow()
		return 0, ErrTooLarge
	}
	l.chunks = append(l.chunks, bytes.Clone(p))
	return len(p), nil
}

type tailBuffer struct{ data []byte }

func (t *tailBuffer) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if over := len(t.data) - maxStderr; over > 0 {
		// Drop whole lines: a URL that lost its scheme would not be redacted, and would show its password.
		_, t.data, _ = bytes.Cut(t.data[over:], []byte("\n"))
	}
	return len(p), nil
}
