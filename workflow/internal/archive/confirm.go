package archive

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/state"
)

func isConfirmed(judged *facts.Loaded) bool {
	return judged.ArchiveConfirmation == state.Confirmed && judged.ConfirmationEnded.OrZero() == ""
}

// requireActor refuses an agent's word where a human must click.
func (a *Archiver) requireActor(c *changes.Change, judged *facts.Loaded) error {
	if !a.Approvals.HumanOnly() || a.Changes.Actor.Kind == store.Human {
		return nil
	}
	message := "in this project a human confirms each archive in the workbench"
	if ended := judged.ConfirmationEnded.OrZero(); ended != "" {
		message += ", and the last confirmation has ended: " + ended
	}
	return fault.New("APPROVAL_REQUIRED", "%s", message).
		Hint("Ask the user to run `comet workbench` and confirm %s, then run `comet archive %[1]s`.", c.Name)
}

// refuseUnconfirmed also records that a confirmation has ended, if one has.
func (a *Archiver) refuseUnconfirmed(ctx context.Context, c *changes.Change, judged *facts.Loaded) error {
	ended := judged.ConfirmationEnded.OrZero()
	if ended == "" {
		return state.On(state.ArchiveDone).Allowed(&c.State, c.Name, false)
	}
	err := a.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := c.RequireSame(r); err != nil {
			return err
		}
		r.ArchiveConfirmation = state.Pending
		return a.Changes.Log(tx, r, "change.unconfirm", "the confirmation ended: "+ended)
	})
	if err != nil {
		return err
	}
	refusal := fault.New("CONFIRMATION_REQUIRED", "the user's confirmation of %s has ended: %s", c.Name, ended)
	if a.Approvals.HumanOnly() {
		return refusal.Hint(
			"Ask the user to run `comet workbench` and confirm it again, then run `comet archive %s`.", c.Name)
	}
	return refusal.Hint("Show the user what changed. After a yes, run `comet archive %s --confirm`.", c.Name)
}

// Confirm records the yes that the caller relays, for the change as it is now.
func (a *Archiver) Confirm(ctx context.Context, c *changes.Change) error {
	judged, err := a.Facts.Load(ctx, c, facts.Thorough)
	if err != nil || isConfirmed(judged) {
		return err
	}
	if err := a.requireActor(c, judged); err != nil {
		return err
	}
	return a.confirm(ctx, c, judged)
}

// ConfirmShown records a human's yes to what the workbench showed under digest. Without a digest,
// it is a yes to the change as it is now.
func (a *Archiver) ConfirmShown(ctx context.Context, c *changes.Change, digest string) error {
	judged, err := a.Facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return err
	}
	if err := a.requireActor(c, judged); err != nil && !isConfirmed(judged) {
		return err
	}
	if _, err := requireArchivable(judged); err != nil {
		return err
	}
	if err := a.Approvals.RequireShown(c, judged.Subject, digest); err != nil {
		return err
	}
	if isConfirmed(judged) {
		return nil
	}
	return a.confirm(ctx, c, judged)
}

func (a *Archiver) confirm(ctx context.Context, c *changes.Change, judged *facts.Loaded) error {
	if err := judged.Subject.Keep(a.Changes.DB.Dir()); err != nil {
		return err
	}
	return a.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := a.Machine.Step(tx, r, state.On(state.ArchiveConfirm), false); err != nil {
			return err
		}
		if err := a.Merger.NoteWording(tx, r); err != nil {
			return err
		}
		return a.Approvals.Record(tx, r, judged.Subject)
	})
}
