package workflow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// MaxCheckpoint is the size limit of a checkpoint's JSON.
const MaxCheckpoint = 64 << 10

// The checkpoint's projections, inside the change's folder.
const (
	coordinationFile = ".comet/coordination.json"
	progressFile     = ".comet/subagent-progress.md"
)

// Checkpoint records how far some tasks have come between their start and their tick.
type Checkpoint struct {
	SchemaVersion int                `db:"-" json:"schemaVersion"`
	RunID         string             `db:"run_id" json:"-"`
	TaskIDs       store.List[string] `db:"task_ids" json:"taskIds"`
	Revision      string             `db:"revision" json:"revision"`
	Stage         string             `db:"stage" json:"stage"`
	SessionID     string             `db:"session_id" json:"sessionId"`
	Evidence      store.List[string] `db:"evidence" json:"evidence"`
	Unresolved    store.List[string] `db:"unresolved" json:"unresolved"`
	ReviewRounds  int                `db:"review_rounds" json:"reviewRounds"`
}

func parseCheckpoint(source string, raw []byte) (*Checkpoint, error) {
	// Every key is required, so a missing one must show as an impossible value.
	p := &Checkpoint{ReviewRounds: -1}
	if err := text.JSON(source, raw, p); err != nil {
		return nil, err
	}
	p.Stage = strings.ToLower(strings.TrimSpace(p.Stage))
	if problem := p.problem(); problem != "" {
		return nil, fault.New("CHECKPOINT_INVALID", "%s", problem).At(source, 0).
			Hint(`Give {"schemaVersion":1,"taskIds":["ID"],"revision":"REVISION","stage":"implementing","sessionId":"ID","evidence":[],"unresolved":[],"reviewRounds":0}.`)
	}
	return p, nil
}

func (p *Checkpoint) problem() string {
	stages := []string{"implementing", "task-review", "checkoff", "done", "blocked"}
	switch {
	case p.SchemaVersion != 1:
		return "schemaVersion must be 1"
	case len(p.TaskIDs) == 0 || len(slices.Compact(slices.Sorted(slices.Values(p.TaskIDs)))) != len(p.TaskIDs):
		return "taskIds must name at least one task, and each once"
	case !slices.Contains(stages, p.Stage):
		return "stage must be one of " + strings.Join(stages, ", ")
	case p.Revision == "" || p.SessionID == "":
		return "revision and sessionId are both required"
	case p.ReviewRounds < 0:
		return "reviewRounds must be a whole number, 0 or more"
	}
	for _, field := range []struct {
		name   string
		values []string
	}{{"taskIds", p.TaskIDs}, {"revision", []string{p.Revision}}, {"sessionId", []string{p.SessionID}}, {"evidence", p.Evidence}, {"unresolved", p.Unresolved}} {
		if field.values == nil || len(field.values) > 200 {
			return field.name + " must be a list of at most 200 strings"
		}
		for _, value := range field.values {
			if strings.TrimSpace(value) == "" || utf8.RuneCountInString(value) > 4096 || strings.ContainsFunc(value, unicode.IsControl) {
				return field.name + " must hold text that is not blank, on one line, of at most 4096 characters"
			}
		}
	}
	return ""
}

func (p *Checkpoint) summary() string { return p.Stage + ": " + text.Some(p.TaskIDs, 5) }

func (p *Checkpoint) markdown(change string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Progress of %s\n\nWritten by `comet state checkpoint`. Only tasks.md says what is done.\n\n", change)
	fmt.Fprintf(&out, "- Tasks: %s\n- Stage: %s\n- Session: %s\n- Review rounds used: %d\n- Revision: %s\n",
		strings.Join(p.TaskIDs, ", "), p.Stage, p.SessionID, p.ReviewRounds, p.Revision)
	for i, items := range [][]string{p.Evidence, p.Unresolved} {
		if len(items) > 0 {
			fmt.Fprintf(&out, "\n## %s\n\n- %s\n", []string{"Evidence", "Unresolved"}[i], strings.Join(items, "\n- "))
		}
	}
	return out.String()
}

