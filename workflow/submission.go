package workflow

import (
	"context"
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/altered"
	"comet/workflow/internal/briefing"
	"comet/workflow/internal/changes"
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
	// Files is nil if they cannot be told, as for a change that has no base.
	Files []AlteredFile `json:"files"`
	// Blended are the files in which its own edits cannot be told from a merge's. Files leaves them out.
	Blended []string `json:"blended"`
	// SinceReview is nil unless the change has been sent back.
	SinceReview *Round `json:"sinceReview"`
}

// Round is what has been altered since a change was last sent back.
type Round struct {
	// Since identifies the content that was sent back.
	Since string        `json:"since"`
	Files []AlteredFile `json:"files"`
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
	place := altered.Find(ctx, s.prover.Bases, c)
	submission := &Submission{Details: details, Proof: details.proof, Blended: []string{}}
	submission.Goal = briefing.Goal(place.Document(ctx, c.ProposalPath()))
	noted, err := place.Read(ctx, c.File(notes.FileName))
	if err != nil {
		return nil, err
	}
	submission.Notes = text.List(notes.OfChange(c.Name, noted))
	receipt, err := place.Receipt(ctx)
	if err != nil {
		return nil, err
	}
	if receipt != nil {
		submission.Proof = receipt.Proof
	}
	source, err := place.Source(ctx)
	if source == nil || err != nil {
		return submission, err
	}
	submission.Files, submission.Blended = source.Files(), source.Blended()
	round, err := source.SinceReview()
	if round != nil && c.Workable() {
		submission.SinceReview = &Round{Since: round.Origin(), Files: round.Files()}
	}
	return submission, err
}

// FileRequest names one of a Submission's files.
type FileRequest struct {
	Path string
	// Digest, if given, requires that the file is still as it was listed.
	Digest string
	// SinceReview compares it with what was last sent back, instead of the base.
	SinceReview bool
}

// SubmittedFile reads one of a Submission's files, and no other.
func (s *Service) SubmittedFile(ctx context.Context, runID string, file FileRequest) (*FileVersions, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	source, err := altered.Find(ctx, s.prover.Bases, c).Source(ctx)
	if err != nil {
		return nil, err
	}
	if source != nil && file.SinceReview {
		if source, err = source.SinceReview(); err != nil {
			return nil, err
		}
	}
	return source.Read(ctx, file.Path, file.Digest)
}

// Remark is one thing that a reviewer wants changed.
type Remark struct {
	Text string `json:"text"`
	// Path and Line, if given, are the place that it is about.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Quote is what that line said, for one that has been deleted or edited.
	Quote string `json:"quote"`
}

func (r Remark) note() (notes.Note, error) {
	if strings.TrimSpace(r.Text) == "" { // a place alone is refused as an empty remark
		return notes.New(notes.Review, r.Text, nil)
	}
	words, about := r.Text, []string(nil)
	if r.Path != "" {
		name, err := files.Clean(r.Path)
		if err != nil {
			return notes.Note{}, err
		}
		words, about = r.placedIn(name), []string{name}
	}
	if excess := len(text.OneLine(words)) - notes.MaxText; excess > 0 {
		const message = "the remark %q is %d bytes too long for one task"
		return notes.Note{}, fault.New("INVALID_ARGUMENT", message, text.Clip(r.Text, 60), excess).
			Hint("Split it into several remarks.")
	}
	note, err := notes.New(notes.Review, words, about)
	if fault.Is(err, "INVALID_PATH") { // notes.md cannot list every name, but the words still say where
		return notes.New(notes.Review, words, nil)
	}
	return note, err
}

func (r Remark) placedIn(name string) string {
	words := name + ": " + r.Text
	if r.Line > 0 {
		words = fmt.Sprintf("%s:%d: %s", name, r.Line, r.Text)
	}
	if quote := strings.TrimSpace(r.Quote); quote != "" {
		words += " (the line read: " + text.Clip(quote, 120) + ")"
	}
	return words
}

func notesOf(remarks []Remark) (noted []notes.Note, err error) {
	const most = 100
	if len(remarks) == 0 || len(remarks) > most {
		return nil, fault.New("INVALID_ARGUMENT", "a change is sent back with 1 to %d remarks", most).
			Hint("Say what should change.")
	}
	for _, remark := range remarks {
		note, err := remark.note()
		if err != nil {
			return nil, err
		}
		noted = append(noted, note)
	}
	return noted, nil
}

// SendBack is a human's no to archiving a change, as it was shown under digest. It returns the change to Build,
// where the remarks are the agent's next steps.
func (s *Service) SendBack(ctx context.Context, runID, digest string, remarks []Remark) (*Passage, error) {
	noted, err := notesOf(remarks)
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
	if err := s.keepAsReviewed(ctx, c); err != nil {
		return nil, err
	}
	if err := s.machine.SendBack(ctx, c, noted); err != nil {
		return nil, err
	}
	if err := s.notebook().Refresh(ctx); err != nil {
		return nil, err
	}
	return s.passed(ctx, c, state.On(state.ArchiveReopen))
}

func (s *Service) keepAsReviewed(ctx context.Context, c *changes.Change) error {
	source, err := altered.Find(ctx, s.prover.Bases, c).Source(ctx)
	if source == nil || err != nil {
		return err
	}
	return source.KeepAsReviewed()
}
