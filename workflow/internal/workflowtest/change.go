package workflowtest

import (
	"fmt"
	"io"
	"time"

	"comet/engine/store"
	"comet/workflow"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/tasklist"
)

// The files of the change that these helpers open, which is named c.
const (
	ChangeDir = "openspec/changes/c"
	StateFile = ChangeDir + "/.comet.yaml"
	TasksFile = ChangeDir + "/tasks.md"
	DeltaFile = ChangeDir + "/specs/auth/spec.md"
	SpecFile  = "openspec/specs/auth/spec.md"
)

// Task lists to open it with.
const (
	TwoTasks = "- [ ] First <!-- comet-task:t1 -->\n- [ ] Second <!-- comet-task:t2 -->\n"
	Ticked   = "- [x] First <!-- comet-task:t1 -->\n"
)

func requirement(attempts string) string {
	return fmt.Sprintf("### Requirement: Lockout\nThe system SHALL lock an account after %s attempts.\n\n"+
		"#### Scenario: One more\n- WHEN it fails\n- THEN the account is locked\n", attempts)
}

// Spec is a main spec whose one requirement allows so many attempts.
func Spec(attempts string) string {
	return "# auth\n\n## Purpose\nSigning in.\n\n## Requirements\n\n" + requirement(attempts)
}

// Delta modifies that requirement.
func Delta(attempts string) string { return "## MODIFIED Requirements\n\n" + requirement(attempts) }

// WriteSpecs gives c a delta that turns five attempts into three.
func (p *Project) WriteSpecs() {
	p.Write(SpecFile, Spec("five"))
	p.Write(DeltaFile, Delta("three"))
}

// InOpen opens c as a tweak with these tasks.
func (p *Project) InOpen(tasks string) *Project {
	p.Write(ChangeDir+"/proposal.md", "Make it better.\n")
	p.Write(TasksFile, tasks)
	Must(p.Service().Init(p.TB.Context(), "c", "tweak", ""))
	return p
}

// InBuild is InOpen, and leaves Open.
func (p *Project) InBuild(tasks string) *Project {
	p.OK(p.InOpen(tasks).Leave())
	return p
}

// InVerify has checked the build, and nothing else.
func (p *Project) InVerify() *Project {
	p.OK(p.InBuild(Ticked).Check("build"))
	p.OK(p.Leave())
	return p
}

// InArchive has passed verification, and awaits the confirmation.
func (p *Project) InArchive() *Project {
	Must(p.InBuild(Ticked).Done())
	return p
}

// Change finds c.
func (p *Project) Change() *changes.Change { return Must(p.Finder().Find(p.TB.Context(), "c")) }

// Leave applies the guard of c's phase.
func (p *Project) Leave() error { return Err(p.Service().Guard(p.TB.Context(), "c", "", true)) }

// Fire makes a transition of c.
func (p *Project) Fire(event string) error {
	return Err(p.Service().Transition(p.TB.Context(), "c", event, false))
}

// Set alters c's fields.
func (p *Project) Set(pairs ...string) { Must(p.Service().Set(p.TB.Context(), "c", pairs)) }

func quietly(argv []string) workflow.RunOptions {
	return workflow.RunOptions{Argv: argv, Timeout: time.Minute, Stdout: io.Discard, Stderr: io.Discard}
}

// Check runs a scope's pins, or else a command that cannot be reused.
func (p *Project) Check(scope string, argv ...string) error {
	return Err(p.Service().RunCheck(p.TB.Context(), "c", scope, quietly(argv)))
}

// Done takes c up to the confirmation.
func (p *Project) Done(argv ...string) (*workflow.Finished, error) {
	return p.Service().Done(p.TB.Context(), "c", workflow.ArchiveOptions{}, quietly(argv))
}

// Archive archives c with the user's yes.
func (p *Project) Archive() (*workflow.Archived, error) {
	return p.Service().Archive(p.TB.Context(), "c", workflow.ArchiveOptions{Confirm: true})
}

// List mirrors c's tasks.
func (p *Project) List() (list *tasklist.List) {
	p.OK(p.Lists().View(p.TB.Context(), p.Change(), func(_ *store.Tx, mirrored *tasklist.List) error {
		list = mirrored
		return nil
	}))
	return list
}

// Journaled counts the journal's records of a kind.
func (p *Project) Journaled(kind string) int {
	return len(Must(p.DB.History(p.TB.Context(), store.Filter{Kind: kind, Limit: 100})))
}

// Runs counts the checks that were started.
func (p *Project) Runs() int { return p.Journaled("check.start") }

// RaceWithNewTask repeats an operation that needs every task ticked, and adds an open task as its first
// transaction begins, then its second, and so on, until that comes too late to stop it. The last refusal
// has to be the one under the write lock, when the facts were judged already.
func (p *Project) RaceWithNewTask(operation func() error) {
	p.TB.Helper()
	tasks := p.Read(TasksFile)
	var lastRefusal error
	for moment := 1; ; moment++ {
		begun := 0
		p.DB.Now = func() time.Time {
			if begun++; begun == moment {
				p.Write(TasksFile, tasks+"- [ ] One more <!-- comet-task:late -->\n")
			}
			return time.Now()
		}
		err := operation()
		p.DB.Now = time.Now
		p.Write(TasksFile, tasks)
		if err == nil {
			p.Refused("CONFLICT", lastRefusal)
			return
		}
		if begun < moment {
			p.TB.Fatalf("it fails even when left alone: %v", err)
		}
		lastRefusal = err
		p.List() // so that each attempt begins with the same transactions
	}
}
