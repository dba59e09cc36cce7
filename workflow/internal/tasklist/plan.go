package tasklist

import (
	"bytes"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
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

// DeclareSteps writes into the plan document that its checkboxes without an ID are steps, and no tasks.
func (l *Lists) DeclareSteps(ctx context.Context, c *changes.Change) error {
	return l.edit(ctx, c, beforeVerify("sync-plan"), func(tx *store.Tx, r *changes.Row, _ *List) error {
		if r.Plan == "" || string(r.Plan) == r.TasksPath() {
			return fault.New("PLAN_MISSING", "%s has no plan document of its own", r.Name).
				Hint("Record it with `comet state set %s plan PATH`.", r.Name)
		}
		document := docs.Read(l.Root, string(r.Plan), r.Name)
		plan := parsePlan(&document)
		if plan == nil {
			problems := document.Problems()
			return fault.Refusal(problems[0].Code, problems, "cannot read %s", document.Path)
		}
		if !plan.MayHaveSteps() {
			return nil
		}
		content, body := document.File.Text, document.Body()
		frontMatter, newline := content[:len(content)-len(body)], text.Newline(content)
		marked := slices.Concat(frontMatter, []byte(tasks.StepsMarker+newline+newline), body)
		if err := tx.EditFile(l.Root, document.Path, document.File.Raw, document.File.Edited(marked)); err != nil {
			return err
		}
		return l.Changes.Log(tx, r, "plan.steps", "declared the checkboxes of "+document.Path+" to be steps")
	})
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
