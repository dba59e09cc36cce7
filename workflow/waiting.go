package workflow

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/oversight"
	"comet/engine/shown"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Waiting is a change that goes no further without a person.
type Waiting struct {
	Summary
	// Failures counts its failed verifications, with the present one.
	Failures int `json:"failures,omitempty"`
	// Found is the branch that its worktree is on, if that is the wrong one. It is "" for a detached HEAD.
	Found        string `json:"found,omitempty"`
	BranchIsGone bool   `json:"branchIsGone,omitempty"`
	// Answers are those that Unblock takes for it.
	Answers []string `json:"answers"`

	kind string
}

// What a person can answer to a change that is stuck.
const (
	answerRetry   = "retry"
	answerRebind  = "rebind"
	answerAbandon = "abandon"
)

func (w *Waiting) shown() shown.Parts {
	return shown.Parts{
		{Name: "the verification", Content: []any{w.Phase, w.Failures, w.Check}},
		{Name: "the branch", Content: []any{w.Branch, w.Found}},
	}
}

func (w *Waiting) card() oversight.Card {
	card := oversight.Card{Kind: w.kind, Key: string(w.RunID), View: maps.MainID, Digest: w.Digest, Subject: *w}
	if w.kind != oversight.KindArchive {
		card.Digest = w.shown().Digest()
	}
	return card
}

// Cards lists all that waits for a person, in every worktree.
func (s *Service) Cards(ctx context.Context) ([]oversight.Card, error) {
	found, err := s.finder.Overview(ctx, false)
	if err != nil {
		return nil, err
	}
	return s.cards(ctx, found)
}

func (s *Service) cards(ctx context.Context, found []lookup.Found) ([]oversight.Card, error) {
	var ofChanges []oversight.Card
	for _, entry := range found {
		if entry.Change == nil || !mayWait(entry.Change) {
			continue
		}
		there, c, err := s.findIn(ctx, s.homeOf(&entry.Change.Row), entry.Name)
		if err != nil {
			return nil, err
		}
		waiting, err := there.waiting(ctx, c)
		if err != nil {
			return nil, err
		}
		if waiting != nil {
			ofChanges = append(ofChanges, waiting.card())
		}
	}
	return oversight.Service{DB: s.changes.DB, Project: s.layout.Project}.Cards(ctx, ofChanges)
}

// mayWait spares the other changes a look at their files.
func mayWait(c *changes.Change) bool {
	return c.Active() && (c.Phase == state.Archive || isOutOfRepairs(c) || c.OnOtherBranch())
}

func isOutOfRepairs(c *changes.Change) bool {
	return c.Phase == state.Verify && c.VerifyFailures >= state.FreeRepairs
}

// waiting judges a change in its own worktree. It returns nil for one that an agent can take further.
func (s *Service) waiting(ctx context.Context, c *changes.Change) (*Waiting, error) {
	loaded, summary, err := s.summarize(ctx, c)
	if err != nil {
		return nil, err
	}
	w := &Waiting{Summary: summary, Answers: []string{}}
	switch {
	case summary.NextAction.Kind == rules.KindConfirmArchive:
		w.kind = oversight.KindArchive
	case s.isDisplaced(c):
		w.kind, w.Found, w.Answers = oversight.KindBranch, s.layout.Project.Branch(ctx), []string{answerAbandon}
		w.BranchIsGone = s.finder.BranchMissing(ctx, c) != nil
		if w.Found != "" && s.layout.Root.Exists(c.Dir) {
			w.Answers = append(w.Answers, answerRebind)
		}
	case c.Workable() && isOutOfRepairs(c) && summary.NextAction.Kind == rules.KindBlocked:
		w.kind, w.Answers = oversight.KindVerification, []string{answerAbandon, answerRetry}
		w.Failures, w.Check = c.VerifyFailures+1, s.tellingCheck(loaded.Records)
	default:
		return nil, nil
	}
	return w, nil
}

// isDisplaced is false during a rebase, and where an agent can make the change's worktree again.
func (s *Service) isDisplaced(c *changes.Change) bool {
	return c.OnOtherBranch() && c.WayHome == nil && s.layout.Project.Repo.Detour() == nil
}

// Unblock takes a person's answer to a change that is stuck, as it was shown under digest.
func (s *Service) Unblock(ctx context.Context, runID, answer, digest string) error {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return err
	}
	w, err := s.waiting(ctx, c)
	if err != nil {
		return err
	}
	if w == nil {
		return fault.New("CONFIRMATION_STALE", "%s is no longer stuck", c.Name).Hint("Look again, then decide.")
	}
	if err := w.shown().Require(digest, c.Name); err != nil {
		return err
	}
	if !slices.Contains(w.Answers, answer) {
		return fault.New("INVALID_ARGUMENT", "%q is no answer to %s", text.Clip(answer, 40), c.Name).
			Hint("Give one of its card's answers.")
	}
	switch answer {
	case answerRetry:
		return s.retry(ctx, c)
	case answerRebind:
		return s.finder.Rebind(ctx, c)
	}
	_, err = s.Abandon(ctx, c.Name, "")
	return err
}

func (s *Service) retry(ctx context.Context, c *changes.Change) error {
	if _, err := s.FailVerification(ctx, c.Name, "", true); err != nil {
		return err
	}
	return s.machine.AnnounceRetry(ctx, c)
}
