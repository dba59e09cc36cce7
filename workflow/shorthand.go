package workflow

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/facts"
)

// fromFlags names, in errors, a request that was not read from a file.
const fromFlags = ""

// ChooseDelivery is AuthorizeDelivery for the change's own branch and the usual remote.
func (s *Service) ChooseDelivery(ctx context.Context, name, action string, replace bool) (*DeliveryState, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	request := delivery.Request{Action: action, TargetBranch: s.deliveries.OwnBranch(ctx, c)}
	return s.AuthorizeDelivery(ctx, c.Name, fromFlags, []byte(text.Encode(request)), replace)
}

// CheckpointStep is how a checkpoint differs from the last one.
type CheckpointStep struct {
	Stage, SessionID     string
	TaskIDs              []string
	Evidence, Unresolved []string
	ReviewRounds         *int
	// Resolved closes the points that earlier checkpoints left open.
	Resolved bool
}

// AdvanceCheckpoint saves a checkpoint at the tasks' present revision. One for the same tasks as the last
// keeps its agent, evidence, open points and rounds.
func (s *Service) AdvanceCheckpoint(ctx context.Context, name string, step CheckpointStep) (*CheckpointState, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.checkpoints.Follow(ctx, c); err != nil {
		return nil, err
	}
	loaded, err := s.facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	if loaded.TasksErr != nil {
		return nil, loaded.TasksErr
	}
	next := checkpoints.Checkpoint{TaskIDs: step.TaskIDs}
	if last := loaded.Saved; last != nil && (step.TaskIDs == nil || slices.Equal(step.TaskIDs, last.TaskIDs)) {
		next = *last
	}
	if step.TaskIDs == nil && loaded.SavedStale {
		return nil, fault.New("REVISION_CONFLICT", "the tasks have changed since the last checkpoint").At(c.TasksPath(), 0).
			Hint("Re-read them with `comet state tasks %s`, then name them with --task.", c.Name)
	}
	next.SchemaVersion, next.Revision, next.Stage = 1, loaded.Tasks.Revision, step.Stage
	next.SessionID = cmp.Or(step.SessionID, next.SessionID)
	if len(next.TaskIDs) == 0 || next.SessionID == "" {
		return nil, fault.New(fault.Usage, "a new checkpoint needs its tasks and their agent").
			Hint("Run `comet state checkpoint %s --stage STAGE --task ID --agent ID`.", c.Name)
	}
	next.Evidence = text.List(slices.Concat(next.Evidence, step.Evidence))
	if step.Resolved {
		next.Unresolved = nil
	}
	for _, point := range step.Unresolved {
		if !slices.Contains(next.Unresolved, point) {
			next.Unresolved = append(next.Unresolved, point)
		}
	}
	next.Unresolved = text.List(next.Unresolved)
	if step.ReviewRounds != nil {
		next.ReviewRounds = *step.ReviewRounds
	}
	return s.SaveCheckpoint(ctx, c.Name, fromFlags, []byte(text.Encode(next)))
}
