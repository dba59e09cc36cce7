package workflow

import (
	"context"
	"errors"
	"slices"
	"time"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Task is one checkbox of tasks.md.
type Task = tasks.Task

// Progress counts a change's tasks.
type Progress struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
}

// Tasks is the result of the task commands.
type Tasks struct {
	Position
	Authority string `json:"authority"`
	Revision  string `json:"revision"`
	NeedsIDs  bool   `json:"needsIds"`
	// PlanSync is none, synced or mapping-required.
	PlanSync string `json:"planSync"`
	// Tasks is all of them from ListTasks, the ticked one from CompleteTask, and none from SyncPlan.
	Tasks    []Task        `json:"tasks"`
	Progress Progress      `json:"progress"`
	Issues   []fault.Issue `json:"issues"`
	// Claims are those on the tasks that are ready. Only ListTasks has them.
	Claims []ClaimSummary `json:"claims,omitempty"`
	// Failure is the one of Issues that warns of a tick after a failed check, or nil.
	Failure *fault.Issue `json:"-"`
}

func tasksOf(loaded *facts.Loaded, position Position, listed []Task, synced bool) *Tasks {
	t := loaded.Tasks
	result := &Tasks{
		Position: position, Authority: t.Path, Revision: t.Revision, NeedsIDs: t.NeedsIDs, PlanSync: "none",
		Tasks: text.List(listed), Progress: Progress{t.Total, t.Completed}, Issues: text.List(t.Issues),
	}
	if len(loaded.Unmapped.OrZero()) > 0 {
		result.PlanSync = "mapping-required"
	} else if synced {
		result.PlanSync = "synced"
	}
	return result
}

