// Package system holds the decisions that differ between Linux, macOS and Windows. Each is a function of the
// system, so that the tests of all three run on any of them.
package system

import (
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// System is an operating system, named as in runtime.GOOS. One that is not listed here behaves like Linux.
type System string

// The systems that comet is built for, and the one that it is running on.
const (
	Linux   System = "linux"
	MacOS   System = "darwin"
	Windows System = "windows"
	Current System = System(runtime.GOOS)
)

// Program returns the name by which a command's first word is known: without its folder or its suffix, and in lower
// case where the system finds a program in any case. Linux can run a Windows program too, under WSL.
func (s System) Program(word string) string {
	name := s.Base(word)
	if s == Windows || s == MacOS {
		name = strings.ToLower(name)
	}
	suffix := path.Ext(name)
	if suffix == ".exe" || s == Windows && slices.Contains([]string{".com", ".bat", ".cmd"}, suffix) {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// Python returns the usual name of Python 3. Its installer for Windows provides no python3.
func (s System) Python() string {
	if s == Windows {
		return "python"
	}
	return "python3"
}

// CommandRoom returns a length in bytes that is well within the limits on a command line: 8,191 characters for a
// batch file on Windows, and 128 KiB for one argument on Linux.
func (s System) CommandRoom() int {
	if s == Windows {
		return 7 << 10
	}
	return 64 << 10
}

// SyncsFolders reports whether a rename is made durable by syncing its folder. Windows flushes only a handle that
// is open for writing.
func (s System) SyncsFolders() bool { return s != Windows }

// IsDiskFull reports whether a write failed for lack of space.
func (s System) IsDiskFull(err error) bool {
	const enospc, errorHandleDiskFull, errorDiskFull = 28, 39, 112
	number, _ := errors.AsType[syscall.Errno](err)
	if s == Windows {
		return number == errorHandleDiskFull || number == errorDiskFull
	}
	return number == enospc
}
