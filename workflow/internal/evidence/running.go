package evidence

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"comet/engine/files"
)

// lockPath is a file of its own, since on Windows a lock on the log would keep its readers out.
func (r *Record) lockPath(store files.Dir) string { return store.Abs(string(r.LogRef) + ".lock") }

// MarkRunning holds a lock that ends with this process, so that a check which runs can be told from one that was
// killed. No gate relies on it, so a lock that cannot be had does not stop the check.
func (r *Record) MarkRunning(store files.Dir) (unmark func()) {
	lock := flock.New(r.lockPath(store))
	_ = os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	_, _ = lock.TryLock()
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
}

// The outcomes of a record.
const (
	OutcomeRunning     = "running"
	OutcomeInterrupted = "interrupted"
	OutcomeFailed      = "failed"
	OutcomePassed      = "passed"
)

// Outcome says how the record's run has ended, or that it has not.
func (r *Record) Outcome(store files.Dir) string {
	switch {
	case r.ExitCode == nil && r.isMarkedRunning(store):
		return OutcomeRunning
	case r.ExitCode == nil || *r.ExitCode == exitInterrupted:
		return OutcomeInterrupted
	case r.Passed():
		return OutcomePassed
	}
	return OutcomeFailed
}

func (r *Record) isMarkedRunning(store files.Dir) bool {
	lock := flock.New(r.lockPath(store), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	return err == nil && !isFree
}
