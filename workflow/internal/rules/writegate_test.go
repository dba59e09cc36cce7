package rules

import (
	"slices"
	"strings"
	"testing"

	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

func TestProtected(t *testing.T) {
	for _, row := range []struct {
		write Write
		want  bool
	}{
		{Write{File: "todo.md"}, true},
		{Write{File: ".comet/config.yaml"}, true},
		{Write{File: ".comet/check-policy.json"}, true},
		{Write{File: ".comet/config.yaml", Merging: true}, true},
		{Write{File: ".comet", Tree: true}, true},
		{Write{File: ".", Tree: true}, true},
		{Write{File: changeDir + "/.comet.yaml"}, true},
		{Write{File: changeDir + "/.comet.yaml", Retired: true}, true},
		{Write{File: changeDir + "/.comet/coordination.json"}, true},
		{Write{File: changeDir + "/.comet/spec-base.json"}, true},
		{Write{File: "openspec", Tree: true}, true},
		{Write{File: "openspec/changes", Tree: true}, true},
		{Write{File: "openspec/changes/archive", Tree: true}, true},
		{Write{File: changeDir, Tree: true}, true},

		{Write{File: "a.go"}, false},
		{Write{File: "."}, false},
		{Write{File: "src", Tree: true}, false},
		{Write{File: "src/.comet/coordination.json"}, false},
		{Write{File: "openspec/changes"}, false},
		{Write{File: changeDir}, false},
		{Write{File: changeDir + "/coordination.json"}, false},
		{Write{File: changeDir + "/.comet/notes.md"}, false},
		{Write{File: changeDir + "/specs", Tree: true}, false},
		{Write{File: changeDir + "/.comet.yaml", Merging: true}, false},
		{Write{File: changeDir, Tree: true, Retired: true}, false},
	} {
		write := row.write
		write.ChangesRoot = "openspec/changes"
		// Many file systems take both spellings for one file.
		for _, write.File = range []string{write.File, strings.ToUpper(write.File)} {
			if denial := Protected(write); (denial != nil) != row.want {
				t.Errorf("%+v: %+v", write, denial)
			}
		}
	}
	if Protected(Write{File: "web/TODO.md"}) == nil || Protected(Write{File: "docs/todo.md"}) != nil {
		t.Error("below the root, only TODO.md in capitals is the user's own")
	}
}

func TestUnguarded(t *testing.T) {
	for file, want := range map[string]bool{
		"README.md": true, "NOTES.MD": true, "docs/a/b.rst": true, "docs/a.txt": true,
		"a.go": false, "requirements.txt": false, "src/prompt.md": false, "docs/conf.py": false, "docsite/a.md": false,
	} {
		if Unguarded(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

// phasesAllowing lists the phases in which a rule says yes.
func phasesAllowing(t *testing.T, workflow string, edit edit, allows func(*Facts) (bool, error)) string {
	t.Helper()
	return strings.Join(slices.DeleteFunc(state.Phases(), func(phase string) bool {
		allowed, err := allows(ready(workflow, phase, edit))
		if err != nil {
			t.Fatal(err)
		}
		return !allowed
	}), " ")
}

func TestWriteSource(t *testing.T) {
	for name, row := range map[string]struct {
		workflow string
		edit     edit
		want     string
	}{
		"a preset":                           {hotfix, both(noPlan, unisolated), "build"},
		"a full change":                      {state.Full, both(openTask, unisolated), "build"},
		"autonomous":                         {state.Full, autonomous, "build"},
		"paused":                             {hotfix, paused, ""},
		"on another branch":                  {hotfix, elsewhere, ""},
		"no plan":                            {state.Full, noPlan, ""},
		"a lost plan":                        {state.Full, lostPlan, ""},
		"no Design Doc":                      {state.Full, noDesignDoc, ""},
		"autonomous with no isolation":       {state.Full, both(autonomous, unisolated), ""},
		"autonomous with no review":          {state.Full, both(autonomous, func(f *Facts) { f.ReviewMode = "off" }), ""},
		"autonomous on another's Design Doc": {state.Full, both(autonomous, otherDesignDoc), ""},
	} {
		got := phasesAllowing(t, row.workflow, row.edit, func(f *Facts) (bool, error) {
			denial, err := WriteSource(f, "a.go")
			if denial != nil && (denial.Code != "WRITE_BLOCKED" || denial.Path != "a.go" || denial.Remediation == "") {
				t.Errorf("%s: %+v", name, denial)
			}
			return denial == nil, err
		})
		if got != row.want {
			t.Errorf("%s: allowed in %q, want %q", name, got, row.want)
		}
	}
}

func TestADenialNamesTheWayToBuild(t *testing.T) {
	for phase, want := range map[string][]string{
		state.Open:    {"`comet guard c open --apply`"},
		state.Verify:  {"with `comet state transition c verify-fail`"},
		state.Archive: {"`comet state transition c archive-reopen`", "`comet state transition c verify-fail`"},
	} {
		denial, err := WriteSource(ready(hotfix, phase), "a.go")
		for _, command := range want {
			if err != nil || !strings.Contains(denial.Remediation, command) {
				t.Errorf("in %s: %+v, %v", phase, denial, err)
			}
		}
	}
}

func TestWriteArtifact(t *testing.T) {
	ownReport := func(f *Facts) { f.VerificationReport = changeDir + "/report.md" }
	for _, row := range []struct {
		file string
		edit edit
		want string
	}{
		{"tasks.md", noPlan, "open design build"},
		{"specs/auth/spec.md", unchanged, "open design build verify archive"},
		{".openspec.yaml", unchanged, "open design build verify archive"},
		{"report.md", ownReport, "open design build verify"},
		{"specs/auth/spec.md", elsewhere, ""},
	} {
		got := phasesAllowing(t, state.Full, row.edit, func(f *Facts) (bool, error) {
			denial, err := WriteArtifact(f, changeDir+"/"+row.file)
			return denial == nil, err
		})
		if got != row.want {
			t.Errorf("%s: allowed in %q, want %q", row.file, got, row.want)
		}
	}
}

func TestWriteDocument(t *testing.T) {
	for _, row := range []struct {
		workflow, file string
		edit           edit
		want           string
	}{
		{state.Full, planPath, unchanged, "design build verify"},
		{state.Full, planPath, elsewhere, ""},
		{state.Full, docs.DesignsDir + "/new.md", unchanged, ""},
		{state.Full, docs.DesignsDir + "/new.md", noDesignDoc, "design build"},
		{hotfix, docs.DesignsDir + "/new.md", unchanged, "design"},
		{state.Full, docs.PlansDir + "/new.md", unchanged, ""},
		{state.Full, docs.PlansDir + "/new.md", noPlan, "build"},
		{state.Full, docs.PlansDir + "/new.sh", noPlan, ""},
		{state.Full, docs.ReportsDir + "/new.md", unchanged, ""},
		{state.Full, docs.ReportsDir + "/new.md", noReport, "verify"},
		{state.Full, docs.ReportsDir + "/new.md", failedReport, "verify"},
		{state.Full, docs.Root + "/new.md", both(noPlan, noReport), ""},
	} {
		got := phasesAllowing(t, row.workflow, row.edit, func(f *Facts) (bool, error) { return WriteDocument(f, row.file) })
		if got != row.want {
			t.Errorf("%s of a %s change: allowed in %q, want %q", row.file, row.workflow, got, row.want)
		}
	}
}
