//go:build unix

package launcher

import (
	"context"
	"syscall"
)

// detached lets a process outlive the terminal that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (i instance) terminate(context.Context) error { return syscall.Kill(i.PID, syscall.SIGTERM) }
