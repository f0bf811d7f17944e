//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

func configureCancel(cmd *exec.Cmd, detached bool) {
	if !detached {
		// docker passes SIGTERM on to its container, which SIGKILL would leave running.
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		return
	}
	// A session of its own has no terminal, and lets git be stopped with the helpers it started.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
