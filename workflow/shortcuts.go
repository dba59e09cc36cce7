package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Fix opens a hotfix with one task, already in Build. name may be "".
func (s *Service) Fix(ctx context.Context, summary, name string) (_ *Opened, err error) {
	if summary = text.OneLine(summary); summary == "" || len(summary) > 2000 {
		return nil, fault.New("INVALID_ARGUMENT", "the summary must have between 1 and 2000 bytes").Hint("Run, for example, `comet fix \"Stop the crash on empty input\"`.")
	}
	if name == "" {
		if name, err = s.freeName(ctx, slug(summary)); err != nil {
			return nil, err
		}
	}
	r, err := s.newRow(ctx, name, "hotfix", "")
	if err != nil {
		return nil, err
	}
	if s.hasArtifacts(r.Dir) {
		return nil, fault.New("CHANGE_EXISTS", "the folder already has artifacts").At(r.Dir, 0).Hint("Choose another --name, or run `comet state init %s hotfix`.", name)
	}
	leaveOpen, _ := state.Exit(state.Open)
	leaveOpen.Apply(&r.State, "")
	r.FixTask = text.RandomID(8)
	summary = strings.ReplaceAll(summary, "<!--", "&lt;!--") // or it could pass for an ID marker
	opened, err := s.open(ctx, r, map[string]string{
		docs.Proposal: fmt.Sprintf("# %s\n\n%s\n", name, summary),
		docs.Tasks:    "- [ ] " + summary + tasks.Marker(r.FixTask) + "\n",
	})
	if err == nil {
		opened.Next.Reason, opened.Next.Argv = "Make the fix. `done` then runs the checks and ticks the task.", []string{"comet", "done", name}
	}
	return opened, err
}

// slug makes a change name from a summary's first ASCII words.
func slug(summary string) string {
	words := strings.FieldsFunc(strings.ToLower(summary), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := "fix"
	for i, word := range words[:min(len(words), 6)] {
		if len(name)+len(word) < 40 && (i > 0 || word != "fix") {
			name += "-" + word
		}
	}
	if name == "fix" {
		name += "-" + text.RandomID(6)
	}
	return name
}

func (s *Service) freeName(ctx context.Context, base string) (string, error) {
	for n, name := 2, base; ; n, name = n+1, fmt.Sprintf("%s-%d", base, n) {
		r, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowNamed(tx, name) })
		if err != nil || r == nil && !s.project.Root.Exists(s.changeDir(name)) && s.archivedDirs(name) == nil {
			return name, err
		}
	}
}

// Finished is the result of Done.
type Finished struct {
	Position
	// Steps are what was done, in order.
	Steps   []string  `json:"steps"`
	Archive *Archived `json:"archive,omitempty"`
	// Issues are the warnings of the guards that passed.
	Issues []fault.Issue `json:"issues,omitempty"`
	// Failed is the check that stopped it, if one did.
	Failed *CheckRun `json:"failedCheck,omitempty"`
}

// Done takes a change as far as its checks and guards allow: to the archive
// confirmation, or with Confirm into the archive. A refusal comes with the result.
func (s *Service) Done(ctx context.Context, name string, archiving ArchiveOptions, options RunOptions) (*Finished, error) {
	c, err := s.findWritable(ctx, name, "done")
	if err != nil {
		return nil, err
	}
	options.Local = true
	result := &Finished{Steps: []string{}}
	failure := s.advance(ctx, c, result, options)
	if failure == nil && archiving.Confirm {
		if result.Archive, failure = s.archive(ctx, c, archiving); failure == nil {
			result.Steps = append(result.Steps, "archived")
		}
	}
	if result.Position, err = s.locate(context.WithoutCancel(ctx), c, thorough); err != nil {
		return nil, err
	}
	if next := &result.Next; next.Kind == "confirm-archive" && s.config.Approval != "workbench" {
		next.Argv = []string{"comet", "done", c.Name, "--confirm"}
	} else if result.Failed != nil && c.FixTask != "" && c.Phase == state.Build {
		next.Reason, next.Argv = "Mend what the check reports.", []string{"comet", "done", c.Name}
	}
	return result, failure
}

func (s *Service) advance(ctx context.Context, c *change, result *Finished, options RunOptions) error {
	if c.Phase == state.Archive {
		position, err := s.locate(ctx, c, thorough)
		if err != nil || position.Next.Kind != "transition" {
			return err
		}
		reopen, _ := state.Find("archive-reopen")
		if _, err := s.transition(ctx, c, reopen, false); err != nil {
			return err
		}
		result.Steps = append(result.Steps, reopen.Event)
	}
	for c.Phase != state.Archive {
		if c.Phase == state.Build || c.Phase == state.Verify {
			if err := s.prove(ctx, c, result, options); err != nil {
				return err
			}
		}
		gate, err := s.guard(ctx, c, c.Phase, true)
		if err != nil {
			return err
		}
		result.Steps = append(result.Steps, gate.Event)
		for _, warning := range gate.Issues {
			if !slices.ContainsFunc(result.Issues, func(known fault.Issue) bool { return known.String() == warning.String() }) {
				result.Issues = append(result.Issues, warning)
			}
		}
	}
	return nil
}

// prove runs the checks that the phase's guard needs, and ticks a fix's task once they pass.
func (s *Service) prove(ctx context.Context, c *change, result *Finished, options RunOptions) error {
	f, err := s.facts(ctx, c, thorough)
	if err != nil {
		return err
	}
	ticks := c.Phase == state.Build && f.Tasks.Next != nil && string(f.Tasks.Next.ID) == c.FixTask && c.FixTask != ""
	hopeless := slices.ContainsFunc(fault.Blocking(rules.Guard(f, c.Phase).Issues), func(issue fault.Issue) bool {
		return issue.Code != "EVIDENCE_REQUIRED" && (issue.Code != "TASKS_OPEN" || !ticks)
	})
	if hopeless {
		return nil // the guard lists why, without a wait for the tests
	}
	// Build runs the verify checks too, so that a failure shows where source may still be edited.
	scopes := []string{state.Verify}
	if c.Phase == state.Build {
		scopes = []string{state.Build, state.Verify}
	}
	for _, scope := range scopes {
		if err := s.proveScope(ctx, c, scope, f, result, options); err != nil {
			return err
		}
	}
	if !ticks {
		return nil
	}
	result.Steps = append(result.Steps, "ticked the task")
	return s.editTasks(ctx, c, "task-complete", func(tx *store.Tx, r *row, list *taskList) (*note, error) {
		_, _, err := s.tick(tx, r, list, r.FixTask)
		return nil, err
	})
}

func (s *Service) proveScope(ctx context.Context, c *change, scope string, f *rules.Facts, result *Finished, options RunOptions) error {
	verdict := f.Evidence
	if scope != c.Phase {
		verdict = f.Repair
	}
	ranAlready := slices.Contains(result.Steps, "build-complete")
	if verdict.Holds() && (options.Argv == nil || ranAlready) {
		return nil
	}
	commands, err := s.checksForDone(ctx, c, scope, options)
	if err != nil {
		return err
	}
	run, err := s.runAll(ctx, c, scope, commands, options)
	if err != nil {
		result.Failed = run
		return err
	}
	outcome := "passed"
	if run.Reused {
		outcome = "reused"
	}
	result.Steps = append(result.Steps, fmt.Sprintf("%s check %s: %s", scope, outcome, run.Command))
	return nil
}