func (l *loaded) readCheckpoint(tx *store.Tx, runID string) (err error) {
	if l.checkpoint, err = store.One[Checkpoint](tx, "SELECT * FROM checkpoints WHERE run_id = ?", runID); l.checkpoint == nil {
		return err
	}
	p := l.checkpoint
	p.SchemaVersion = 1
	// The revision covers the IDs, so none can be gone while it is the same.
	if l.checkpointStale = p.Revision != l.list.Revision; l.checkpointStale {
		return nil
	}
	var open string
	found, err := tx.Get(&open, "SELECT id FROM tasks WHERE run_id = ? AND NOT completed AND id IN (SELECT value FROM json_each(?)) ORDER BY position LIMIT 1", runID, p.TaskIDs)
	if found {
		l.Checkpoint = &rules.CheckpointFacts{TaskID: open, Stage: p.Stage, Unresolved: len(p.Unresolved)}
	}
	return err
}

// Coordination summarizes the checkpoint.
type Coordination struct {
	Path  text.Opt `json:"path"`
	Stale bool     `json:"stale"`
	*CheckpointSummary
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// CheckpointSummary is a checkpoint without its evidence, and with long lists cut short.
type CheckpointSummary struct {
	TaskIDs      []string `json:"taskIds"`
	Stage        string   `json:"stage"`
	SessionID    string   `json:"sessionId"`
	ReviewRounds int      `json:"reviewRounds"`
	Unresolved   []string `json:"unresolved"`
	Truncated    bool     `json:"truncated,omitempty"`
}

func (l *loaded) coordination(c *change, details bool) Coordination {
	p := l.checkpoint
	if p == nil {
		return Coordination{}
	}
	summary := &CheckpointSummary{TaskIDs: p.TaskIDs, Stage: p.Stage, SessionID: p.SessionID, ReviewRounds: p.ReviewRounds, Unresolved: p.Unresolved}
	result := Coordination{Path: text.Opt(c.file(coordinationFile)), Stale: l.checkpointStale, CheckpointSummary: summary}
	if details {
		result.Checkpoint = p
		return result
	}
	summary.TaskIDs, summary.Unresolved = p.TaskIDs[:min(len(p.TaskIDs), 8)], slices.Clone(p.Unresolved[:min(len(p.Unresolved), briefIssues)])
	for i, item := range summary.Unresolved {
		summary.Unresolved[i] = text.Clip(item, briefText)
	}
	summary.SessionID = text.Clip(p.SessionID, briefText)
	summary.Truncated = len(summary.TaskIDs) < len(p.TaskIDs) || !slices.Equal(summary.Unresolved, p.Unresolved) || summary.SessionID != p.SessionID
	return result
}

// CheckpointState is the result of reading or saving a checkpoint.
type CheckpointState struct {
	Position
	Checkpoint *Checkpoint `json:"checkpoint"`
	Stale      bool        `json:"stale"`
}

// ReadCheckpoint returns a change's checkpoint, if it has one.
func (s *Service) ReadCheckpoint(ctx context.Context, name string) (*CheckpointState, error) {
	c, err := s.find(ctx, name)
	if err == nil {
		err = s.followCheckpoint(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	l, err := s.load(ctx, c, quick)
	if err != nil {
		return nil, err
	}
	return &CheckpointState{s.position(c, l.Facts), l.checkpoint, l.checkpointStale}, nil
}

// SaveCheckpoint replaces a change's checkpoint with the JSON in raw. source names it in errors.
func (s *Service) SaveCheckpoint(ctx context.Context, name, source string, raw []byte) (*CheckpointState, error) {
	p, err := parseCheckpoint(source, raw)
	if err != nil {
		return nil, err
	}
	c, err := s.findWritable(ctx, name, "checkpoint", state.Build)
	if err != nil {
		return nil, err
	}
	err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		if err := s.admitCheckpoint(tx, r, p); err != nil {
			return nil, err
		}
		if s.claimToken != "" {
			return &note{"checkpoint.save", p.summary(), p}, s.checkpointClaim(tx, r, p)
		}
		if err := storeCheckpoint(tx, r, p); err != nil {
			return nil, err
		}
		if err := tx.WriteFile(s.project.Root, r.file(coordinationFile), []byte(text.Indent(p))); err != nil {
			return nil, err
		}
		return &note{"checkpoint.save", p.summary(), p}, tx.WriteFile(s.project.Root, r.file(progressFile), []byte(p.markdown(r.Name)))
	})
	if err != nil {
		return nil, err
	}
	return s.ReadCheckpoint(ctx, c.Name)
}

func (s *Service) admitCheckpoint(tx *store.Tx, r *row, p *Checkpoint) error {
	if err := r.inPhase("checkpoint", state.Build); err != nil {
		return err
	}
	list, err := s.mirror(tx, r)
	if err != nil {
		return err
	}
	if list.Revision != p.Revision {
		return fault.New("REVISION_CONFLICT", "tasks.md is not at the checkpoint's revision").At(r.tasksPath(), 0).
			Hint("Re-read the tasks with `comet state tasks %s`, and check the checkpoint against them.", r.Name)
	}
	for _, id := range p.TaskIDs {
		if _, err := taskByID(tx, r, id); err != nil {
			return err
		}
	}
	used := 0
	_, err = tx.Get(&used, "SELECT coalesce(max(rounds), 0) FROM review_rounds WHERE run_id = ? AND task_id IN (SELECT value FROM json_each(?))", r.RunID, p.TaskIDs)
	if err == nil && p.ReviewRounds < used {
		err = fault.New("REVIEW_ROUNDS_DECREASED", "these tasks have already used %s", text.Count(used, "review round")).Hint("Set reviewRounds to %d or more.", used)
	}
	return err
}

func storeCheckpoint(tx *store.Tx, r *row, p *Checkpoint) error {
	p.RunID = r.RunID
	if err := tx.Put("checkpoints", "run_id", p); err != nil {
		return err
	}
	return storeReviewRounds(tx, r, p)
}

func storeReviewRounds(tx *store.Tx, r *row, p *Checkpoint) error {
	if p.ReviewRounds == 0 {
		return nil
	}
	return tx.Exec(`INSERT INTO review_rounds SELECT ?, value, ? FROM json_each(?) WHERE true
		ON CONFLICT DO UPDATE SET rounds = max(rounds, excluded.rounds)`, r.RunID, p.ReviewRounds, p.TaskIDs)
}

// projectedCheckpoint reads coordination.json. An invalid one means no
// checkpoint, which recovery never reads as no work.
func (s *Service) projectedCheckpoint(r *row) *Checkpoint {
	file, _ := s.project.Root.ReadText(r.file(coordinationFile), 2*MaxCheckpoint)
	var p Checkpoint
	if file == nil || json.Unmarshal(file.Text, &p) != nil || p.problem() != "" {
		return nil
	}
	return &p
}

// seenCheckpoint tells one that this database has held, which Git may bring back, from a new one.
func seenCheckpoint(tx *store.Tx, r *row, p *Checkpoint) (bool, error) {
	return tx.Exists("SELECT 1 FROM journal WHERE subject = ? AND kind IN ('checkpoint.save', 'checkpoint.adopt') AND data = ? ORDER BY seq DESC", r.RunID, text.Encode(p))
}

// adoptCheckpoint takes up a checkpoint that was saved elsewhere. p may be nil.
func (s *Service) adoptCheckpoint(tx *store.Tx, r *row, p *Checkpoint) error {
	if p == nil {
		return nil
	}
	if seen, err := seenCheckpoint(tx, r, p); seen || err != nil {
		return err
	}
	if err := storeCheckpoint(tx, r, p); err != nil {
		return err
	}
	return s.log(tx, r, &note{"checkpoint.adopt", p.summary(), p})
}

// followCheckpoint takes up one that came by `git pull`, which need not touch .comet.yaml.
func (s *Service) followCheckpoint(ctx context.Context, c *change) error {
	if c.Phase != state.Build || !c.workable() {
		return nil
	}
	p := s.projectedCheckpoint(&c.row)
	if p == nil {
		return nil
	}
	seen, err := store.View(ctx, s.db, func(tx *store.Tx) (bool, error) { return seenCheckpoint(tx, &c.row, p) })
	if seen || err != nil || !s.committed(ctx, c.file(coordinationFile)) {
		return err
	}
	return s.writeWhileReading(ctx, func(tx *store.Tx) error { return s.adoptCheckpoint(tx, &c.row, s.projectedCheckpoint(&c.row)) })
}
