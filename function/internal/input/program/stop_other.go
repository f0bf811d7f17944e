//go:build !unix

package program

import "os/exec"

// configureCancel keeps the default, which kills the program alone.
func configureCancel(*exec.Cmd, bool) {}
