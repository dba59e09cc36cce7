package launcher

import (
	"context"
	"syscall"
)

// detached lets a process outlive the console that started it.
func detached() *syscall.SysProcAttr {
	const detachedProcess = 0x00000008
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | detachedProcess}
}

// terminate asks over HTTP: Windows has no signal that a process may answer in its own time.
func (i instance) terminate(ctx context.Context) error {
	return i.askToStop(ctx)
}
