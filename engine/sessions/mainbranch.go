package sessions

import (
	"context"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// MainBranch is the branch whose history decides what may be published.
type MainBranch struct {
	Branch string `json:"branch"`
	// Remote is "" for a branch that is only local.
	Remote text.Opt `json:"remote"`
}

const mainBranchKey = "main_branch"

// LoadMainBranch returns the bound main branch, or nil. There is no fallback to main or master.
func LoadMainBranch(tx *store.Tx) (*MainBranch, error) {
	stored, err := tx.Meta(mainBranchKey)
	if err != nil || stored == "" {
		return nil, err
	}
	bound := &MainBranch{}
	return bound, store.ScanJSON(stored, bound)
}

// Refs returns the refs that count as the main branch.
func (m *MainBranch) Refs() []string {
	if m.Remote == "" {
		return []string{m.localRef()}
	}
	return []string{m.localRef(), m.remoteRef()}
}

func (m *MainBranch) localRef() string  { return "refs/heads/" + m.Branch }
func (m *MainBranch) remoteRef() string { return "refs/remotes/" + string(m.Remote) + "/" + m.Branch }

func (m *MainBranch) String() string { return strings.TrimPrefix(string(m.Remote)+"/"+m.Branch, "/") }

// exists counts the current branch too, which has no ref before its first commit.
func (m *MainBranch) exists(ctx context.Context, p *project.Project) bool {
	hasRef := func(ref string) bool { return git.Succeeds(ctx, p.Dir(), "show-ref", "--verify", "--quiet", ref) }
	if m.Remote != "" {
		return hasRef(m.remoteRef())
	}
	return hasRef(m.localRef()) || m.Branch == p.Branch(ctx)
}

// GuessMainBranch returns the branch that origin/HEAD names, else the current one, or nil.
func GuessMainBranch(ctx context.Context, p *project.Project) *MainBranch {
	if p.Repo == nil {
		return nil
	}
	ref, _ := git.Run(ctx, p.Dir(), "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	if branch, ok := strings.CutPrefix(ref, "refs/remotes/origin/"); ok {
		return &MainBranch{Branch: branch, Remote: "origin"}
	}
	if branch := p.Branch(ctx); branch != "" {
		return &MainBranch{Branch: branch}
	}
	return nil
}

// BindMainBranch records the main branch, which must exist.
func BindMainBranch(ctx context.Context, db *store.DB, p *project.Project, actor store.Actor, main *MainBranch) error {
	if p.Repo == nil {
		return fault.New("NOT_A_REPOSITORY", "outside Git there is one map, and no main branch").
			Hint("Run `git init` first.")
	}
	if !main.exists(ctx, p) {
		return fault.New("NOT_FOUND", "there is no branch %s", main).
			Hint("List the branches with `git branch --all`; fetch first for a remote one.")
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SetMeta(mainBranchKey, text.Encode(main)); err != nil {
			return err
		}
		return tx.Log(store.Entry{Actor: actor, Kind: "project.main", Summary: "the main branch is " + main.String()})
	})
}
