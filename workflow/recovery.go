package workflow

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/probe"
	"comet/workflow/internal/recovery"
	"comet/workflow/internal/rules"
)

// CheckOptions choose what Check does.
type CheckOptions struct {
	// Phase is the one that the caller believes in; "" takes the stored one.
	Phase string
	// Recover is for a caller with no memory: it revalidates the evidence and ends what cannot be reused.
	Recover bool
	Details bool
}

// Check reports where a change stands. If its entry check fails, both the report and an error come back.
func (s *Service) Check(ctx context.Context, name string, options CheckOptions) (*Report, error) {
	find := s.finder.Find
	if options.Recover {
		find = s.recoverer.Find
	}
	c, err := find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.finder.Bind(ctx, c); err != nil {
		return nil, err
	}
	if err := s.checkpoints.Follow(ctx, c); err != nil {
		return nil, err
	}
	if options.Recover {
		return s.recover(ctx, c, options.Details)
	}
	loaded, r, err := s.report(ctx, c, facts.Quick, options.Details)
	if err != nil {
		return nil, err
	}
	r.RequestedPhase = cmp.Or(options.Phase, c.Phase)
	outcome, issues, err := recovery.Enter(loaded, r.RequestedPhase)
	if err != nil {
		return nil, err
	}
	r.Checks, r.Issues = &outcome, briefIssues(issues, options.Details)
	if err := unreachable(c, loaded); err != nil || !outcome.Blocked {
		return r, err
	}
	return r, fault.Refusal("CLASSIC_ENTRY_CHECK_FAILED", r.Issues, "%s cannot enter %s", c.Name, r.RequestedPhase)
}

// unreachable returns all that refuses a recovery: a wrong place, or tasks that cannot be read.
func unreachable(c *changes.Change, loaded *facts.Loaded) error {
	if loaded.Blocker != nil && !c.Abandoned {
		return c.RequireWorkable()
	}
	return loaded.TasksErr
}

// A recovery with its envelope aims at 6 KB, which only rules and notes may exceed. The map has a part of that.
const (
	recoveryBudget = 5700
	sessionBudget  = 1500
)

func (s *Service) recover(ctx context.Context, c *changes.Change, details bool) (*Report, error) {
	if c.Workable() {
		if err := s.checker.EndUnreusable(ctx, c); err != nil {
			return nil, err
		}
	}
	loaded, r, err := s.report(ctx, c, facts.Thorough, details)
	if err != nil {
		return nil, err
	}
	issues, err := recovery.Reenter(loaded)
	if err != nil {
		return nil, err
	}
	r.Issues, r.Evidence.Reason = briefIssues(issues, details), "cold-recovery"
	r.Recovery = &Recovery{CurrentStep: c.Phase + ":" + r.NextAction.Kind, Proof: loaded.Proof.OrZero().InBrief()}
	if loaded.Saved != nil {
		r.Checkpoint = &CheckpointFile{Path: c.File(checkpoints.MarkdownFile)}
		if details {
			r.Checkpoint.Content = loaded.Saved.Markdown(c.Name)
		}
	}
	if c.Workable() {
		verdicts, err := s.recoverer.Verdicts(ctx, c, loaded)
		if err != nil {
			return nil, err
		}
		r.Evidence.fill(verdicts, recovery.ScopeOf(c.Phase))
	}
	if err := s.addBriefing(ctx, r, c, loaded, details); err != nil {
		return nil, err
	}
	return r, unreachable(c, loaded)
}

// addBriefing completes a recovery. With details nothing is left out.
func (s *Service) addBriefing(ctx context.Context, r *Report, c *changes.Change, l *facts.Loaded, details bool) error {
	if err := s.refreshMemory(ctx, true); err != nil {
		return err
	}
	d, err := s.draftOn(ctx, c, l, r.Next, true)
	if err != nil {
		return err
	}
	if d.news.OfSession {
		r.Briefing = d.news.Within(sessionBudget)
	}
	const mostRequired = 10
	for _, document := range d.Documents {
		if !slices.Contains(r.RequiredFiles, document) && (details || len(r.RequiredFiles) < mostRequired) {
			r.RequiredFiles = append(r.RequiredFiles, document)
		}
	}
	if !details {
		d.finish(recoveryBudget - len(text.Encode(r)))
	}
	r.Context = d.Context
	return nil
}

// NextStep is the result of Next.
type NextStep struct {
	Position
	// Mode is auto, manual, delivery or done.
	Mode       string   `json:"next"`
	Skill      text.Opt `json:"skill"`
	NextAction Action   `json:"nextAction"`
}

// Next returns the next step, with the evidence compared but none of it voided.
func (s *Service) Next(ctx context.Context, name string) (*NextStep, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.checkpoints.Follow(ctx, c); err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Thorough)
	next := position.Next
	step := &NextStep{Position: position, Mode: "manual", Skill: text.Opt(next.Skill), NextAction: next.Action}
	switch {
	case next.Kind == rules.KindDone:
		step.Mode, step.Skill = next.Kind, ""
	case next.Kind == rules.KindDelivery:
		step.Mode = next.Kind
	case c.AutoTransition:
		step.Mode = "auto"
	}
	return step, err
}

// ProbeRequest is a user's words, and what the agent knows of them.
type ProbeRequest struct {
	Text       string
	InFlow     bool
	NonTrivial bool
}

// Probe says whether a request continues an unfinished change. Unlike the other
// operations, it answers when the configuration is broken, and db is nil outside a project.
func Probe(
	ctx context.Context, db *store.DB, p *project.Project, actor store.Actor, request ProbeRequest,
) (*probe.Result, error) {
	known := probe.Facts{Request: request.Text, InFlow: request.InFlow, NonTrivial: request.NonTrivial}
	if db == nil {
		return probe.Decide(known), nil
	}
	s, badConfig := New(db, p, actor)
	if badConfig != nil {
		known.BadConfig = badConfig.Error()
		return probe.Decide(known), nil //nolint:nilerr // the answer is to ask the user
	}
	if err := s.recoverer.AddCandidates(ctx, &known); err != nil {
		return nil, err
	}
	return probe.Decide(known), nil
}
