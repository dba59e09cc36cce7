package sessions_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
)

// world is a Git repository with a real database, whose clock goes on a second with each transaction.
type world struct {
	t       *testing.T
	db      *store.DB
	project *project.Project
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func find(dir string) *project.Project {
	return must(project.Find(dir, func(string) string { return "" }))
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	git(dir, "init", "--quiet", "--template=", "--initial-branch=trunk")
	w := &world{t: t, project: find(dir)}
	w.db = must(store.Open(t.Context(), w.project))
	t.Cleanup(func() { w.db.Close() })
	now := time.Now()
	w.db.Now = func() time.Time {
		now = now.Add(time.Second)
		return now
	}
	return w
}

func git(dir string, args ...string) {
	command := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args...)...)
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	must(command.Output())
}

// addWorktree returns the same world, seen from a new worktree on the branch side.
func (w *world) addWorktree() *world {
	dir := filepath.Join(w.t.TempDir(), "side")
	git(w.project.Dir(), "commit", "--quiet", "--allow-empty", "--message=First")
	git(w.project.Dir(), "worktree", "add", "--quiet", dir)
	return &world{t: w.t, db: w.db, project: find(dir)}
}

func attested(id string) sessions.Identity { return sessions.Identity{ID: id, Attested: true} }

func (w *world) register(id string) *sessions.Session {
	return must(sessions.Register(w.t.Context(), w.db, w.project, attested(id)))
}

func (w *world) write(fn func(*store.Tx) error) {
	w.t.Helper()
	wantCode(w.t, w.db.Write(w.t.Context(), fn), "")
}

func read[T any](w *world, fn func(*store.Tx) (T, error)) T {
	return must(store.View(w.t.Context(), w.db, fn))
}

func (w *world) load(id string) *sessions.Session {
	return read(w, func(tx *store.Tx) (*sessions.Session, error) { return sessions.Load(tx, id) })
}

func (w *world) lineageOf(id string) *sessions.Lineage {
	lineageID := w.load(id).LineageID()
	return read(w, func(tx *store.Tx) (*sessions.Lineage, error) { return sessions.LoadLineage(tx, lineageID) })
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if code == "" && err != nil || code != "" && !fault.Is(err, code) {
		t.Fatalf("got the error %v, want %q", err, code)
	}
}

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if difference := cmp.Diff(wanted, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}
