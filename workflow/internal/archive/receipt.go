package archive

import (
	"context"
	"path"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/receipt"
)

// confirmer is the part of a confirmation's fingerprint that has the actor.
const confirmer = "who confirmed"

func (a *Archiver) draftReceipt(
	ctx context.Context, c *changes.Change, judged *facts.Loaded,
) (*receipt.Receipt, error) {
	draft, err := receipt.Drafter{Prover: a.Facts.Prover}.Draft(ctx, c, judged.Proof.OrZero())
	if err != nil {
		return nil, err
	}
	actor := a.Changes.Actor.Kind
	if isConfirmed(judged) {
		confirmation, err := fingerprints.Read(ctx, a.Changes.DB, c.RunID, fingerprints.Confirmed)
		if err != nil {
			return nil, err
		}
		actor = confirmation[confirmer]
	}
	draft.Confirmed = receipt.Attested
	if actor == store.Human {
		draft.Confirmed = receipt.Workbench
	}
	return draft, nil
}

// stageReceipt writes the receipt into the moved folder, and takes out the working files that have served their turn.
func (a *Archiver) stageReceipt(tx *store.Tx, target string, draft *receipt.Receipt) error {
	for _, stale := range []string{checkpoints.JSONFile, checkpoints.MarkdownFile, ".comet/spec-base.json"} {
		if err := tx.WriteFile(a.Layout.Root, path.Join(target, stale), nil); err != nil {
			return err
		}
	}
	return tx.WriteFile(a.Layout.Root, path.Join(target, receipt.FileName), []byte(text.Indent(draft)))
}
