package receipt_test

import (
	"testing"

	"comet/engine/store"
	"comet/workflow"
	"comet/workflow/internal/receipt"
	wt "comet/workflow/internal/workflowtest"
)

func TestTheReportListsATaskThatWasDropped(t *testing.T) {
	p := wt.New(t).InArchive()
	tasksFile, runID := p.Change().TasksPath(), p.Change().RunID
	kept := p.Read(tasksFile)
	p.Write(tasksFile, kept+"- [ ] Write the manual <!-- comet-task:manual -->\n")
	wt.Must(p.Service().Review(t.Context(), "c"))
	if err := p.DB.Write(t.Context(), func(tx *store.Tx) error { return receipt.NoteTasks(tx, runID) }); err != nil {
		t.Fatal(err)
	}
	p.Write(tasksFile, kept)
	wt.Must(p.Archive())
	p.Contains(wt.Must(p.Service().Review(t.Context(), "c")).Markdown, "Dropped since Open:\n\n- Write the manual\n\nDone")
}

func TestTheReceiptKnowsWhoConfirmed(t *testing.T) {
	p := wt.New(t).InArchive()
	c := p.Change()
	human := wt.Must(workflow.New(p.DB, p.Project(), store.Actor{Kind: store.Human}))
	wt.Must(human.ConfirmShown(t.Context(), c.RunID, c.Version, ""))
	dir := wt.Must(p.Archive()).ArchiveDir
	p.Contains(p.Read(dir+"/"+receipt.FileName), `"confirmed": "workbench"`)
}
