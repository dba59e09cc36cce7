package writegate_test

import (
	"strings"
	"testing"

	"comet/engine/project"
	"comet/engine/sessions"
	"comet/workflow"
	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

const (
	allowed   = "allowed"
	warned    = "warned"
	blocked   = "WRITE_BLOCKED"
	protected = "FILE_PROTECTED"
)

// requireVerdicts takes a path that ends in a slash for the removal of a folder.
func requireVerdicts(p *wt.Project, want map[string]string) {
	p.TB.Helper()
	for file, verdict := range want {
		var edit workflow.Edit
		edit.Path, edit.Tree = strings.CutSuffix(file, "/")
		denial := wt.Must(p.Service().JudgeEdit(p.TB.Context(), sessions.As(p.Project(), p.Actor), edit))
		got := allowed
		switch {
		case denial != nil && denial.Warning:
			got = warned
		case denial != nil:
			got = denial.Code
		}
		if got != verdict {
			p.TB.Errorf("%s: %s, want %s (%+v)", file, got, verdict, denial)
		}
	}
}

func TestWithoutAChange(t *testing.T) {
	p := wt.New(t)
	p.Write(".gitignore", "build/\n*.md\n")
	p.Write(project.ConfigPath, "hook:\n  allow_paths: [notes, 'gen/**/*.pb', openspec]\n")
	requireVerdicts(p, map[string]string{
		"app.txt": blocked, "gen/a/b.go": blocked, "notes2/a": blocked,
		"README.md": allowed, "build/out": allowed, "notes/a": allowed, "gen/a/b.pb": allowed, ".comet/scratch": allowed,
		wt.TasksFile: allowed,
		// Neither .gitignore nor allow_paths opens the workflow's own folders.
		wt.SpecFile: blocked, "docs/superpowers/plans/c.md": blocked,
	})
}

func TestTheModeSparesNoProtectedFile(t *testing.T) {
	p := wt.New(t)
	for mode, want := range map[string]string{"enforce": blocked, "warn": warned, "off": allowed} {
		p.Write(project.ConfigPath, "guard: "+mode+"\n")
		requireVerdicts(p, map[string]string{
			"app.txt": want, project.ConfigPath: protected, ".Comet/Config.yaml": protected,
		})
	}
}

func TestTheSelectedChangeGovernsSourceAndEachItsOwnFolder(t *testing.T) {
	p := wt.New(t).InVerify()
	requireVerdicts(p, map[string]string{
		"app.txt": blocked, wt.TasksFile: blocked, wt.DeltaFile: allowed, "docs/superpowers/reports/c.md": allowed,
	})
	wt.Must(p.Service().Fix(t.Context(), "Mend it", "d"))
	requireVerdicts(p, map[string]string{
		"app.txt": allowed, wt.TasksFile: blocked, "docs/superpowers/reports/c.md": allowed,
	})
	p.OK(p.Service().ClearSelection(t.Context()))
	requireVerdicts(p, map[string]string{"app.txt": blocked})

	wt.Must(p.Service().Abandon(t.Context(), "d", ""))
	p.OK(p.Fire(state.VerifyFail))
	requireVerdicts(p, map[string]string{
		"app.txt": allowed, "openspec/changes/d/": allowed, wt.ChangeDir + "/": protected,
	})
}

func TestBuildAllowsNoEditWhilePausedOrAway(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Set("build_pause", "plan-ready")
	requireVerdicts(p, map[string]string{"app.txt": blocked})
	p.Set("build_pause", state.Null)
	requireVerdicts(p, map[string]string{"app.txt": allowed})
	p.Git("switch", "--create", "other")
	requireVerdicts(p, map[string]string{"app.txt": blocked})
}
