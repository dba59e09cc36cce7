package workflow

import (
	"cmp"
	"context"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/archive"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/done"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/memory"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// ArchiveOptions choose how to archive.
type ArchiveOptions struct {
	// DryRun makes every check but the confirmation, and changes nothing.
	DryRun bool
	// Confirm attests the user's yes.
	Confirm bool
	// Summary is the memory that a Session leaves on the map; taken from the proposal if "".
	Summary string
}

// Memory says where an archived change's summary went on the map.
type Memory memory.Memory

// Archived is the result of Archive.
type Archived struct {
	Position
	ArchiveDir string        `json:"archiveDir"`
	DryRun     bool          `json:"dryRun"`
	Specs      []specs.File  `json:"specs"`
	Issues     []fault.Issue `json:"issues"`
	// Memory is nil for a caller with no Session.
	Memory *Memory `json:"memory,omitempty"`
}

// Archive merges the delta specs and moves the change into the archive, all or nothing.
// It never commits. Archiving an archived change does nothing.
func (s *Service) Archive(ctx context.Context, name string, options ArchiveOptions) (*Archived, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.archive(ctx, c, options)
}

func (s *Service) archive(ctx context.Context, c *changes.Change, options ArchiveOptions) (_ *Archived, err error) {
	result := &archive.Result{Dir: c.Dir}
	if !c.Archived || c.Rewound() {
		if result, err = s.archiver.Archive(ctx, c, archive.Options(options)); err != nil {
			return nil, err
		}
		if !options.DryRun {
			// Hooks only read the index. If this fails, the next `why` tries again and says what is wrong.
			_, _ = s.UpdateHistory(ctx, HistoryOptions{})
		}
	}
	depth := facts.Thorough
	if c.Archived {
		depth = facts.Quick
	}
	position, err := s.locate(ctx, c, depth)
	return &Archived{
		Position: position, ArchiveDir: result.Dir, DryRun: options.DryRun, Specs: withoutContent(result.Specs),
		Issues: text.List(result.Warnings), Memory: (*Memory)(result.Memory),
	}, err
}

// Confirm is ConfirmShown without a digest: a yes to the content as it is at this moment.
func (s *Service) Confirm(ctx context.Context, runID string, stateVersion int) (*Passage, error) {
	return s.ConfirmShown(ctx, runID, stateVersion, "")
}

// ConfirmShown is a human's yes to archiving a change, as it was shown at stateVersion and under digest.
func (s *Service) ConfirmShown(ctx context.Context, runID string, stateVersion int, digest string) (*Passage, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	if c.Version != stateVersion && c.ArchiveConfirmation != state.Confirmed {
		return nil, fault.New("VERSION_CONFLICT", "%s has changed since you looked at it", c.Name).
			Hint("Look again, then confirm.")
	}
	if err := c.RequireWorkable(); err != nil {
		return nil, err
	}
	confirm := state.On(state.ArchiveConfirm)
	if err := confirm.Allowed(&c.State, c.Name, false); err != nil {
		return nil, err
	}
	if err := s.archiver.ConfirmShown(ctx, c, digest); err != nil {
		return nil, err
	}
	return s.passed(ctx, c, confirm)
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
	// Proof is nil until the checks have run, and with `proof: off`.
	Proof *Proof `json:"proof,omitempty"`
}

// Done takes a change as far as its checks and guards allow: to the archive
// confirmation, or with Confirm into the archive. A refusal comes with the result.
func (s *Service) Done(
	ctx context.Context, name string, archiving ArchiveOptions, options RunOptions,
) (*Finished, error) {
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.finder.Bind(ctx, c); err != nil {
		return nil, err
	}
	options.Local = true
	run := &done.Run{
		Tasks: s.tasks, Checker: s.checker, Prover: s.prover, Facts: s.facts, Machine: s.machine,
		Options: options.forChecker(),
	}
	if options.Argv != nil {
		given, err := s.checker.Given(options.Argv, options.Cwd)
		if err != nil {
			return nil, err
		}
		run.Given = &given
	}
	result := &Finished{}
	refusal := run.Advance(ctx, c)
	if refusal == nil && archiving.Confirm {
		result.Archive, refusal = s.archive(ctx, c, archiving)
	}
	if result.Archive != nil {
		run.Steps = append(run.Steps, state.ArchiveDone)
		run.Warn(result.Archive.Issues)
	}
	result.Steps, result.Issues, result.Failed = text.List(run.Steps), run.Warnings, s.checkRun(run.Failed)
	loaded, position, err := s.look(context.WithoutCancel(ctx), c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	result.Position = position
	if result.Failed != nil {
		result.Failed.Position = position
	}
	if shown := cmp.Or(loaded.Proof.OrZero(), run.Proof); shown.InBrief() != nil {
		result.Proof = shown.Short()
	}
	switch next := &result.Next; {
	case next.Kind == rules.KindConfirmArchive && !s.approvals.HumanOnly():
		next.Argv = []string{"comet", "done", c.Name, "--confirm"}
	case result.Failed != nil && c.FixTask != "" && c.Phase == state.Build:
		next.Reason, next.Argv = "Mend what the check reports.", []string{"comet", "done", c.Name}
	}
	return result, refusal
}
