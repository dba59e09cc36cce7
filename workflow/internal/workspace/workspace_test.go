package workspace_test

import (
	"testing"

	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
	"comet/workflow/internal/workspace"
)

func workspaces(p *wt.Project) *workspace.Workspaces {
	return &workspace.Workspaces{Changes: p.Table(), Layout: p.Layout(), Finder: p.Finder()}
}

func prepare(p *wt.Project, isolation string) (*workspace.Prepared, error) {
	return workspaces(p).Prepare(p.TB.Context(), "c", workspace.Options{Isolation: isolation})
}

func TestANewChangeTakesTheIsolationThatWasPrepared(t *testing.T) {
	for _, isolation := range []string{state.IsolationCurrent, state.IsolationBranch, state.IsolationWorktree} {
		p := wt.New(t)
		there := p.In(wt.Must(prepare(p, isolation)).ProjectRoot).InOpen(wt.TwoTasks)
		if c := there.Change(); string(c.Isolation) != isolation || !c.Workable() {
			t.Errorf("%s: %+v", isolation, c)
		}
	}
}

func TestARefusalMakesNoBranch(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Write("app.txt", "an edit that would stay behind")
	p.Refused("WORKTREE_DIRTY", wt.Err(prepare(p, state.IsolationBranch)))
	p.Refused("WORKTREE_DIRTY", wt.Err(prepare(p, state.IsolationWorktree)))
	p.Commit()
	p.Write(".worktrees/c/mine.txt", "the user's")
	p.Refused("FILE_EXISTS", wt.Err(prepare(p, state.IsolationWorktree)))
	behind := workspace.Options{Isolation: state.IsolationBranch, TargetBranch: "HEAD~"}
	p.Refused("INVALID_ARGUMENT", wt.Err(workspaces(p).Prepare(t.Context(), "c", behind)))
	if branches := p.Git("branch", "--list", "comet/*"); branches != "" || !p.Change().Workable() {
		t.Errorf("the refusals left %q", branches)
	}

	p.Git("branch", "comet/c")
	p.Refused("BRANCH_EXISTS", wt.Err(prepare(p, state.IsolationBranch)))
}

func TestAChangeMovesToItsWorktreeWithItsFiles(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Write("docs/superpowers/plans/c.md", "The plan.\n")
	p.Set("plan", "docs/superpowers/plans/c.md")
	there := p.In(wt.Must(prepare(p, state.IsolationWorktree)).ProjectRoot)
	p.Contains(there.Read(wt.TasksFile), wt.TwoTasks)
	p.Contains(there.Read("docs/superpowers/plans/c.md"), "The plan.")
	if left := p.Git("status", "--porcelain"); left != "" || !there.Change().Workable() || !p.Change().InOtherWorktree() {
		t.Errorf("it has not moved whole: %s", left)
	}
	if again := wt.Must(prepare(p, state.IsolationWorktree)); !again.ReusedWorktree || again.ProjectRoot != there.Dir {
		t.Errorf("prepared again: %+v", again)
	}

	there.Commit()
	p.Remove(".worktrees/c")
	home, made, err := workspaces(p).FindHome(t.Context(), p.Change())
	if err != nil || !made || home.Dir() != there.Dir || !there.Change().Workable() {
		t.Errorf("after its folder was deleted: made %v, %v", made, err)
	}
}
