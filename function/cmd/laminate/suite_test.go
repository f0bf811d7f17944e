package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// top is the top of the repository.
const top = "../../.."

var updating = os.Getenv("UPDATE") == "1"

func TestLaminate(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "laminate")
}

// shell runs command lines in a folder of its own, with laminate on the PATH.
type shell struct {
	dir, home string
	binary    string
	status    int // of the last command, for $?
}

func newShell() *shell {
	return &shell{dir: GinkgoT().TempDir(), home: GinkgoT().TempDir(), binary: binary}
}

func (s *shell) write(name string, data []byte) {
	path := filepath.Join(s.dir, name)
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, data, 0o644)).To(Succeed())
}

func (s *shell) command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	DeferCleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", "-c", fmt.Sprintf("(exit %d); %s", s.status, line))
	cmd.Dir = s.dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(s.binary) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + s.home, "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.dir),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=2020-01-01T00:00:00Z",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z",
	}
	cmd.Env = append(cmd.Env, instrumentation...)
	return cmd
}

// run sends a command line's two streams to the buffers, which may be the same.
func (s *shell) run(line string, stdout, stderr *bytes.Buffer) {
	cmd := s.command(line)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Run(); err != nil {
		Expect(err).To(BeAssignableToTypeOf(&exec.ExitError{}))
	}
	s.status = cmd.ProcessState.ExitCode()
}

// replay runs each "$ " line of a transcript, and returns the transcript with what show printed
// for them. Where the old output has "..." lines, it stays as long as the rest of it is there.
func replay(transcript string, show func(command string) string) string {
	var fresh strings.Builder
	for _, step := range strings.Split("\n"+strings.TrimSuffix(transcript, "\n"), "\n$ ")[1:] {
		end := 0
		for line := range strings.Lines(step + "\n") {
			if end += len(line); !strings.HasSuffix(line, "\\\n") {
				break
			}
		}
		command, old := (step + "\n")[:end], (step + "\n")[end:]
		output := show(command)
		if abridges(old, output) {
			output = old
		}
		fresh.WriteString("$ " + command + output)
	}
	return fresh.String()
}

// abridges reports whether short is full with "..." in place of some runs of lines.
func abridges(short, full string) bool {
	line, rest, _ := strings.Cut(short, "\n")
	if strings.TrimSpace(line) != "..." {
		after, ok := strings.CutPrefix(full, line+"\n")
		return short == full || short != "" && ok && abridges(rest, after)
	}
	for more := true; more; _, full, more = strings.Cut(full, "\n") {
		if abridges(rest, full) {
			return true
		}
	}
	return false
}

func endLine(output *bytes.Buffer) string {
	if output.Len() == 0 || bytes.HasSuffix(output.Bytes(), []byte("\n")) {
		return output.String()
	}
	return output.String() + "\n"
}

// missing returns the first of the programs that is not installed, or "".
func missing(programs []string) string {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return program
		}
	}
	return ""
}

// expectSame compares line by line, so that a failure shows a readable difference.
func expectSame(got, want string) {
	GinkgoHelper()
	Expect(strings.Split(got, "\n")).To(BeComparableTo(strings.Split(want, "\n")), "if the new output is right, run with UPDATE=1")
}
