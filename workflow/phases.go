package workflow

import (
	"cmp"
	"context"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/text"
	"comet/workflow/internal/archive"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/guards"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Passage is the result of a guard or a transition.
type Passage struct {
	Position
	From string `json:"from"`
	// Event is the transition that was made, if one was.
	Event  string         `json:"event,omitempty"`
	Checks *rules.Outcome `json:"checks,omitempty"`
	Issues []fault.Issue  `json:"issues"`
	// Proof comes with the Verify guard, once the checks have run.
	Proof *Proof `json:"proof,omitempty"`
}

// Guard checks whether a phase's work is complete, and with apply leaves the
// phase. phase may be "" for the current one. A refusal comes with the result.
func (s *Service) Guard(ctx context.Context, name, phase string, apply bool) (*Passage, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.guard(ctx, c, func() (*guards.Result, error) {
		return s.machine.Guard(ctx, c, cmp.Or(phase, c.Phase), apply)
	})
}

// guard makes a Passage of what judge finds, which may be nothing.
func (s *Service) guard(
	ctx context.Context, c *changes.Change, judge func() (*guards.Result, error),
) (*Passage, error) {
	if err := s.finder.Bind(ctx, c); err != nil {
		return nil, err
	}
	passage := &Passage{From: c.Phase, Issues: []fault.Issue{}}
	result, refusal := judge()
	if result == nil && refusal != nil {
		return nil, refusal
	}
	if result != nil {
		passage.Event, passage.Checks, passage.Issues = result.Event, &result.Outcome, result.Issues
	}
	loaded, position, err := s.look(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	passage.Position = position
	if shown := loaded.Proof.OrZero(); passage.From == state.Verify && shown.InBrief() != nil {
		passage.Proof = shown.Short()
	}
	return passage, refusal
}

// Transition fires an event. One that leaves a phase runs that phase's guard first.
func (s *Service) Transition(ctx context.Context, name, event string, userApproved bool) (*Passage, error) {
	t, err := state.Find(event)
	if err != nil {
		return nil, err
	}
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := t.Allowed(&c.State, c.Name, userApproved); err != nil {
		return nil, err
	}
	switch {
	case t.Guarded:
		return s.Guard(ctx, c.Name, t.From, true)
	case t.Event == state.ArchiveConfirm:
		err = s.archiver.Confirm(ctx, c)
	case t.Event == state.ArchiveDone:
		_, err = s.archiver.Archive(ctx, c, archive.Options{})
	case t.Event == state.VerifyFail:
		return s.FailVerification(ctx, c.Name, "", userApproved)
	default:
		err = s.machine.GoBack(ctx, c, t, userApproved)
	}
	if err != nil {
		return nil, err
	}
	return s.passed(ctx, c, t)
}

// FailVerification sends a change back to Build, and notes why. With no reason, it notes what comet knows.
func (s *Service) FailVerification(ctx context.Context, name, reason string, userApproved bool) (*Passage, error) {
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	known, err := s.knownCause(ctx, c)
	if err != nil {
		return nil, err
	}
	if reason = text.OneLine(reason); reason != "" && known != "" {
		reason += " (" + known + ")"
	}
	if err := s.machine.FailRound(ctx, c, cmp.Or(reason, known), userApproved); err != nil {
		return nil, err
	}
	return s.passed(ctx, c, state.On(state.VerifyFail))
}

// knownCause says what comet itself has against a verification, or returns "".
func (s *Service) knownCause(ctx context.Context, c *changes.Change) (string, error) {
	loaded, err := s.facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return "", err
	}
	failure, err := s.lastFailure(ctx, loaded)
	report := loaded.Report.OrZero()
	switch {
	case err != nil:
		return "", err
	case failure != nil:
		return failure.Summary(), nil
	case loaded.Tasks.Next != nil:
		return "a task is open again: " + text.Clip(loaded.Tasks.Next.Text, briefText), nil
	case report.Written() && !report.Replaceable() && !loaded.ReportFailed.OrZero():
		return report.Path + " said: " + text.Clip(report.Summary(), 2*briefText), nil
	}
	return "", nil
}

func (s *Service) passed(ctx context.Context, c *changes.Change, t state.Transition) (*Passage, error) {
	position, err := s.locate(ctx, c, facts.Thorough)
	return &Passage{Position: position, From: t.From, Event: t.Event, Issues: []fault.Issue{}}, err
}

// CompleteDesign records the Design Doc, writes the handoff and leaves Design. It is safe to repeat.
func (s *Service) CompleteDesign(ctx context.Context, name, designDoc string) (*Passage, error) {
	ref, err := files.Clean(designDoc)
	if err != nil {
		return nil, err
	}
	c, err := s.finder.WorkableIn(ctx, name, "complete-design", state.Design, state.Build)
	if err != nil {
		return nil, err
	}
	return s.guard(ctx, c, func() (*guards.Result, error) { return s.machine.CompleteDesign(ctx, c, ref) })
}

// Handoff is the result of HandoffHash and WriteHandoff.
type Handoff struct {
	Position
	Hash  string   `json:"hash"`
	Files []string `json:"files"`
}

// HandoffHash returns the hash of a change's artifacts as they are.
func (s *Service) HandoffHash(ctx context.Context, name string) (*Handoff, error) {
	c, err := s.finder.Here(ctx, name)
	if err != nil {
		return nil, err
	}
	handoff, err := c.ReadHandoff(s.layout.Root)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Handoff{position, handoff.Hash, []string{}}, err
}

// WriteHandoff writes the handoff anew, whatever has changed since the last one.
func (s *Service) WriteHandoff(ctx context.Context, name string, full bool) (*Handoff, error) {
	c, err := s.finder.WorkableIn(ctx, name, "handoff", state.Design, state.Build)
	if err != nil {
		return nil, err
	}
	if err := s.machine.WriteHandoff(ctx, c, full); err != nil {
		return nil, err
	}
	jsonPath, markdownPath := docs.HandoffPaths(c.Dir, c.ContextCompression)
	position, err := s.locate(ctx, c, facts.Quick)
	return &Handoff{position, string(c.HandoffHash), []string{jsonPath, markdownPath}}, err
}

// Edit is a write that an agent is about to make.
type Edit struct {
	// Path is relative to the root, with links resolved.
	Path string
	// Tree means that everything below it goes too.
	Tree bool
	// Some means that Path is a folder, of whose files some may be rewritten.
	Some bool
}

// JudgeEdit is the one write gate. It returns why the edit is denied, or nil;
// with `guard: warn` the reason is a warning. An allowed edit starts no process.
func (s *Service) JudgeEdit(ctx context.Context, caller sessions.Caller, edit Edit) (*fault.Issue, error) {
	if edit.Some {
		return s.writeGate.JudgeSome(ctx, caller, edit.Path)
	}
	return s.writeGate.Judge(ctx, caller, edit.Path, edit.Tree)
}
