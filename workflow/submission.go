package workflow

import (
	"context"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/altered"
	"comet/workflow/internal/briefing"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/state"
)

// AlteredFile is a source file that differs from a change's base.
type AlteredFile = altered.File

// FileVersions is such a file before and after the change.
type FileVersions = altered.Versions

// Submission is what a person reads, besides a change's Details, before confirming it or sending it back.
type Submission struct {
	Details *Details `json:"-"`
	Goal    string   `json:"goal"`
	Proof   *Proof   `json:"proof"`
	Notes   []Note   `json:"notes"`
	// Files is nil if they cannot be told: the change has no base, or is not under way in its worktree.
	Files []AlteredFile `json:"files"`
	// Blended are the files in which its own edits cannot be told from a merge's. Files leaves them out.
	Blended []string `json:"blended"`
}

// Submission looks at the source once, so that the digest in its Details covers the files that it lists.
func (s *Service) Submission(ctx context.Context, runID string) (*Submission, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	details, err := s.Details(ctx, runID)
	if err != nil {
		return nil, err
	}
	submission := &Submission{Details: details, Proof: details.proof, Notes: []Note{}, Blended: []string{}}
	if c.Away != nil {
		return submission, nil //nolint:nilerr // it is shown without its files
	}
	submission.Goal = briefing.Goal(docs.Read(s.layout.Root, c.File(docs.Proposal), c.Name))
	noted, err := s.layout.Root.Read(c.File(notes.FileName), files.MaxDocument)
	if err != nil {
		return nil, err
	}
	submission.Notes = text.List(notes.Standing(notes.Parse(noted)))
	source, err := s.alteredSource(ctx, c)
	if source != nil {
		submission.Files, submission.Blended = source.Files(), source.Blended()
	}
	return submission, err
}

func (s *Service) alteredSource(ctx context.Context, c *changes.Change) (*altered.Source, error) {
	if !c.Active() || c.Away != nil {
		return nil, nil //nolint:nilerr // its files are not here
	}
	return altered.Of(ctx, s.prover.Bases, &c.Row)
}

// SubmittedFile reads one of a Submission's Files, and no other. With a digest, it must still be as it was listed.
func (s *Service) SubmittedFile(ctx context.Context, runID, path, digest string) (*FileVersions, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	source, err := s.alteredSource(ctx, c)
	if err != nil {
		return nil, err
	}
	return source.Read(ctx, path, digest)
}

// SendBack is a human's no to archiving a change, as it was shown under digest. It returns the change to Build,
// where the remark is the agent's next step.
func (s *Service) SendBack(ctx context.Context, runID, digest, remark string) (*Passage, error) {
	note, err := notes.New(notes.Review, remark, nil)
	if err != nil {
		return nil, err
	}
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	if err := c.RequireWorkable(); err != nil {
		return nil, err
	}
	loaded, err := s.facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	if loaded.Subject == nil {
		return nil, fault.New("PHASE_MISMATCH", "%s does not await your decision", c.Name).
			Hint("Wait until it has passed verification.")
	}
	if err := s.approvals.RequireShown(c, loaded.Subject, digest); err != nil {
		return nil, err
	}
	if err := s.machine.SendBack(ctx, c, note); err != nil {
		return nil, err
	}
	if err := s.notebook().Refresh(ctx); err != nil {
		return nil, err
	}
	return s.passed(ctx, c, state.On(state.ArchiveReopen))
}
