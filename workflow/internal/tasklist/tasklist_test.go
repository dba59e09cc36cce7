package tasklist_test

import (
	"strings"
	"testing"
	"time"

	"comet/engine/store"
	"comet/workflow/internal/tasklist"
	wt "comet/workflow/internal/workflowtest"
)

func tick(p *wt.Project, lists *tasklist.Lists, id string) error {
	return wt.Err(lists.Complete(p.TB.Context(), p.Change(), id, p.List().Revision))
}

func TestATickAltersOneMark(t *testing.T) {
	saved := "\uFEFF" + strings.ReplaceAll(wt.TwoTasks, "\n", "\r\n")
	p := wt.New(t).InBuild(saved)
	revision := p.List().Revision
	for range 2 {
		p.OK(tick(p, p.Lists(), "t2"))
	}
	if got := p.Read(wt.TasksFile); got != strings.Replace(saved, "[ ] Second", "[x] Second", 1) {
		t.Errorf("the file is now %q", got)
	}
	if list := p.List(); list.Completed != 1 || list.Revision != revision || p.Journaled("task.complete") != 1 {
		t.Errorf("%+v, with %d ticks journaled", list, p.Journaled("task.complete"))
	}
}

func TestTasksAreTickedAndClaimedInBuildAlone(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	p.Refused("PHASE_MISMATCH", tick(p, p.Lists(), "t1"))
	p.Refused("PHASE_MISMATCH", p.Lists().CompleteFix(t.Context(), p.Change()))
	p.Refused("PHASE_MISMATCH", wt.Err(p.Lists().Claim(t.Context(), p.Change(), "", time.Hour)))

	p = wt.New(t).InVerify()
	p.Write(wt.TasksFile, wt.TwoTasks)
	p.Refused("PHASE_MISMATCH", tick(p, p.Lists(), "t1"))
	p.Refused("PHASE_MISMATCH", p.Lists().AssignIDs(t.Context(), p.Change()))
}

func TestARefusedTickLeavesTheFile(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	read := p.List().Revision
	p.Refused("TASK_NOT_FOUND", tick(p, p.Lists(), "t3"))
	p.Write(wt.TasksFile, wt.TwoTasks+"- [ ] Third\n")
	p.Refused("REVISION_CONFLICT", wt.Err(p.Lists().Complete(t.Context(), p.Change(), "t1", read)))
	p.Refused("TASK_IDS_REQUIRED", tick(p, p.Lists(), "t1"))
	p.OK(p.Lists().AssignIDs(t.Context(), p.Change()))
	p.Contains(p.Read(wt.TasksFile), wt.TwoTasks+"- [ ] Third <!-- comet-task:")
	p.Git("switch", "--create", "other")
	p.Refused("BRANCH_MISMATCH", tick(p, p.Lists(), "t1"))
}

func TestTheRowsFollowTheFileOnlyAtHome(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Replace(wt.TasksFile, "[ ]", "[X]")
	if list := p.List(); list.Completed != 1 || p.Journaled("task.edit") != 1 {
		t.Errorf("after a tick by hand: %+v", list)
	}
	p.Git("switch", "--create", "other")
	p.Remove(wt.TasksFile)
	if list := p.List(); list.Total != 2 {
		t.Errorf("on another branch: %+v", list)
	}
}

func queueOf(p *wt.Project, lists *tasklist.Lists) tasklist.Queue {
	runID := p.Change().RunID
	return wt.Must(store.View(p.TB.Context(), p.DB, func(tx *store.Tx) (tasklist.Queue, error) {
		return lists.Queue(tx, runID)
	}))
}

func TestAClaimHoldsUntilAnotherTakesItsLapsedTask(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	first, second, stranger := p.Lists(), p.Lists(), p.Lists()
	stranger.Changes.Actor.SessionID = "other"
	wt.Must(first.Claim(t.Context(), p.Change(), "", time.Minute))
	if claimed := wt.Must(second.Claim(t.Context(), p.Change(), "", time.Hour)); claimed.TaskID != "t2" || claimed.Resumed {
		t.Fatalf("the second agent got %+v", claimed)
	}
	p.Refused("NO_TASK_READY", wt.Err(p.Lists().Claim(t.Context(), p.Change(), "", time.Hour)))
	p.Refused("TASK_CLAIMED", tick(p, stranger, "t1"))
	p.Refused("TASK_CLAIMED", stranger.Release(t.Context(), p.Change(), "t1"))
	p.Refused("CLAIM_LOST", tick(p, second, "t1"))
	if queue := queueOf(p, stranger); !queue.AllClaimed || queue.Claims[0].Standing != tasklist.Held {
		t.Errorf("while both are held: %+v", queue)
	}

	p.DB.Now = func() time.Time { return time.Now().Add(10 * time.Minute) }
	if queue := queueOf(p, stranger); queue.AllClaimed || queue.Claims[0].Standing != tasklist.Lapsed {
		t.Errorf("once one has lapsed: %+v", queue)
	}
	heir := p.Lists()
	if claimed := wt.Must(heir.Claim(t.Context(), p.Change(), "", time.Hour)); claimed.TaskID != "t1" || !claimed.Resumed {
		t.Fatalf("the heir got %+v", claimed)
	}
	p.Refused("CLAIM_LOST", tick(p, first, "t1"))
	p.OK(tick(p, heir, "t1"))

	p.OK(second.Release(t.Context(), p.Change(), ""))
	p.OK(tick(p, stranger, "t2"))
	p.Refused("TASKS_DONE", wt.Err(p.Lists().Claim(t.Context(), p.Change(), "", time.Hour)))
}
