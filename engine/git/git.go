// Package git runs the user's git, and reads a repository's few stable files
// directly where starting a process would cost too much.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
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
	return call{dir: dir}.fields(ctx, nil, args...)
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
	return call{dir: dir}.stream(ctx, stdin, stdout, args...)
}

// call is where git runs, and what it is told besides its command.
type call struct {
	dir string
	// settings are key=value pairs that override the user's configuration.
	settings []string
	// index replaces the worktree's own index file, unless it is "".
	index string
}

func (c call) fields(ctx context.Context, stdin []byte, args ...string) ([]string, error) {
	var out strings.Builder
	if err := c.stream(ctx, stdin, &out, args...); err != nil || out.Len() == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out.String(), "\x00"), "\x00"), nil
}

func (c call) stream(ctx context.Context, stdin []byte, stdout io.Writer, args ...string) error {
	cmd := c.command(ctx, append([]string{"--literal-pathspecs"}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	err := cmd.Run()
	if err == nil {
		return nil
	}
	// Git dies with 128, and rejects an option with 129. An old one may do either for no fault of the repository.
	if errors.Is(err, exec.ErrNotFound) || cmd.ProcessState.ExitCode() >= 128 {
		if unfit := Require(ctx); unfit != nil {
			return unfit
		}
	}
	reason := cmp.Or(text.Clip(text.OneLine(stderr.String()), 500), err.Error())
	return fault.New("GIT_FAILED", "git %s: %s", args[0], reason).
		Hint("Mend what git reports, then run the command again.")
}

func (c call) command(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{"--no-optional-locks"}
	for _, setting := range append(neutralSettings(), c.settings...) {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir, cmd.WaitDelay = c.dir, time.Second
	cmd.Env = append(Environ(), neutralVariables()...)
	if c.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+c.index)
	}
	return cmd
}

// Environ returns this process's environment, without what would tie a child's git to another repository.
func Environ() []string { return slices.DeleteFunc(os.Environ(), redirectsGit) }

// redirectsGit matches the variables that a Git hook inherits, which would
// point git at another repository or index than the one in dir.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	redirections := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
	return slices.Contains(redirections, name)
}

// Head returns the checked-out commit, or "" before the first one.
func Head(ctx context.Context, dir string) string { return Commit(ctx, dir, "HEAD") }

// Commit returns the full hash of the commit that revision names, or "".
func Commit(ctx context.Context, dir, revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	hash, err := Run(ctx, dir, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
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
		return fault.New("INVALID_ARGUMENT", "%q is not a valid branch name", name).
			Hint("List the branches with `git branch`.")
	}
	return nil
}

// Dirty returns the uncommitted and untracked files among paths (all, if none
// is given), relative to dir.
func Dirty(ctx context.Context, repo *Repo, dir string, paths ...string) ([]string, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	status := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}
	entries, err := Fields(ctx, dir, append(status, paths...)...)
	prefix := repo.Prefix(dir)
	var dirty []string
	for _, entry := range entries {
		path := entry[len("XY "):]
		if !strings.HasSuffix(path, "/") || !repo.hasWorktreeAt(filepath.Join(repo.Top, path)) {
			dirty = append(dirty, strings.TrimPrefix(path, prefix))
		}
	}
	return dirty, err
}
