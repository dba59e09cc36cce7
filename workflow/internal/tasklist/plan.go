package tasklist

import (
	"bytes"
	"context"

	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/tasks"
)

// syncedPlan spares a tick the second parse of a long plan document: what maps to which task does
// not depend on the marks.
type syncedPlan struct {
	text []byte
	plan *tasks.Plan
}

// SyncPlan copies the ticks into a plan document that has checkboxes, and reports whether there is one.
// One that does not map to the tasks is left as it is.
func (l *Lists) SyncPlan(ctx context.Context, c *changes.Change, maps bool) (synced bool, err error) {
	err = l.edit(ctx, c, beforeVerify("sync-plan"), func(tx *store.Tx, r *changes.Row, _ *List) (err error) {
		if maps {
			synced, err = l.syncPlan(tx, r)
		}
		return err
	})
	return synced, err
}

// syncPlan leaves a document that cannot be read for the guard to report.
func (l *Lists) syncPlan(tx *store.Tx, r *changes.Row) (bool, error) {
	if string(r.Plan) == r.TasksPath() {
		return false, nil
	}
	document := docs.Read(l.Root, string(r.Plan), r.Name)
	plan := parsePlan(&document)
	if plan == nil || !plan.Legacy() {
		return false, nil
	}
	done, err := Ticks(tx, r.RunID)
	if err != nil {
		return false, err
	}
	content, changed := plan.Synced(done)
	l.synced = syncedPlan{content, plan}
	if !changed {
		return true, nil
	}
	return true, tx.EditFile(l.Root, document.Path, document.File.Raw, document.File.Edited(content))
}

// PlanToMap parses a plan document for a caller that does not look at its marks. It returns nil for
// one that is absent or unreadable, and records why in document.
func (l *Lists) PlanToMap(document *docs.Document) *tasks.Plan {
	if l.synced.plan != nil && document.File != nil && bytes.Equal(document.File.Text, l.synced.text) {
		return l.synced.plan
	}
	return parsePlan(document)
}

func parsePlan(document *docs.Document) *tasks.Plan {
	if document.File == nil {
		return nil
	}
	plan, err := tasks.ParsePlan(document.Path, document.File.Text)
	if err != nil {
		document.File, document.Err = nil, err
	}
	return plan
}
