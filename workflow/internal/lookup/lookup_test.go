package lookup_test

import (
	"testing"

	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

// standing is the code of whatever keeps c from being worked on here.
func standing(p *wt.Project) error { return wt.Err(p.Finder().Workable(p.TB.Context(), "c")) }

func adopt(p *wt.Project) error {
	return p.Finder().Adopt(p.TB.Context(), wt.Must(p.Finder().EvenRewound(p.TB.Context(), "c")))
}

func TestWhatANameWithoutAChangeLeadsTo(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	p.Write("openspec/changes/untracked/proposal.md", "Why.\n")
	p.Write("openspec/changes/malformed/.comet.yaml", "phase: [")
	p.Write("openspec/changes/copied/.comet.yaml", p.Read(wt.StateFile))
	for name, want := range map[string]string{
		"absent": "CHANGE_NOT_FOUND", "../c": "CHANGE_NAME_INVALID", "untracked": "STATE_NOT_INITIALIZED",
		"malformed": "STATE_MALFORMED", "copied": "STATE_COPIED",
	} {
		p.Refused(want, wt.Err(p.Finder().Find(t.Context(), name)))
	}
	if here := wt.Must(p.Finder().ActiveHere(t.Context())); len(here) != 1 {
		t.Errorf("%d changes are active", len(here))
	}
}

func TestNoNameMeansTheSelectedChangeOrTheOnlyOne(t *testing.T) {
	p := wt.New(t)
	meant := func() string {
		c, err := p.Finder().Find(t.Context(), "")
		if err != nil {
			return wt.Code(err)
		}
		return "the change " + c.Name
	}
	p.Contains(meant(), "CHANGE_REQUIRED")
	p.InOpen(wt.TwoTasks)
	wt.Must(p.Service().Init(t.Context(), "d", "tweak", ""))
	p.Contains(meant(), "the change d")
	p.OK(p.Service().ClearSelection(t.Context()))
	p.Contains(meant(), "CHANGE_REQUIRED")
	wt.Must(p.Service().Abandon(t.Context(), "d", ""))
	p.Contains(meant(), "the change c")
}

func TestAStateFileThatDepartsIsRestoredWithABackup(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	projected := p.Read(wt.StateFile)
	p.Write(wt.StateFile, "# a comment\n"+projected)
	p.OK(standing(p))
	for want, spoil := range map[string]func(){
		"STATE_EDITED":    func() { p.Replace(wt.StateFile, "phase: build", "phase: verify") },
		"STATE_MALFORMED": func() { p.Write(wt.StateFile, "phase: [") },
		"STATE_MISSING":   func() { p.Remove(wt.StateFile) },
	} {
		spoil()
		p.Refused(want, standing(p))
		backup := wt.Must(p.Finder().Restore(t.Context(), p.Change()))
		if c := p.Change(); !c.Workable() || c.Phase != state.Build || (backup == "") != (want == "STATE_MISSING") {
			t.Errorf("after %s: %+v, saved in %q", want, c, backup)
		}
	}
}

func TestAnAdoptedEditBringsNeitherEvidenceNorConfirmation(t *testing.T) {
	p := wt.New(t).InArchive()
	p.Replace(wt.StateFile, "archive_confirmation: pending", "archive_confirmation: confirmed")
	p.OK(adopt(p))
	if c := p.Change(); c.ArchiveConfirmation != state.Pending {
		t.Errorf("the confirmation is %s", c.ArchiveConfirmation)
	}
	p.Refused("EVIDENCE_STALE", wt.Err(p.Archive()))
}

func TestOnlyALaterCommittedStateIsFollowed(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	inOpen := p.Read(wt.StateFile)
	pulled := p.Change().State
	pulled.Phase, pulled.Version = state.Build, pulled.Version+1
	p.Write(wt.StateFile, string(pulled.Render()))
	p.Refused("STATE_EDITED", standing(p))
	p.Commit()
	if c := p.Change(); !c.Workable() || c.Phase != state.Build || p.Git("status", "--porcelain") != "" {
		t.Errorf("after the pull: %+v", c)
	}
	p.Write(wt.StateFile, inOpen)
	p.Commit()
	p.Refused("STATE_EDITED", standing(p))
}

func TestAChangeIsWorkedOnAtHome(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Commit()
	linked := p.In(p.Path(".worktrees/w"))
	p.Git("worktree", "add", "-b", "linked", linked.Dir)
	p.Refused("WRONG_WORKTREE", standing(linked))

	p.Git("switch", "--create", "other")
	p.Refused("BRANCH_MISMATCH", standing(p))
	p.OK(p.Finder().BranchMissing(t.Context(), p.Change()))
	p.Git("branch", "-D", "main")
	p.Refused("BRANCH_MISSING", p.Finder().BranchMissing(t.Context(), p.Change()))
	p.OK(p.Finder().Rebind(t.Context(), p.Change()))
	p.OK(standing(p))
}

func TestAnArchiveThatGitTakesBackCanBeAdopted(t *testing.T) {
	for name, row := range map[string]struct {
		afterwards [][]string
		want       string
	}{
		"another branch":   {[][]string{{"switch", "main"}}, "CHANGE_ARCHIVED"},
		"tidied away":      {[][]string{{"rm", "-r", "openspec"}, {"commit", "-m", "Tidy"}}, "CHANGE_ARCHIVED"},
		"a reset":          {[][]string{{"reset", "--hard", "HEAD~"}}, "STATE_REWOUND"},
		"a revert":         {[][]string{{"revert", "--no-edit", "HEAD"}}, "STATE_REWOUND"},
		"a deleted branch": {[][]string{{"switch", "main"}, {"branch", "-D", "topic"}}, "STATE_REWOUND"},
	} {
		t.Run(name, func(t *testing.T) {
			p := wt.New(t)
			p.Git("switch", "--create", "topic")
			p.Write("app.txt", "ok, and better\n")
			wt.Must(p.InArchive().Archive())
			p.Commit()
			for _, args := range row.afterwards {
				p.Git(args...)
			}
			p.Refused(row.want, standing(p))
			p.OK(adopt(p))
			if c := p.Change(); c.Workable() != (row.want == "STATE_REWOUND") || c.Workable() && c.Phase != state.Build {
				t.Errorf("after adopting it: %+v", c)
			}
		})
	}
}
