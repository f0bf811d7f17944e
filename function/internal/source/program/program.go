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
	"os"
	"os/exec"
	"time"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// Why a program gave no answer.
var (
	ErrNotFound = errors.New("it is not installed")
	ErrTimeout  = errors.New("it did not finish in time")
	ErrCanceled = errors.New("the build was interrupted")
	ErrTooLarge = fmt.Errorf("it printed more than %d MiB", node.MaxInputSize>>20)
)

const (
	// defaultTimeout is what kpt gives a function.
	defaultTimeout = 5 * time.Minute
	// grace is how long a program has to tidy up once it is told to stop.
	grace      = 2 * time.Second
	mostStderr = 8 << 10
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
	// Detached takes the terminal away, so that a prompt fails where it would wait.
	Detached bool
}

// Output is what a program printed. Of a long Stderr only the end is kept.
type Output struct {
	Stdout []byte
	Stderr string
}

// Run waits for the program to end. The output comes with an error too, and the error names no path.
func (c Command) Run(ctx context.Context) (Output, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(cmp.Or(c.Timeout, defaultTimeout), func() { stop(ErrTimeout) })
	defer timer.Stop()

	stdout, stderr := &limited{overflow: func() { stop(ErrTooLarge) }}, &tail{}
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, c.Stdin, stdout, stderr
	cmd.WaitDelay = grace
	arrangeStop(cmd, c.Detached)
	err := cmd.Run()
	return Output{Stdout: bytes.Join(stdout.chunks, nil), Stderr: string(bytes.TrimSpace(stderr.data))}, cause(ctx, err)
}

func cause(ctx context.Context, err error) error {
	stopped := context.Cause(ctx)
	switch {
	case errors.Is(stopped, ErrTooLarge) || errors.Is(stopped, ErrTimeout):
		return stopped
	case stopped != nil:
		return ErrCanceled
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it left a daemon behind, as ssh may
		return nil
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return ErrNotFound
	}
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// limited keeps chunks, since one growing slice would take several times the limit to reach it.
type limited struct {
	chunks   [][]byte
	size     int
	overflow func()
}

func (l *limited) Write(p []byte) (int, error) {
	if l.size += len(p); l.size > node.MaxInputSize {
		l.chunks = nil
		l.overflow()
		return 0, ErrTooLarge
	}
	l.chunks = append(l.chunks, bytes.Clone(p))
	return len(p), nil
}

type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if over := len(t.data) - mostStderr; over > 0 {
		// Whole lines only: the rest of a cut URL would not be known for one, and keep its password.
		_, t.data, _ = bytes.Cut(t.data[over:], []byte("\n"))
	}
	return len(p), nil
}
