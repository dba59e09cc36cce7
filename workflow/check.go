package workflow

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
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
	c, err := s.find(ctx, name)
	if options.Recover && fault.Is(err, "CHANGE_REQUIRED") {
		// What is left to recover may await delivery, or live in another worktree.
		if unfinished, _ := s.survey(ctx, false); len(unfinished) == 1 {
			c, err = unfinished[0].change, unfinished[0].err
		}
	}
	if err == nil {
		err = s.bind(ctx, c)
	}
	if err == nil {
		err = s.followCheckpoint(ctx, c)
	}
	d := quick
	if err == nil && options.Recover {
		d, err = thorough, s.endUnreusable(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	l, err := s.load(ctx, c, d)
	if err != nil {
		return nil, err
	}
	r := s.report(ctx, c, l, options.Details)
	if options.Recover {
		err = s.addRecovery(ctx, c, l, r, options.Details)
	}
	if err == nil && options.Details && l.tasksErr == nil {
		r.TaskState.Tasks, err = store.View(ctx, s.db, func(tx *store.Tx) ([]Task, error) { return allTasks(tx, c.RunID) })
	}
	if err != nil {
		return nil, err
	}
	return r, r.enter(c, l, options)
}

// recoveryIssues returns what a recovering caller is told of the entry check. Its
// next action already deals with the rest, so in Build the findings only warn.
func recoveryIssues(l *loaded) []fault.Issue {
	if l.Blocker != nil || l.Phase == state.Design {
		return rules.Entry(l.Facts, l.Phase).Issues
	}
	if l.Phase != state.Build {
		return l.Tasks.Issues
	}
	issues := rules.Entry(l.Facts, l.Phase).Issues
	for i := range issues {
		issues[i].Warning = issues[i].Warning || issues[i].Path != l.Tasks.Path
	}
	return issues
}

// enter runs the entry check. Only a wrong place or unreadable files refuse a recovery.
func (r *Report) enter(c *change, l *loaded, options CheckOptions) error {
	phase := cmp.Or(options.Phase, c.Phase)
	var issues []fault.Issue
	if options.Recover {
		issues = recoveryIssues(l)
	} else {
		outcome := rules.Entry(l.Facts, phase)
		if c.Archived && phase == state.Archive { // OpenSpec may have archived it with no pass, and it cannot be reopened
			outcome = rules.Outcome{}
		}
		r.RequestedPhase, r.Checks, issues = phase, &outcome, outcome.Issues
		if l.Blocker == nil && (phase == state.Open || phase == state.Verify) { // their entry does not look at the tasks
			issues = append(issues, l.Tasks.Issues...)
		}
	}
	issues = slices.Clone(issues)
	blocking := fault.Blocking(issues)
	if r.Issues = text.List(issues); !options.Details && len(issues) > briefIssues {
		r.Issues = append(blocking, slices.DeleteFunc(issues, func(i fault.Issue) bool { return !i.Warning })...)[:briefIssues]
	}
	switch {
	case l.Blocker != nil && !c.Abandoned:
		return c.writable()
	case l.tasksErr != nil:
		return l.tasksErr
	case r.Checks != nil && r.Checks.Blocked:
		return refusal("CLASSIC_ENTRY_CHECK_FAILED", r.Issues, "%s cannot enter %s", c.Name, phase)
	}
	return nil
}

// refusal makes one error of a list of findings. The first that blocks gives the hint.
func refusal(code string, issues []fault.Issue, format string, args ...any) error {
	return fault.New(code, format, args...).Listing(issues).Hint("%s", fault.Blocking(issues)[0].Remediation)
}

func (c *change) workable() bool { return c.writable() == nil }

// writeWhileReading stores what a read has learned. Reads go on while the journal is damaged.
func (s *Service) writeWhileReading(ctx context.Context, fn func(*store.Tx) error) error {
	if err := s.db.Write(ctx, fn); !fault.Is(err, "RECOVERY_REQUIRED") {
		return err
	}
	return nil
}

// endUnreusable voids the evidence that only the conversation which ran it could vouch for.
func (s *Service) endUnreusable(ctx context.Context, c *change) error {
	const unreusable = " WHERE run_id = ? AND provenance = 'runtime' AND NOT local AND NOT voided AND exit_code = 0"
	if !c.workable() {
		return nil
	}
	found, err := store.View(ctx, s.db, func(tx *store.Tx) (bool, error) { return tx.Exists("SELECT 1 FROM evidence"+unreusable, c.RunID) })
	if !found || err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.Exec("UPDATE evidence SET voided = 1"+unreusable, c.RunID) })
}

func (s *Service) addRecovery(ctx context.Context, c *change, l *loaded, r *Report, details bool) error {
	r.Recovery = &Recovery{CurrentStep: c.Phase + ":" + r.NextAction.Kind}
	if l.checkpoint != nil {
		r.Checkpoint = &CheckpointFile{Path: c.file(progressFile)}
		if details {
			r.Checkpoint.Content = l.checkpoint.markdown(c.Name)
		}
	}
	r.Evidence.Reason = "cold-recovery"
	var err error
	if r.Briefing, err = s.briefing(ctx); err != nil {
		return err
	}
	if !c.workable() {
		return nil
	}
	r.Evidence.Scopes, r.Evidence.Reasons = map[string]string{}, map[string]string{}
	for _, scope := range []string{state.Build, state.Verify} {
		current := (scope == state.Build) == (c.Phase == state.Build)
		verdict := l.Evidence
		if !current || verdict == nil {
			var err error
			if verdict, err = s.judge(c, l.records, thorough).Scope(ctx, scope); err != nil {
				return err
			}
		}
		r.Evidence.Scopes[scope], r.Evidence.Reasons[scope] = verdict.Status, verdict.Reason
		if current {
			r.Evidence.Status, r.Evidence.Changed = verdict.Status, verdict.Changed
		}
	}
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
	c, err := s.find(ctx, name)
	if err == nil {
		err = s.followCheckpoint(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, thorough)
	step := &NextStep{Position: position, Mode: "manual", Skill: text.Opt(position.Next.Skill), NextAction: position.Next.Action}
	switch kind := position.Next.Kind; {
	case kind == "done":
		step.Mode, step.Skill = kind, ""
	case kind == "delivery":
		step.Mode = kind
	case c.AutoTransition:
		step.Mode = "auto"
	}
	return step, err
}
