package checkpoints

import (
	"context"
	"encoding/json"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
	"comet/workflow/internal/tasks"
)

// The journal's kinds, by which a checkpoint is known again.
const (
	kindSave  = "checkpoint.save"
	kindAdopt = "checkpoint.adopt"
)

// Store keeps the checkpoints of one worktree's changes.
type Store struct {
	Changes changes.Table
	Layout  *layout.Layout
	Tasks   *tasklist.Lists
}

// Load returns a change's checkpoint, or nil.
func Load(tx *store.Tx, runID string) (*Checkpoint, error) {
	p, err := store.One[Checkpoint](tx, "SELECT * FROM checkpoints WHERE run_id = ?", runID)
	if p != nil {
		p.SchemaVersion = 1
	}
	return p, err
}

// Save replaces a change's checkpoint, or that of the claim which the caller speaks for.
func (s *Store) Save(ctx context.Context, c *changes.Change, p *Checkpoint) error {
	return s.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := s.admit(tx, r, p); err != nil {
			return err
		}
		keep := s.keepWithChange
		if s.Tasks.Token != "" {
			keep = s.keepWithClaim
		}
		if err := keep(tx, r, p); err != nil {
			return err
		}
		return s.Changes.LogData(tx, r, kindSave, p.summary(), p)
	})
}

// admit checks p against the tasks, and writes out its revision if that is abbreviated.
func (s *Store) admit(tx *store.Tx, r *changes.Row, p *Checkpoint) error {
	if err := r.InPhase("checkpoint", state.Build); err != nil {
		return err
	}
	list, err := s.Tasks.Mirror(tx, r)
	if err != nil {
		return err
	}
	if !tasks.SameRevision(list.Revision, p.Revision) {
		return fault.New("REVISION_CONFLICT", "tasks.md is not at the checkpoint's revision").At(r.TasksPath(), 0).
			Hint("Re-read the tasks with `comet state tasks %s`, and check the checkpoint against them.", r.Name)
	}
	p.Revision = list.Revision
	for _, id := range p.TaskIDs {
		if _, err := tasklist.ByID(tx, r, id); err != nil {
			return err
		}
	}
	used := 0
	_, err = tx.Get(&used, `SELECT coalesce(max(rounds), 0) FROM review_rounds
		WHERE run_id = ? AND task_id IN (SELECT value FROM json_each(?))`, r.RunID, p.TaskIDs)
	if err != nil || p.ReviewRounds >= used {
		return err
	}
	return fault.New("REVIEW_ROUNDS_DECREASED", "these tasks have already used %s", text.Count(used, "review round")).
		Hint("Set reviewRounds to %d or more.", used)
}

func (s *Store) keepWithChange(tx *store.Tx, r *changes.Row, p *Checkpoint) error {
	if err := put(tx, r, p); err != nil {
		return err
	}
	if err := tx.WriteFile(s.Layout.Root, r.File(JSONFile), []byte(text.Indent(p))); err != nil {
		return err
	}
	return tx.WriteFile(s.Layout.Root, r.File(MarkdownFile), []byte(p.Markdown(r.Name)))
}

// keepWithClaim also renews the claim's lease.
func (s *Store) keepWithClaim(tx *store.Tx, r *changes.Row, p *Checkpoint) error {
	held, err := s.Tasks.Held(tx, r)
	if err != nil {
		return err
	}
	if len(p.TaskIDs) != 1 || p.TaskIDs[0] != held.TaskID {
		return fault.New("CHECKPOINT_INVALID", "a claim's checkpoint is about its own task").
			Hint(`Give "taskIds":[%q].`, held.TaskID)
	}
	held.Checkpoint = text.Encode(p)
	if err := held.Renew(tx); err != nil {
		return err
	}
	return raiseReviewRounds(tx, r, p)
}

func put(tx *store.Tx, r *changes.Row, p *Checkpoint) error {
	p.RunID = r.RunID
	if err := tx.Put("checkpoints", "run_id", p); err != nil {
		return err
	}
	return raiseReviewRounds(tx, r, p)
}

func raiseReviewRounds(tx *store.Tx, r *changes.Row, p *Checkpoint) error {
	if p.ReviewRounds == 0 {
		return nil
	}
	return tx.Exec(`INSERT INTO review_rounds SELECT ?, value, ? FROM json_each(?) WHERE true
		ON CONFLICT DO UPDATE SET rounds = max(rounds, excluded.rounds)`, r.RunID, p.ReviewRounds, p.TaskIDs)
}

// projected reads coordination.json. An invalid one means no checkpoint, which recovery never reads as no work.
func (s *Store) projected(r *changes.Row) *Checkpoint {
	file, _ := s.Layout.Root.ReadText(r.File(JSONFile), 2*MaxSize)
	var p Checkpoint
	if file == nil || json.Unmarshal(file.Text, &p) != nil || p.problem() != "" {
		return nil
	}
	return &p
}

// seen tells a checkpoint that this database has held, which Git may bring back, from a new one.
func seen(tx *store.Tx, r *changes.Row, p *Checkpoint) (bool, error) {
	return tx.HasRecord(r.RunID, p, kindSave, kindAdopt)
}

// Adopt takes up the checkpoint in the change's folder, if it was saved elsewhere.
func (s *Store) Adopt(tx *store.Tx, r *changes.Row) error {
	p := s.projected(r)
	if p == nil {
		return nil
	}
	if known, err := seen(tx, r, p); known || err != nil {
		return err
	}
	if err := put(tx, r, p); err != nil {
		return err
	}
	return s.Changes.LogData(tx, r, kindAdopt, p.summary(), p)
}

// Follow takes up a checkpoint that came by `git pull`, which need not touch .comet.yaml.
func (s *Store) Follow(ctx context.Context, c *changes.Change) error {
	if c.Phase != state.Build || !c.Workable() {
		return nil
	}
	p := s.projected(&c.Row)
	if p == nil {
		return nil
	}
	known, err := store.View(ctx, s.Changes.DB, func(tx *store.Tx) (bool, error) { return seen(tx, &c.Row, p) })
	if known || err != nil || !s.Layout.Committed(ctx, c.File(JSONFile)) {
		return err
	}
	return s.Changes.WriteWhileReading(ctx, func(tx *store.Tx) error { return s.Adopt(tx, &c.Row) })
}
