// Package launcher starts, finds and stops the one workbench process of a user,
// and keeps the list of the projects that it serves. It never ends a process
// unless asked to by that process's exact name.
package launcher

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/httpapi"
)

const (
	defaultPort = 1355
	loopback    = "127.0.0.1"
)

// Launcher works in ~/.comet/workbench.
type Launcher struct {
	dir     files.Dir
	port    int
	runtime httpapi.Runtime
	getenv  func(string) string
}

// New returns the user's Launcher. COMET_WORKBENCH_PORT chooses another port than 1355.
func New(getenv func(string) string, version string) (*Launcher, error) {
	home := project.Home(getenv)
	port, err := strconv.ParseUint(cmp.Or(getenv("COMET_WORKBENCH_PORT"), strconv.Itoa(defaultPort)), 10, 16)
	if home == "" || err != nil {
		return nil, fault.New("CONFIG_INVALID", "HOME is not set, or COMET_WORKBENCH_PORT is not a port").
			Hint("Correct it, or use `comet serve`.")
	}
	return &Launcher{
		dir:     files.Dir(filepath.Join(home, ".comet", "workbench")),
		port:    int(port),
		runtime: httpapi.ThisRuntime(version),
		getenv:  getenv,
	}, nil
}

// lock makes launches take turns, so that two at once give one server.
func (l *Launcher) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(l.dir.Abs(instancesDir), 0o700); err != nil {
		return nil, l.cannotLock(err)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	lock := flock.New(l.dir.Abs("launch.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, l.cannotLock(err)
	}
	return lock, nil
}

func (l *Launcher) cannotLock(err error) error {
	return fault.New("START_FAILED", "cannot take the launch lock: %v", err).At(string(l.dir), 0).
		Hint("Check that the folder is writable, or use `comet serve`.")
}
