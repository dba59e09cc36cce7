package git

import (
	"os"
	"path/filepath"
	"strings"

	"comet/engine/fault"
)

// A linked worktree and its Git folder name each other: the worktree in its .git file, and the folder
// in its gitdir file. Moving or copying either leaves these paths as they were.

// linkedDir returns the Git folder that top's .git file names, or "" if it has no such file.
func linkedDir(top string) string {
	target, found := strings.CutPrefix(firstLine(filepath.Join(top, ".git")), "gitdir: ")
	if !found {
		return ""
	}
	return resolve(top, target)
}

// linkedTop returns where a linked worktree's Git folder has it.
func linkedTop(gitDir string) string {
	return filepath.Dir(resolve(gitDir, firstLine(filepath.Join(gitDir, "gitdir"))))
}

// worktreeName returns the name under which top was added as a linked worktree, or "".
func worktreeName(top string) string {
	gitDir := linkedDir(top)
	if filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return ""
	}
	return filepath.Base(gitDir)
}

// IsBroken reports whether top is a linked worktree whose Git folder is not where it was.
func IsBroken(top string) bool { return worktreeName(top) != "" && !exists(linkedDir(top)) }

// Registers reports whether the repository has a Git folder under the name of the worktree at top.
func (r *Repo) Registers(top string) bool {
	name := worktreeName(top)
	return name != "" && exists(filepath.Join(r.CommonDir, "worktrees", name))
}

// Reconnect mends the links of the worktrees that were moved or copied. `git worktree repair` will
// not do for that: in a copy of a repository, it takes the original's worktrees away from it.
func (r *Repo) Reconnect() error {
	folder := filepath.Join(r.CommonDir, "worktrees")
	registered, _ := os.ReadDir(folder)
	for _, entry := range registered {
		gitDir := resolve(folder, entry.Name())
		old := linkedTop(gitDir)
		if linkedDir(old) == gitDir {
			continue
		}
		for _, top := range r.placesFor(old) {
			if worktreeName(top) != entry.Name() || linkedTop(linkedDir(top)) == top {
				continue // it is another worktree, or at home in another repository
			}
			if err := link(top, gitDir); err != nil {
				return fault.New("GIT_FAILED", "cannot mend the worktree's links: %v", err).At(top, 0).
					Hint("Run `git worktree repair` with that path.")
			}
			break
		}
	}
	return nil
}

// placesFor lists where the worktree that was at old may be: there still, moved along with the main
// one, in or beside which it lay, or renamed.
func (r *Repo) placesFor(old string) []string {
	places := []string{old}
	if main := r.MainTop(); main != "" {
		parts := strings.Split(filepath.ToSlash(old), "/")
		for i := len(parts) - 1; i > 0; i-- {
			places = append(places, filepath.Join(main, filepath.Join(parts[i:]...)))
		}
		places = append(places, filepath.Join(filepath.Dir(main), filepath.Base(old)))
	}
	parent := filepath.Dir(old)
	siblings, _ := os.ReadDir(parent)
	for _, sibling := range siblings {
		// Only one that still leads here: any repository's worktree could lie beside it.
		if top := filepath.Join(parent, sibling.Name()); r.hasWorktreeAt(top) {
			places = append(places, top)
		}
	}
	return places
}

func link(top, gitDir string) error {
	dotGit := filepath.Join(top, ".git")
	if err := os.WriteFile(dotGit, []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, "gitdir"), []byte(filepath.ToSlash(dotGit)+"\n"), 0o666)
}
