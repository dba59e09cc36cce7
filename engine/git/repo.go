package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/system"
)

// Repo is one worktree of a repository, laid out as gitrepository-layout(5) says.
type Repo struct {
	Top       string // the worktree's top folder
	Dir       string // this worktree's own Git folder
	CommonDir string // the Git folder that all worktrees share
}

// Open returns the worktree whose top is exactly dir, or nil.
func Open(dir string) *Repo {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		gitDir = linkedDir(dir)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	return &Repo{Top: dir, Dir: gitDir, CommonDir: resolve(gitDir, firstLine(filepath.Join(gitDir, "commondir")))}
}

// Branch returns the checked-out branch, born or not, or "" when HEAD is detached.
func (r *Repo) Branch(ctx context.Context) string {
	head := firstLine(filepath.Join(r.Dir, "HEAD"))
	if head == "" || head == "ref: refs/heads/.invalid" { // a reftable repository keeps HEAD elsewhere
		ref, _ := Run(ctx, r.Top, "symbolic-ref", "--quiet", "HEAD")
		head = "ref: " + ref
	}
	if branch, attached := strings.CutPrefix(head, "ref: refs/heads/"); attached {
		return branch
	}
	return ""
}

// Linked reports whether this is a worktree made by `git worktree add`.
func (r *Repo) Linked() bool { return r.Dir != r.CommonDir }

// MainTop returns the top of the main worktree, or "" in a bare repository.
func (r *Repo) MainTop() string {
	switch {
	case !r.Linked():
		return r.Top
	case filepath.Base(r.CommonDir) == ".git":
		return filepath.Dir(r.CommonDir)
	}
	return ""
}

// Prefix returns dir's path below the top, with a final slash, or "" at the top.
func (r *Repo) Prefix(dir string) string {
	rel, err := filepath.Rel(r.Top, dir)
	if err != nil || rel == "." {
		return ""
	}
	return filepath.ToSlash(rel) + "/"
}

// Merging reports whether a merge, rebase, cherry-pick or revert awaits resolution.
func (r *Repo) Merging() bool {
	markers := []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}
	if slices.ContainsFunc(markers, r.has) {
		return true
	}
	// A reftable holds two of these as refs. Both operations leave a message, so that git is seldom asked.
	isRef := func(name string) bool { return Commit(context.Background(), r.Top, name) != "" }
	return r.has("MERGE_MSG") && r.has("reftable") && (isRef("CHERRY_PICK_HEAD") || isRef("REVERT_HEAD"))
}

// HeadFiles returns the files of which Git writes at least one when it moves this worktree. A reftable's list is
// written for its other refs too.
func (r *Repo) HeadFiles() []string {
	return []string{
		filepath.Join(r.Dir, "HEAD"), filepath.Join(r.Dir, "ORIG_HEAD"), filepath.Join(r.Dir, "reftable", "tables.list"),
	}
}

// WorktreeOf returns the top of the worktree that has branch checked out, or "".
func (r *Repo) WorktreeOf(ctx context.Context, branch string) (string, error) {
	out, err := Run(ctx, r.Top, "worktree", "list", "--porcelain")
	top := ""
	for line := range strings.SplitSeq(out, "\n") {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			top = resolve(r.Top, path)
		} else if line == "branch refs/heads/"+branch && r.hasWorktreeAt(top) {
			return top, nil
		}
	}
	return "", err
}

// hasWorktreeAt reports whether top is another worktree of this repository.
func (r *Repo) hasWorktreeAt(top string) bool {
	other := Open(top)
	return other != nil && resolve(top, other.CommonDir) == resolve(top, r.CommonDir)
}

// Detour is an operation that has detached HEAD for a while, and the commands that end it.
type Detour struct {
	Name string
	// Finish completes it, and Abort, which may be nil, takes it back.
	Finish, Abort []string
}

// Detour returns the rebase or bisection that is under way, or nil.
func (r *Repo) Detour() *Detour {
	switch {
	case r.has("rebase-merge") || r.has("rebase-apply/rebasing"):
		return &Detour{"a rebase", []string{"git", "rebase", "--continue"}, []string{"git", "rebase", "--abort"}}
	case r.has("BISECT_LOG"):
		return &Detour{Name: "a bisection", Finish: []string{"git", "bisect", "reset"}}
	}
	return nil
}

func (r *Repo) has(marker string) bool { return exists(filepath.Join(r.Dir, marker)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSuffix(line, "\r")
}

func resolve(base, path string) string {
	if path == "" {
		return base
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if resolved, err := system.RealPath(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
