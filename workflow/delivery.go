package workflow

import (
	"cmp"
	"context"
	"fmt"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/state"
)

// Delivery is what the user authorized, and how far it has come.
type Delivery struct {
	Delivery     *delivery.Record      `json:"delivery"`
	Verification delivery.Verification `json:"verification"`
}

// DeliveryState is the result of the delivery commands.
type DeliveryState struct {
	Position
	*Delivery
}

func (s *Service) deliveryOf(ctx context.Context, record *delivery.Record) *Delivery {
	d := &Delivery{record, delivery.Unobserved("needsAuthorization")}
	if record != nil {
		d.Verification = record.Observed
	}
	d.Verification.CurrentBranch = text.Opt(s.project.Branch(ctx))
	return d
}

func (s *Service) observeDelivery(ctx context.Context, c *change, l *loaded, d depth) (err error) {
	if l.delivery != nil && d == thorough {
		err = s.observe(ctx, c, l.delivery, false)
	}
	l.Delivery = l.delivery.Pending()
	return err
}

// observe looks at the delivery and stores what is new, so that later reads need no network.
func (s *Service) observe(ctx context.Context, c *change, record *delivery.Record, online bool) error {
	observer := delivery.Observer{Project: s.project, Change: c.Name}
	if c.Archived {
		observer.Dir = c.Dir
	}
	before := *record
	if err := observer.Observe(ctx, record, online); err != nil || record.Observed == before.Observed {
		return err
	}
	return s.writeWhileReading(ctx, func(tx *store.Tx) error {
		n, err := tx.Changed("UPDATE deliveries SET observed = ?, complete = ? WHERE authorization_id = ? AND commit_hash = ? AND pr_url = ?",
			record.Observed, record.Complete, record.AuthorizationID, record.Commit, record.PRURL)
		if n == 0 || err != nil || record.Complete == before.Complete {
			return err
		}
		return s.log(tx, &c.row, &note{"delivery.observe", fmt.Sprintf("%s delivery: %s", record.Action, record.Observed.Status), record.Observed})
	})
}

// ReadDelivery reports a change's delivery. Only with verify does it ask the remote.
func (s *Service) ReadDelivery(ctx context.Context, name string, verify bool) (*DeliveryState, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	record, err := store.View(ctx, s.db, func(tx *store.Tx) (*delivery.Record, error) { return delivery.Load(tx, c.RunID) })
	if err == nil && record != nil {
		err = s.observe(ctx, c, record, verify)
	}
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, quick)
	return &DeliveryState{position, s.deliveryOf(ctx, record)}, err
}

// AuthorizeDelivery records the user's choice of delivery, before or after
// archiving. Once recorded it takes only a commit and a prUrl, unless replace is set.
func (s *Service) AuthorizeDelivery(ctx context.Context, name, source string, raw []byte, replace bool) (*DeliveryState, error) {
	var request delivery.Request
	if err := text.JSON(source, raw, &request); err != nil {
		return nil, err
	}
	if err := request.Normalize(); err != nil {
		return nil, err
	}
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	record, err := store.View(ctx, s.db, func(tx *store.Tx) (*delivery.Record, error) { return delivery.Load(tx, c.RunID) })
	switch {
	case err != nil:
	case record != nil && !replace:
		err = record.Amend(request)
	default:
		if err = s.mayAuthorize(ctx, c, request); err == nil {
			record, err = delivery.Authorize(ctx, s.project.Dir(), c.RunID, request)
		}
	}
	if err == nil {
		err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
			if err := c.unmoved(r); err != nil {
				return nil, err
			}
			return &note{"delivery.authorize", "authorized " + request.Action + " on " + request.TargetBranch, record}, tx.Put("deliveries", "run_id", record)
		})
	}
	if err != nil {
		return nil, err
	}
	return s.ReadDelivery(ctx, c.Name, false)
}

func (s *Service) mayAuthorize(ctx context.Context, c *change, request delivery.Request) error {
	if err := c.writable(); err != nil && !c.Archived {
		return err
	}
	if err := c.inPhase("delivery", state.Archive); err != nil {
		return err
	}
	if s.project.Repo == nil {
		return notGit()
	}
	branch := s.project.Branch(ctx)
	bound := cmp.Or(string(c.BoundBranch), branch)
	if c.Archived && git.Commit(ctx, s.project.Dir(), "refs/heads/"+bound) == "" { // merged, then deleted
		bound = branch
	}
	if request.TargetBranch != branch || bound != branch {
		return fault.New("BRANCH_MISMATCH", "targetBranch is %s, the current branch is %s, and the change is bound to %s", request.TargetBranch, cmp.Or(branch, "a detached HEAD"), bound).
			Hint("targetBranch is the change's own branch, not the base of the pull request. Switch to it, and name it.")
	}
	return nil
}

func notGit() error {
	return fault.New("NOT_A_REPOSITORY", "this needs a Git repository").Hint("Run `git init` first.")
}
