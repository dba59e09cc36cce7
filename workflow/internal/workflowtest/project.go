// Package workflowtest gives the workflow's packages a real repository and database file to be tested
// on, in the test's own process.
package workflowtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
)

// Config pins a build that passes while lib.txt says ok, and a verification that passes while app.txt does.
const Config = "checks:\n  build: grep -q ok lib.txt\n  verify: grep -q ok app.txt\n"

// Project is a worktree, as one actor sees it.
type Project struct {
	TB    testing.TB
	Dir   string
	DB    *store.DB
	Actor store.Actor
}

// New returns a repository on main, with Config and the files that it checks. It sets the process's
// environment, so the test cannot be parallel.
func New(tb testing.TB) *Project {
	tb.Helper()
	isolate(tb)
	p := &Project{TB: tb, Dir: Must(filepath.EvalSymlinks(tb.TempDir())), Actor: store.Actor{Kind: store.Agent}}
	p.Write(project.ConfigPath, Config)
	p.Write("lib.txt", "ok\n")
	p.Write("app.txt", "ok\n")
	p.Git("init", "--quiet", "--template=", "--initial-branch=main")
	p.Commit()
	p.DB = Must(store.Open(tb.Context(), p.Project()))
	tb.Cleanup(func() { p.OK(p.DB.Close()) })
	return p
}

// isolate keeps the user's own settings from comet and Git.
func isolate(tb testing.TB) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "COMET_") || strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			tb.Setenv(name, "") // which restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	tb.Setenv("HOME", tb.TempDir())
	tb.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		tb.Setenv("GIT_"+role+"_NAME", "test")
		tb.Setenv("GIT_"+role+"_EMAIL", "test@example.invalid")
	}
}

// In returns another worktree of the project.
func (p *Project) In(dir string) *Project { return &Project{p.TB, dir, p.DB, p.Actor} }

// AsHuman returns the project as the workbench sees it.
func (p *Project) AsHuman() *Project {
	return &Project{p.TB, p.Dir, p.DB, store.Actor{Kind: store.Human}}
}

// Path returns the absolute path of a file.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// Write writes a file, and its folders.
func (p *Project) Write(name, content string) {
	p.TB.Helper()
	p.OK(os.MkdirAll(filepath.Dir(p.Path(name)), 0o777))
	p.OK(os.WriteFile(p.Path(name), []byte(content), 0o666))
}

// Read returns a file's content, or "" if there is none.
func (p *Project) Read(name string) string {
	content, _ := os.ReadFile(p.Path(name))
	return string(content)
}

// Replace edits a file, which must have the old text.
func (p *Project) Replace(name, old, replacement string) {
	p.TB.Helper()
	p.Contains(p.Read(name), old)
	p.Write(name, strings.Replace(p.Read(name), old, replacement, 1))
}

// Remove deletes a file or a folder.
func (p *Project) Remove(name string) {
	p.TB.Helper()
	p.OK(os.RemoveAll(p.Path(name)))
}

// Git runs git, which must succeed, and returns its trimmed output.
func (p *Project) Git(args ...string) string {
	p.TB.Helper()
	cmd := exec.CommandContext(p.TB.Context(), "git", args...)
	cmd.Dir = p.Dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.TB.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Commit commits everything.
func (p *Project) Commit() {
	p.TB.Helper()
	p.Git("add", "--all")
	p.Git("-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message", "Work")
}

// OK ends the test at an error.
func (p *Project) OK(err error) {
	p.TB.Helper()
	if err != nil {
		p.TB.Fatalf("%s: %v", fault.From(err).Code, err)
	}
}

// Refused ends the test unless err has that code.
func (p *Project) Refused(code string, err error) {
	p.TB.Helper()
	if got := Code(err); got != code {
		p.TB.Fatalf("got %q (%v), want %q", got, err, code)
	}
}

// Contains ends the test unless whole has the part.
func (p *Project) Contains(whole, part string) {
	p.TB.Helper()
	if !strings.Contains(whole, part) {
		p.TB.Fatalf("%q is not in %q", part, whole)
	}
}

// Code returns an error's code, or "" for none.
func Code(err error) string {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

// Must returns the value of a step that has to succeed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(Code(err) + ": " + err.Error())
	}
	return value
}

// Err returns the error of a call whose value does not matter.
func Err[T any](_ T, err error) error { return err }
