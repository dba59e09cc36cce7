package approval_test

import (
	"strings"
	"testing"

	"comet/engine/project"
	"comet/workflow/internal/approval"
	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

func look(p *wt.Project) (*approval.Approvals, *approval.Subject) {
	approvals := &approval.Approvals{Changes: p.Table(), Inputs: p.Inputs(), Merger: p.Merger()}
	return approvals, wt.Must(approvals.Subject(p.TB.Context(), p.Change()))
}

func ended(p *wt.Project) string {
	approvals, subject := look(p)
	return wt.Must(approvals.Ended(p.TB.Context(), p.Change(), subject))
}

func confirmed(t *testing.T) *wt.Project {
	p := wt.New(t)
	p.WriteSpecs()
	p.OK(p.InArchive().Fire(state.ArchiveConfirm))
	return p
}

// while writes a file for the time of fn.
func while(p *wt.Project, file, content string, fn func()) {
	before := p.Read(file)
	p.Write(file, content)
	fn()
	if p.Remove(file); before != "" {
		p.Write(file, before)
	}
}

func TestAConfirmationEndsWithWhatItCovers(t *testing.T) {
	p := confirmed(t)
	for file, content := range map[string]string{
		"app.txt":                             "edited",
		"new.txt":                             "added",
		wt.DeltaFile:                          wt.Delta("ninety"),
		wt.ChangeDir + "/specs/other/spec.md": wt.Delta("two"),
		wt.ChangeDir + "/.openspec.yaml":      "skip_specs: true\n",
	} {
		while(p, file, content, func() { p.Contains(ended(p), file) })
	}
	while(p, project.ConfigPath, wt.Config+"approval: workbench\n", func() { p.Contains(ended(p), "human") })

	p.Write(wt.DeltaFile, strings.ReplaceAll(wt.Delta("three"), "\n", "\r\n"))
	p.Commit()
	if reason := ended(p); reason != "" {
		t.Fatalf("a commit or other line endings ended it: %s", reason)
	}

	p.Write(wt.SpecFile, wt.Spec("nine"))
	wt.Must(p.Merger().Rebase(t.Context(), p.Change()))
	if ended(p) == "" {
		t.Error("it survives a new base")
	}
}

func TestADigestNamesThePartThatChanged(t *testing.T) {
	p := confirmed(t)
	approvals, subject := look(p)
	shown := approvals.Digest(p.Change(), subject)
	click := func(digest string) error {
		approvals, subject := look(p)
		return approvals.RequireShown(p.Change(), subject, digest)
	}
	for file, part := range map[string]string{"app.txt": "source", wt.DeltaFile: "delta", wt.TasksFile: "documents"} {
		while(p, file, "edited", func() {
			err := click(shown)
			p.Refused("CONFIRMATION_STALE", err)
			p.Contains(err.Error(), part)
		})
	}
	firstPiece, _, _ := strings.Cut(shown, ".")
	p.Refused("CONFIRMATION_STALE", click(firstPiece))
	p.OK(click(shown))
}
