package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/evidence"
	wt "comet/workflow/internal/workflowtest"
)

func command(argv ...string) project.Command { return project.Command{Argv: argv, Cwd: "."} }

// inputsOf lists the files that a command depends on, and then the codes of the warnings.
func inputsOf(p *wt.Project, command project.Command) string {
	inputs, err := p.Inputs().Inputs(p.TB.Context(), command)
	if err != nil {
		return wt.Code(err)
	}
	var listed []string
	for _, blob := range inputs.Files {
		listed = append(listed, blob.Path)
	}
	slices.Sort(listed)
	for _, warning := range inputs.Warnings {
		listed = append(listed, warning.Code)
	}
	return strings.Join(listed, " ")
}

func TestWhatACheckDependsOn(t *testing.T) {
	p := wt.New(t)
	for _, name := range []string{
		".comet/test.sh", "web/b.txt", wt.SpecFile, "openspec/config.yaml",
		wt.TasksFile, wt.ChangeDir + "/NOTES", ".superpowers/a.sh", "app.txt" + files.TempSuffix,
	} {
		p.Write(name, "text")
	}
	const all = ".comet/test.sh app.txt lib.txt web/b.txt"
	for _, row := range []struct{ checks, word, want string }{
		{"{}", "x", all},
		{"{build: {run: t x, files: [app.txt]}}", "x", "app.txt"},
		{"{build: {run: t y, files: [app.txt]}}", "x", all},
		{"{build: {run: t x, cwd: web, files: [app.txt]}}", "x", all},
		{"{build: {run: t lib.txt, files: [app.txt]}}", "lib.txt", "app.txt lib.txt"},
		{"{build: {run: t x, files: [app.txt]}, verify: t x}", "x", all},
		{"{build: t x, verify: {run: t x, files: [app.txt]}}", "x", all},
		{"{build: {run: t x, files: [app.txt]}, verify: {run: t x, files: [web/**]}}", "x", "app.txt web/b.txt"},
		{"{build: {run: t x, files: [scr/**]}}", "x", "CHECK_PATTERN_UNMATCHED"},
		{"{build: {run: t x, files: [scr/**, app.txt]}}", "x", all + " CHECK_PATTERN_UNMATCHED"},

		// The workflow's documents count only for a check that asks for them.
		{"{build: {run: t x, files: ['**']}}", "x", all},
		{"{build: {run: t x, files: [openspec/**]}}", "x", "openspec/config.yaml " + wt.SpecFile},
		{"{build: {run: t x, files: [openspec/config.yaml]}}", "x", "openspec/config.yaml"},
		{"{}", wt.SpecFile, ".comet/test.sh app.txt lib.txt " + wt.SpecFile + " web/b.txt"},
	} {
		p.Write(project.ConfigPath, "checks: "+row.checks)
		if got := inputsOf(p, command("t", row.word)); got != row.want {
			t.Errorf("%+v: got %q", row, got)
		}
	}
}

func TestAProjectInASubfolderDependsOnTheRepository(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks) // the neighbour's bookkeeping is no input
	p.Write("apps/web/"+project.ConfigPath, wt.Config)
	p.Write("apps/web/a.txt", "text")
	p.Write("apps/web2/b.txt", "text")
	web := p.In(p.Path("apps/web"))
	if got := inputsOf(web, command("t")); got != "../../app.txt ../../lib.txt ../web2/b.txt a.txt" {
		t.Errorf("the inner project has %q", got)
	}
	p.OK(wt.Must(store.Open(t.Context(), web.Project())).Close())
	if got := inputsOf(p, command("t")); got != "app.txt apps/web/a.txt apps/web2/b.txt lib.txt" {
		t.Errorf("the outer project has %q", got)
	}
}

func TestOutsideGitTheDatabaseIsNoInput(t *testing.T) {
	p := wt.New(t).In(t.TempDir())
	p.Write(project.ConfigPath, wt.Config)
	t.Setenv("COMET_DB", p.Path("data/comet.db"))
	for _, name := range []string{"app.txt", "data/comet.db-wal", "data/logs/a.log", "data/rows.csv"} {
		p.Write(name, "text")
	}
	if got := inputsOf(p, command("t")); got != "app.txt data/rows.csv" {
		t.Errorf("got %q", got)
	}
}

func TestWhatGitOverlooksIsSaid(t *testing.T) {
	p := wt.New(t)
	p.Write(project.ConfigPath, "checks: {build: {run: narrow, files: [app.txt]}}")
	p.Git("update-index", "--assume-unchanged", "lib.txt")
	p.Write("lib.txt", "edited")
	p.Contains(inputsOf(p, command("wide")), "lib.txt FILES_UNCHECKED")
	if got := inputsOf(p, command("narrow")); got != "app.txt" {
		t.Errorf("a check that does not read it has %q", got)
	}
}

func TestWhatChangesTheInputs(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	const policy = `{"version": 2, "commands": [{"argv": ["t"], "env": ["FLAVOUR"]}]}`
	record := func(name string) {
		p.Write(name, "Words.")
		p.Set("plan", name)
	}
	for _, row := range []struct {
		step func()
		want string
	}{
		{p.Commit, ""},
		{func() { p.Write("app.txt", "edited") }, "app.txt"},
		{func() { p.Remove("lib.txt") }, "lib.txt"},
		{func() { p.Write(project.PolicyPath, policy) }, "$FLAVOUR " + project.PolicyPath},
		{func() { t.Setenv("FLAVOUR", "other") }, "$FLAVOUR"},
		{func() { p.Write(project.ConfigPath, wt.Config+"guard: warn\n") }, ""},
		{func() { p.Write(project.ConfigPath, "checks: {build: other}") }, "checks in " + project.ConfigPath},
		{func() { p.Write("notes.md", "Words.") }, "notes.md"},
		{func() { record("plan.md") }, ""},
		{func() { record("plan.sh") }, "plan.sh"},
		{func() { p.Commit(); p.Set("base_ref", "HEAD", "plan", "notes.md"); p.Write("notes.md", "More.") }, "notes.md"},
		{func() { p.Set("base_ref", "null"); p.Write("notes.md", "Still more.") }, ""},
	} {
		run := &evidence.Record{Argv: store.List[string]{"t"}, Cwd: "."}
		wt.Must(evidence.Prepare(t.Context(), p.Inputs(), run, "c"))
		row.step()
		changed, known, err := evidence.Worktree{Reader: p.Inputs(), Change: &p.Change().Row}.Changed(t.Context(), run)
		if got := strings.Join(changed, " "); got != row.want || !known || err != nil {
			t.Errorf("got %q (%v, %v), want %q", got, known, err, row.want)
		}
	}
}

func TestInputsWhoseListIsLostCountAsUnknown(t *testing.T) {
	p := wt.New(t)
	before := wt.Must(p.Inputs().Inputs(t.Context(), command("t")))
	p.Write("app.txt", "edited")
	after := wt.Must(p.Inputs().Inputs(t.Context(), command("t")))
	if _, known := after.ChangedSince(p.DB.Dir(), before.Digest); known {
		t.Error("a list that was never saved is known")
	}

	// Read under the earlier digest, the present list would show no change.
	p.OK(after.Save(p.DB.Dir()))
	saved := wt.Must(p.DB.Dir().Read(evidence.ManifestDir+"/"+after.Digest, 1<<20))
	p.OK(p.DB.Dir().Replace(evidence.ManifestDir+"/"+before.Digest, saved))
	if _, known := after.ChangedSince(p.DB.Dir(), before.Digest); known {
		t.Error("a list that does not match its digest is known")
	}
}
