//go:build unix

package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestContentFollowsTheFilesAndNotTheCommits(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top := t.TempDir()
	dir := filepath.Join(top, "project") // below the top, where git's paths differ from ours
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666)
	}
	git := func(args ...string) error {
		_, err := Run(t.Context(), dir, append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
		return err
	}
	content := func() []Blob {
		blobs, err := Content(t.Context(), Open(top), dir, func(path string) bool { return path != "unwanted" })
		if err != nil {
			t.Fatal(err)
		}
		return blobs
	}
	if err := errors.Join(os.Mkdir(dir, 0o777), git("init", top), write(".gitignore", "ignored\n"), write(".gitattributes", "*.txt text\n")); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		name    string
		changes bool
		do      func() error
	}{
		{"a new file", true, func() error { return write("a.txt", "one\n") }},
		{"an odd name", true, func() error { return write("名 \"q\"\t\\\n*", "odd") }},
		{"an edit of the same length", true, func() error { return write("a.txt", "two\n") }},
		{"line endings that Git folds", false, func() error { return write("a.txt", "two\r\n") }},
		{"files that do not count", false, func() error { return errors.Join(write("ignored", ""), write("unwanted", ""), write("../outside", "")) }},
		{"a mode", true, func() error { return os.Chmod(filepath.Join(dir, "a.txt"), 0o755) }},
		{"a link", true, func() error { return os.Symlink("nowhere", filepath.Join(dir, "link")) }},
		{"a rename", true, func() error { return git("mv", "a.txt", "b.txt") }},
		{"a deletion", true, func() error { return os.Remove(filepath.Join(dir, "link")) }},
		{"an edit that git status overlooks", true, func() error {
			return errors.Join(git("update-index", "--assume-unchanged", "b.txt"), write("b.txt", "three\n"))
		}},
	} {
		before := content()
		if err := step.do(); err != nil {
			t.Fatal(err)
		}
		after := content()
		if slices.Equal(before, after) == step.changes {
			t.Errorf("%s: from %v to %v", step.name, before, after)
		}
		if err := errors.Join(git("add", "--all"), git("commit", "--allow-empty", "--message", step.name)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(after, content()); diff != "" {
			t.Errorf("committing %s:\n%s", step.name, diff)
		}
	}
}