// ListTasks returns every task, after giving IDs to those without if assign is set.
func (s *Service) ListTasks(ctx context.Context, name string, assign bool) (*Tasks, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if assign {
		if err := s.tasks.AssignIDs(ctx, c); err != nil {
			return nil, err
		}
	}
	all, err := s.tasks.Tasks(ctx, c)
	if err != nil {
		return nil, err
	}
	loaded, position, err := s.look(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	result := tasksOf(loaded, position, all, false)
	result.Claims = claimSummaries(loaded, true)
	return result, nil
}

// CompleteTask ticks one task, provided that the tasks are still as the caller read them.
func (s *Service) CompleteTask(ctx context.Context, name, id, revision string) (*Tasks, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	tick, err := s.tasks.Complete(ctx, c, id, revision)
	if err != nil {
		return nil, err
	}
	tick.Task.Text = text.Clip(tick.Task.Text, briefText)
	loaded, position, err := s.look(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	result := tasksOf(loaded, position, []Task{*tick.Task}, tick.PlanSynced)
	failure, err := s.lastFailure(ctx, loaded)
	if failure != nil {
		result.Failure = &fault.Issue{
			Code: "CHECK_FAILED", Warning: true,
			Message:     "the task is ticked although the last check failed: " + failure.Summary(),
			Remediation: "Mend the cause and run the check again, or untick the task in " + c.TasksPath() + ".",
		}
		result.Issues = slices.Concat([]fault.Issue{*result.Failure}, result.Issues)
	}
	return result, err
}

// SyncPlan copies the ticks into a plan document whose checkboxes all map to tasks.
func (s *Service) SyncPlan(ctx context.Context, name string) (*Tasks, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	loaded, err := s.facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	if unreadable := loaded.PlanDocument.OrZero().Err; unreadable != nil {
		return nil, unreadable
	}
	unmapped := loaded.Unmapped.OrZero()
	synced, err := s.tasks.SyncPlan(ctx, c, len(unmapped) == 0)
	if err != nil {
		return nil, err
	}
	loaded, position, err := s.look(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	result := tasksOf(loaded, position, nil, synced)
	if len(unmapped) == 0 {
		return result, nil
	}
	for _, place := range unmapped[:min(len(unmapped), rules.NamedUnmapped)] {
		result.Issues = append(result.Issues, place.IssueOf(c.Name, string(c.Plan)))
	}
	places := text.Count(len(unmapped), "place")
	return result, fault.New("PLAN_MAPPING_REQUIRED", "the plan and tasks.md do not correspond in %s", places).
		Listing(result.Issues).Hint("Map each by its ID, then run `comet state sync-plan %s` again.", c.Name)
}

// DeclareSteps records the user's word that the plan document's checkboxes without an ID are steps, then syncs it.
func (s *Service) DeclareSteps(ctx context.Context, name string) (*Tasks, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.tasks.DeclareSteps(ctx, c); err != nil {
		return nil, err
	}
	return s.SyncPlan(ctx, c.Name)
}

// CheckOff confirms that a file has exactly one task with this text, and that it is ticked.
func (s *Service) CheckOff(name, wanted string) (*Task, error) {
	path, err := s.layout.Project.Rel(name)
	if err != nil {
		return nil, err
	}
	return s.tasks.CheckOff(path, wanted)
}

// Refresh brings the rows of this worktree's changes up to their files, for a
// reader of the views. One unreadable file does not hold back the other changes.
func (s *Service) Refresh(ctx context.Context) error {
	here, err := s.finder.ActiveHere(ctx)
	for _, c := range here {
		err = errors.Join(err, s.tasks.Refresh(ctx, c))
	}
	return errors.Join(err, s.notebook().Refresh(ctx))
}

// Holding makes the following operations speak for the claim with this token, which may be "".
func (s *Service) Holding(token string) *Service {
	s.tasks.Token = token
	return s
}

// Claimed is the result of ClaimTask.
type Claimed struct {
	Position
	Task      *Task  `json:"task"`
	Token     string `json:"token"`
	ExpiresAt string `json:"expiresAt"`
	Revision  string `json:"revision"`
	// Resumed means that another agent had the task before, and may have left work.
	Resumed    bool        `json:"resumed"`
	Checkpoint *Checkpoint `json:"checkpoint"`
}

// ClaimTask gives the caller one ready task that nobody holds: the one named,
// or the first. With a token it renews that claim instead.
func (s *Service) ClaimTask(ctx context.Context, name, id string, lease time.Duration) (*Claimed, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	claimed, err := s.tasks.Claim(ctx, c, id, lease)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Claimed{
		Position: position, Task: claimed.Task, Token: claimed.Token, ExpiresAt: claimed.ExpiresAt,
		Revision: claimed.Revision, Resumed: claimed.Resumed,
		Checkpoint: (*Checkpoint)(checkpoints.OfClaim(claimed.Claim)),
	}, err
}

// ReleaseTask gives a claimed task back, with its checkpoint: the token's, or else the Session's claim on id.
func (s *Service) ReleaseTask(ctx context.Context, name, id string) (*Position, error) {
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.tasks.Release(ctx, c, id); err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &position, err
}

// MaxCheckpoint is the size limit of a checkpoint's JSON.
const MaxCheckpoint = checkpoints.MaxSize

// CheckpointShape shows the JSON that SaveCheckpoint takes.
const CheckpointShape = `{"schemaVersion":1,"taskIds":["ID"],"revision":"REVISION","stage":"implementing",` +
	`"sessionId":"ID","evidence":[],"unresolved":[],"reviewRounds":0}`

// Checkpoint records how far some tasks have come between their start and their tick.
type Checkpoint checkpoints.Checkpoint

// CheckpointState is the result of reading or saving a checkpoint.
type CheckpointState struct {
	Position
	Checkpoint *Checkpoint `json:"checkpoint"`
	Stale      bool        `json:"stale"`
}

// ReadCheckpoint returns a change's checkpoint, if it has one.
func (s *Service) ReadCheckpoint(ctx context.Context, name string) (*CheckpointState, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.checkpoints.Follow(ctx, c); err != nil {
		return nil, err
	}
	loaded, position, err := s.look(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	return &CheckpointState{position, (*Checkpoint)(loaded.Saved), loaded.SavedStale}, nil
}

// SaveCheckpoint replaces a change's checkpoint with the JSON in raw. source names it in errors.
func (s *Service) SaveCheckpoint(ctx context.Context, name, source string, raw []byte) (*CheckpointState, error) {
	checkpoint, err := checkpoints.Parse(source, raw)
	if err != nil {
		refusal := fault.From(err)
		refusal.Hint = "Give " + CheckpointShape + "."
		return nil, refusal
	}
	c, err := s.finder.WorkableIn(ctx, name, "checkpoint", state.Build)
	if err != nil {
		return nil, err
	}
	if err := s.checkpoints.Save(ctx, c, checkpoint); err != nil {
		return nil, err
	}
	return s.ReadCheckpoint(ctx, c.Name)
}
