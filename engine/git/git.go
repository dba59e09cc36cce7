// Package git runs the user's git, and reads a repository's few stable files
// directly where starting a process would cost too much.
package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/text"
)

// Run runs git in dir and returns its output without the final line break.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := Pipe(ctx, dir, nil, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

// Succeeds reports whether a git command that answers by its status says yes.
func Succeeds(ctx context.Context, dir string, args ...string) bool {
	_, err := Pipe(ctx, dir, nil, args...)
	return err == nil
}

// Fields runs a git command whose output is NUL-separated.
func Fields(ctx context.Context, dir string, args ...string) ([]string, error) {
	out, err := Pipe(ctx, dir, nil, args...)
	if len(out) == 0 || err != nil {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), nil
}

// Pipe runs git in dir with the given standard input. Paths among args are
// never patterns, and git neither prompts nor takes a lock that it can do without.
func Pipe(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	var out bytes.Buffer
	err := Stream(ctx, dir, stdin, &out, args...)
	return out.Bytes(), err
}

// Stream is Pipe for output that need not be kept. A failed write ends git.
func Stream(ctx context.Context, dir string, stdin []byte, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, stdout, &stderr, time.Second
	cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return fault.New(fault.ProgramMissing, "git is not on PATH").Hint("Install Git, then run the command again.")
	}
	reason := text.Clip(text.OneLine(stderr.String()), 500)
	if reason == "" {
		reason = err.Error()
	}
	return fault.New("GIT_FAILED", "git %s: %s", args[0], reason).Hint("Mend what git reports, then run the command again.")
}

// redirectsGit matches the variables that a Git hook inherits, which would
// point git at another repository or index than the one in dir.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
}

// Head returns the checked-out commit, or "" before the first one.
func Head(ctx context.Context, dir string) string { return Commit(ctx, dir, "HEAD") }

// Commit returns the full hash of the commit that revision names, or "".
func Commit(ctx context.Context, dir, revision string) string {
	hash, err := Run(ctx, dir, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return ""
	}
	return hash
}

// IsAncestor reports whether commit is in the history of tip.
func IsAncestor(ctx context.Context, dir, commit, tip string) bool {
	return Succeeds(ctx, dir, "merge-base", "--is-ancestor", commit, tip)
}

// CheckBranch refuses a name that Git would not take for a branch.
func CheckBranch(ctx context.Context, dir, name string) error {
	if strings.HasPrefix(name, "-") || name == "HEAD" || !Succeeds(ctx, dir, "check-ref-format", "refs/heads/"+name) {
		return fault.New("INVALID_ARGUMENT", "%q is not a valid branch name", name).Hint("List the branches with `git branch`.")
	}
	return nil
}

// Dirty returns the uncommitted and untracked files among paths (all, if none
// is given), relative to dir.
func Dirty(ctx context.Context, repo *Repo, dir string, paths ...string) ([]string, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	entries, err := Fields(ctx, dir, append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}, paths...)...)
	prefix := repo.Prefix(dir)
	for i, entry := range entries {
		entries[i] = strings.TrimPrefix(entry[len("XY "):], prefix)
	}
	return entries, err
}

// HasCredentials reports whether a remote's address holds a password or a token.
func HasCredentials(remote string) bool {
	parsed, err := url.Parse(remote)
	if err != nil || parsed.User == nil {
		return false
	}
	_, hasPassword := parsed.User.Password()
	return hasPassword || strings.HasPrefix(parsed.Scheme, "http")
}
