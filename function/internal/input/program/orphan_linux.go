package program

import "syscall"

// endWithParent keeps a program that never ends from outliving a laminate that is killed.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
