//go:build !unix

package program

import "os/exec"

// arrangeStop keeps the default, which kills the program alone.
func arrangeStop(*exec.Cmd, bool) {}
