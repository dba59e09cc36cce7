//go:build unix

package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// sample is a repository that is driven by shell lines.
type sample struct {
	t   *testing.T
	top string
}

func newSample(t *testing.T, setUp string) sample {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "test")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.invalid")
	}
	s := sample{t, filepath.Join(t.TempDir(), "repo")}
	if err := os.Mkdir(s.top, 0o777); err != nil {
		t.Fatal(err)
	}
	s.run("git init -q -b main; mkdir src far; echo a > src/a; echo b > far/b; git add .; git commit -qm start;" + setUp)
	return s
}

func (s sample) run(lines string) {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", lines)
	cmd.Dir = s.top
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", lines, err, out)
	}
}

func (s sample) snapshot() *Snapshot {
	s.t.Helper()
	snapshot, err := Open(s.top).Snapshot(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return snapshot
}

func TestSnapshotChangesOnlyWithWhatCanBeRead(t *testing.T) {
	const (
		commit    = "git add -A; git commit -qm work"
		submodule = "git init -q lib; (cd lib; echo 1 > f; git add f; git commit -qm one); git add lib 2>&1; git commit -qm lib;"
	)
	for _, c := range []struct {
		name, setUp, step string
		changes           bool
	}{
		{"a commit of a file that is indexed with CRLF",
			`printf 'a\r\n' > w; ` + commit + `; git config core.autocrlf true; printf 'b\r\n' >> w`, commit, false},
		{"a commit of a new file with CRLF", `git config core.autocrlf true; printf 'b\r\n' > w`, commit, false},
		{"a commit of a program whose mode Git drops", "git config core.fileMode false; echo > x; chmod +x x", commit, false},
		{"a commit of a program", "echo > x; chmod +x x", commit, false},
		{"a commit of an intended file", "echo new > n; git add -N n", commit, false},
		{"a commit in a submodule", submodule + "echo 2 > lib/f", "cd lib; git commit -qam two", false},
		{"an empty commit in a submodule", submodule, "git -C lib commit -q --allow-empty -m two", false},
		{"an edit in a nested worktree", "git worktree add -q .claude/worktrees/w", "echo x > .claude/worktrees/w/src/a", false},
		{"a new nested worktree", "", "git worktree add -q .claude/worktrees/w", false},
		{"an edit in a submodule", submodule, "echo 2 > lib/f", true},
		{"an overlooked edit in a submodule", submodule + "git -C lib update-index --assume-unchanged f", "echo 2 > lib/f", true},
		{"an edit in a nested repository", "git init -q own; echo 1 > own/f", "echo 2 > own/f", true},
		{"the end of a sparse checkout", "git sparse-checkout set src", "git sparse-checkout disable", true},
		{"an edit of a skipped file", "git update-index --skip-worktree src/a", "echo x > src/a", true},
		{"the deletion of a skipped file", "git update-index --skip-worktree src/a", "rm src/a", true},
		{"the deletion of an assumed file", "git update-index --assume-unchanged src/a", "rm src/a", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSample(t, c.setUp)
			before := s.snapshot().Files
			s.run(c.step)
			if after := s.snapshot().Files; slices.Equal(before, after) == c.changes {
				t.Errorf("from %v to %v", before, after)
			}
		})
	}
}

func TestSnapshotNamesWhatACheckCannotVouchFor(t *testing.T) {
	s := newSample(t, "git sparse-checkout set src; git update-index --assume-unchanged src/a; echo x > src/a")
	snapshot := s.snapshot()
	if !slices.Equal(snapshot.Unseen, []string{"far/b"}) || !slices.Equal(snapshot.Overlooked, []string{"src/a"}) {
		t.Errorf("unseen %v, overlooked %v", snapshot.Unseen, snapshot.Overlooked)
	}
	s = newSample(t, "git switch -qc other; echo o > src/a; git commit -qam o; git switch -q main;"+
		"echo m > src/a; git commit -qam m; git merge other || true")
	if unmerged := s.snapshot().Unmerged; !slices.Equal(unmerged, []string{"src/a"}) {
		t.Errorf("unmerged %v", unmerged)
	}
}
