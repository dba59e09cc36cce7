//go:build unix

package launcher

import (
	"context"
	"syscall"
)

// detached lets a process outlive the terminal that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (s state) terminate(context.Context) error { return syscall.Kill(s.PID, syscall.SIGTERM) }
