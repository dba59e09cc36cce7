package retention

import (
	"slices"

	"comet/engine/access"
	"comet/engine/archives"
	"comet/engine/dispatch"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/touches"
	"comet/engine/tree"
)

// rows has each owner of a table remove its part.
func (r *Removed) rows(tx *store.Tx, cutoff string) error {
	lineageIDs, err := closedLineages(tx, cutoff)
	if err != nil {
		return err
	}
	sessionIDs, err := sessions.Closed(tx, lineageIDs, cutoff)
	if err != nil {
		return err
	}
	r.Sessions = len(sessionIDs)
	if r.Receipts, err = tx.ForgetReceipts(cutoff); err != nil {
		return err
	}
	if r.Signals, err = signals.Forget(tx, lineageIDs, cutoff); err != nil {
		return err
	}
	if err := touches.Forget(tx, sessionIDs, cutoff); err != nil {
		return err
	}
	if err := access.Forget(tx, sessionIDs, cutoff); err != nil {
		return err
	}
	type forget func(tx *store.Tx, lineageIDs store.List[string]) error
	for _, forget := range []forget{dispatch.Forget, plans.Forget, archives.Forget, inbox.Forget, maps.Forget} {
		if err := forget(tx, lineageIDs); err != nil {
			return err
		}
	}
	return sessions.Forget(tx, sessionIDs, lineageIDs)
}

// closedLineages are those that nobody has used since the cutoff, and on which nothing is unfinished.
func closedLineages(tx *store.Tx, cutoff string) (ids []string, err error) {
	idle, err := sessions.Idle(tx, cutoff)
	if err != nil || len(idle) == 0 {
		return nil, err
	}
	unfinished, err := unfinishedLineages(tx, cutoff)
	if err != nil {
		return nil, err
	}
	assignees, err := openAssignees(tx)
	if err != nil {
		return nil, err
	}
	for _, lineage := range idle {
		if slices.Contains(unfinished, lineage.ID) || lineage.Includes(assignees...) {
			continue
		}
		edited, err := maps.EditedSince(tx, lineage.ID, cutoff)
		if err != nil {
			return nil, err
		}
		if !edited {
			ids = append(ids, lineage.ID)
		}
	}
	return ids, nil
}

func unfinishedLineages(tx *store.Tx, cutoff string) ([]string, error) {
	planning, err := plans.WorkingLineages(tx)
	if err != nil {
		return nil, err
	}
	archived, err := archives.Waiting(tx)
	if err != nil {
		return nil, err
	}
	assigned, err := dispatch.ActiveLineages(tx, cutoff)
	if err != nil {
		return nil, err
	}
	unpublished, err := maps.UnpublishedLineages(tx)
	return slices.Concat(planning, archived, assigned, unpublished), err
}

// openAssignees returns the IDs of the Sessions that have an open bug or TODO in Main.
func openAssignees(tx *store.Tx) (ids []string, err error) {
	main, err := maps.OpenMain(tx, store.Actor{})
	if err != nil {
		return nil, err
	}
	nodes, err := main.WithWork()
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		for _, work := range maps.OpenWorkOf(node) {
			ids = append(ids, tree.Assignees(work.Item)...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
